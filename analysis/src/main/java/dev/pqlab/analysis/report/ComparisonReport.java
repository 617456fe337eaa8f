package dev.pqlab.analysis.report;

import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.TextGrid;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads side by side: for people, a table for each statement; for programs, one row for each read. */
public final class ComparisonReport {
    private ComparisonReport() {}

    /** People see each read's gain in the given counter. */
    public static Document of(LogComparison comparison, Counter counter) {
        List<Block> blocks = new ArrayList<>();
        for (List<ReadLog> reads : comparison.groups()) {
            ReadLog baseline = reads.get(0);
            DataTable<ReadLog> table = new DataTable<>(reads)
                    .text("Layout", ReadLog::layout)
                    .text("Reader", log -> log.reader() + (log.planned() ? " (at most)" : ""));
            CostText.addColumns(table, CostText.LOGICAL);
            CostText.addColumns(table, CostText.PHYSICAL);
            table.figure(
                    "Gain in " + counter.heading().toLowerCase(Locale.ROOT),
                    log -> CostText.gain(baseline, log, counter, 2));
            blocks.add(Block.text(TextGrid.sql(baseline.query() + ": " + baseline.sql())));
            blocks.add(table.text(
                    "Answer", log -> comparison.agreement(log).label().replace('_', ' ')));
        }
        return showing(blocks, comparison);
    }

    /** Other blocks for people, with the same rows for programs. */
    static Document showing(List<Block> blocks, LogComparison comparison) {
        DataTable<ReadLog> data = new DataTable<>(
                        comparison.groups().stream().flatMap(List::stream).toList())
                .text("query", ReadLog::query)
                .text("layout", ReadLog::layout)
                .text("reader", ReadLog::reader)
                .text("answer", log -> comparison.agreement(log).label());
        Arrays.stream(Counter.values()).forEach(counter -> data.figure(counter.label(), log -> log.count(counter)));
        return new Document(blocks, data, Map.of());
    }
}
