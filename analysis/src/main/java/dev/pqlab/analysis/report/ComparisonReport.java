package dev.pqlab.analysis.report;

import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.document.TextGrid;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads side by side: for people, a table for each statement; for programs, one row for each read. */
public final class ComparisonReport {
    private ComparisonReport() {}

    /** People see each read's gain in the given counter. */
    public static Document of(LogComparison comparison, Counter counter, Estimates estimates) {
        List<Block> blocks = new ArrayList<>();
        for (List<ReadLog> reads : comparison.groups()) {
            ReadLog baseline = reads.get(0);
            DataTable<ReadLog> table =
                    new DataTable<>(reads).text("Layout", ReadLog::layout).text("Reader", ComparisonReport::readerOf);
            CostText.addColumns(table, CostText.LOGICAL);
            CostText.addColumns(table, CostText.PHYSICAL);
            table.figure(
                    "Gain in " + counter.heading().toLowerCase(Locale.ROOT),
                    log -> CostText.gain(baseline, log, counter, 2));
            blocks.add(Block.text(TextGrid.sql(baseline.query() + ": " + baseline.sql())));
            blocks.add(table.text(
                    "Answer", log -> comparison.agreement(log).label().replace('_', ' ')));
        }
        blocks.addAll(totals(comparison, estimates));
        if (comparison.groups().stream().flatMap(List::stream).anyMatch(ReadLog::planned)) {
            blocks.add(
                    Block.text(
                            "\"At most\" assumes that no bloom filter or dictionary rules anything out. So a real lookup can read far less."));
        }
        return showing(blocks, comparison, estimates);
    }

    /** The reads of one layout by one reader. */
    private record Total(ReadLog first, int statements, double bytes, Bill bill) {}

    private static List<Block> totals(LogComparison comparison, Estimates estimates) {
        Collection<Total> totals = comparison.groups().stream()
                .flatMap(List::stream)
                .collect(Collectors.toMap(
                        log -> List.of(log.layout(), readerOf(log)),
                        log -> new Total(
                                log,
                                1,
                                (double) log.trace().total().known(Counter.BYTES_FETCHED) * comparison.weight(log),
                                estimates.of(log).times(comparison.weight(log))),
                        (one, other) -> new Total(
                                one.first(),
                                one.statements() + other.statements(),
                                one.bytes() + other.bytes(),
                                one.bill().plus(other.bill())),
                        LinkedHashMap::new))
                .values();
        return List.of(
                Block.text("All statements together"
                        + (comparison.groups().stream().allMatch(reads -> comparison.weight(reads.get(0)) == 1)
                                ? ""
                                : ", each by its weight")),
                new DataTable<>(totals)
                        .text("Layout", total -> total.first().layout())
                        .text("Reader", total -> readerOf(total.first()))
                        .figure("Statements", Total::statements)
                        .figure(Counter.BYTES_FETCHED.heading(), total -> Math.round(total.bytes()))
                        .figure(
                                Estimates.CPU,
                                total -> NumberText.seconds(total.bill().cpuSeconds()))
                        .figure(
                                Estimates.WAIT,
                                total -> NumberText.seconds(total.bill().waitSeconds()))
                        .figure(Estimates.DOLLARS, total -> Estimates.dollars(total.bill())),
                Block.text(Estimates.basis(
                        estimates.prices(),
                        totals.stream().allMatch(total -> total.bill().cpuSeconds() != null))));
    }

    private static String readerOf(ReadLog log) {
        return log.reader() + (log.planned() ? " (at most)" : "");
    }

    /** Other blocks for people, with the same rows for programs. */
    static Document showing(List<Block> blocks, LogComparison comparison, Estimates estimates) {
        DataTable<ReadLog> data = rows(comparison);
        Estimates.fields().forEach((key, field) -> data.figure(key, log -> field.apply(estimates.of(log))));
        if (comparison.groups().stream().anyMatch(reads -> reads.get(0).planned())) {
            data.figure("weight", comparison::weight);
        }
        return new Document(blocks, data, Map.of());
    }

    /** The counters of each read. */
    static DataTable<ReadLog> rows(LogComparison comparison) {
        DataTable<ReadLog> data = new DataTable<>(
                        comparison.groups().stream().flatMap(List::stream).toList())
                .text("query", ReadLog::query)
                .text("layout", ReadLog::layout)
                .text("reader", ReadLog::reader)
                .text("answer", log -> comparison.agreement(log).label());
        Arrays.stream(Counter.values()).forEach(counter -> data.figure(counter.label(), log -> log.count(counter)));
        return data;
    }
}
