package dev.pqlab.analysis.report;

import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints reads side by side: for people, a table for each statement; for programs, one row for each read. */
public final class ComparisonReport {
    private static final List<String> LABELS = List.of("query", "layout", "reader", "answer");

    private ComparisonReport() {}

    /** The terminal shows each read's gain in the given counter. */
    public static void print(LogComparison comparison, Counter counter, OutputFormat format, Writer out)
            throws IOException {
        switch (format) {
            case TABLE -> printText(comparison, counter, out);
            case CSV -> data(comparison).printCsv(out);
            case JSON -> JsonTables.end(data(comparison).beginJson(out));
        }
    }

    private static void printText(LogComparison comparison, Counter counter, Writer out) throws IOException {
        String gap = "";
        for (List<ReadLog> reads : comparison.groups()) {
            ReadLog baseline = reads.get(0);
            CostGrid grid = new CostGrid();
            grid.label("Layout", ReadLog::layout);
            grid.label("Reader", log -> log.reader() + (log.planned() ? " (at most)" : ""));
            grid.measures(CostText.LOGICAL);
            grid.measures(CostText.PHYSICAL);
            grid.figure(
                    "Gain in " + counter.heading().toLowerCase(Locale.ROOT),
                    log -> CostText.gain(baseline.trace().total(), log.trace().total(), counter, 2));
            grid.label("Answer", log -> agreement(baseline, log).replace('_', ' '));
            out.write(gap + TextGrid.sql(baseline.query() + ": " + baseline.sql()) + "\n\n" + grid.render(reads));
            gap = "\n";
        }
    }

    private static DataTable data(LogComparison comparison) {
        DataTable table = new DataTable(
                Stream.concat(LABELS.stream(), Arrays.stream(Counter.values()).map(Counter::key))
                        .toList());
        for (List<ReadLog> reads : comparison.groups()) {
            for (ReadLog log : reads) {
                List<@Nullable Object> row =
                        new ArrayList<>(List.of(log.query(), log.layout(), log.reader(), agreement(reads.get(0), log)));
                Arrays.stream(Counter.values())
                        .forEach(counter -> row.add(log.trace().total().get(counter)));
                table.add(row);
            }
        }
        return table;
    }

    private static String agreement(ReadLog baseline, ReadLog log) {
        return LogComparison.agreement(baseline, log).name().toLowerCase(Locale.ROOT);
    }
}
