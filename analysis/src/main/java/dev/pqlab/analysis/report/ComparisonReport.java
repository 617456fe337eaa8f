package dev.pqlab.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Prints reads side by side: for people, a table for each statement; for programs, one row for each read. */
public final class ComparisonReport {
    private static final List<String> LABELS = List.of("query", "layout", "reader", "answer");

    private ComparisonReport() {}

    /** The terminal shows each read's gain in the given counter. */
    public static void print(LogComparison comparison, Counter counter, OutputFormat format, Writer out)
            throws IOException {
        switch (format) {
            case TABLE -> printText(comparison, counter, out);
            case CSV -> printCsv(comparison, out);
            case JSON -> printJson(comparison, out);
        }
    }

    private static void printText(LogComparison comparison, Counter counter, Writer out) throws IOException {
        String gap = "";
        for (List<ReadLog> reads : comparison.groups()) {
            ReadLog baseline = reads.get(0);
            CostGrid grid = new CostGrid();
            grid.label("Layout", ReadLog::layout);
            grid.label("Reader", ReadLog::reader);
            grid.measures(CostText.LOGICAL);
            grid.measures(CostText.PHYSICAL);
            grid.figure(
                    "Gain in " + counter.heading().toLowerCase(Locale.ROOT),
                    log -> CostText.gain(baseline.trace().total(), log.trace().total(), counter, 2));
            grid.label("Answer", log -> agreement(baseline, log).replace('_', ' '));
            out.write(gap + TextGrid.printable(baseline.query() + ": " + baseline.sql()) + "\n\n" + grid.render(reads));
            gap = "\n";
        }
    }

    private static void printCsv(LogComparison comparison, Writer out) {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(columns());
        for (List<ReadLog> reads : comparison.groups()) {
            reads.forEach(log -> csv.writeRecord(Stream.concat(
                            labels(reads.get(0), log).stream().map(ComparisonReport::inert),
                            Arrays.stream(Counter.values())
                                    .map(counter ->
                                            Objects.toString(log.trace().total().get(counter), "")))
                    .toList()));
        }
    }

    /** A spreadsheet would take a name that starts like a formula for one. */
    private static String inert(String text) {
        return text.matches("(?s)[=+@\\t\\r-].*") ? "'" + text : text;
    }

    private static void printJson(LogComparison comparison, Writer out) throws IOException {
        JsonGenerator json = JsonTables.begin(columns(), out);
        for (List<ReadLog> reads : comparison.groups()) {
            for (ReadLog log : reads) {
                json.writeStartArray();
                for (String label : labels(reads.get(0), log)) {
                    json.writeString(label);
                }
                for (Counter counter : Counter.values()) {
                    json.writeObject(log.trace().total().get(counter));
                }
                json.writeEndArray();
            }
        }
        json.writeEndArray();
        JsonTables.end(json);
    }

    private static List<String> columns() {
        return Stream.concat(LABELS.stream(), Arrays.stream(Counter.values()).map(Counter::key))
                .toList();
    }

    private static List<String> labels(ReadLog baseline, ReadLog log) {
        return List.of(log.query(), log.layout(), log.reader(), agreement(baseline, log));
    }

    private static String agreement(ReadLog baseline, ReadLog log) {
        return LogComparison.agreement(baseline, log).name().toLowerCase(Locale.ROOT);
    }
}
