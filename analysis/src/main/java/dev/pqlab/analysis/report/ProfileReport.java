package dev.pqlab.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.reader.profile.Clustering;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints how a table is stored, one line for each column. */
public final class ProfileReport {
    private ProfileReport() {}

    public static void print(TableProfile table, OutputFormat format, Writer out) throws IOException {
        switch (format) {
            case TABLE -> out.write(text(table));
            case CSV -> data(table).printCsv(out);
            case JSON -> {
                JsonGenerator json = data(table).beginJson(out);
                json.writeObjectFieldStart("table");
                json.writeNumberField("files", table.files());
                json.writeNumberField("bytes", table.bytes());
                json.writeNumberField("rows", table.rows());
                json.writeNumberField("row_groups", table.rowGroups());
                json.writeEndObject();
                JsonTables.end(json);
            }
        }
    }

    static String summary(TableProfile table) {
        return "%s, %s file(s), %s bytes, %s rows%s"
                .formatted(
                        String.join(" and ", table.formatTitles()),
                        CostText.count(table.files()),
                        CostText.count(table.bytes()),
                        CostText.count(table.rows()),
                        table.hasParquet() ? " in " + CostText.count(table.rowGroups()) + " row group(s)" : "");
    }

    private static String text(TableProfile table) {
        if (!table.hasParquet()) {
            TextGrid grid = new TextGrid(List.of("Column", "Type"), List.of(false, false));
            table.columns()
                    .forEach(profile -> grid.add(List.of(
                            profile.column().name(), profile.column().type().toString())));
            return summary(table) + "\n\n" + grid.takeLines();
        }
        TextGrid grid = new TextGrid(
                List.of(
                        "Column",
                        "Type",
                        "Bytes",
                        "Share",
                        "Encoding",
                        "Pages",
                        "Min/max",
                        "Page index",
                        "Bloom",
                        "Clustering"),
                List.of(false, false, true, true, false, true, false, false, false, false));
        for (ColumnProfile column : table.columns()) {
            List<String> cells = new ArrayList<>(
                    List.of(column.column().name(), column.column().type().toString()));
            cells.addAll(
                    column.chunks() == 0
                            ? Collections.nCopies(8, CostText.count(null))
                            : List.of(
                                    CostText.count(column.storedBytes()),
                                    CostText.percent(column.storedBytes(), table.bytes()),
                                    String.join("+", column.encodings()),
                                    CostText.count(column.pages()),
                                    coverage(column.withStatistics(), column),
                                    coverage(column.withPageIndex(), column),
                                    coverage(column.withBloomFilter(), column),
                                    column.clustering()
                                            .map(found -> String.format(
                                                    Locale.ROOT, "%s, %.0f%%", found.label(), 100 * found.overlap()))
                                            .orElse(CostText.count(null))));
            grid.add(cells);
        }
        String codecs = table.columns().stream()
                .flatMap(column -> column.codecs().stream())
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return summary(table) + "\n"
                + TextGrid.printable(
                        "Written by " + String.join(" and ", table.writers()) + (codecs.isEmpty() ? "" : "; " + codecs))
                + "\n\n" + grid.takeLines()
                + "\nClustering gives the share of pairs of pages (or row groups, without a page index) whose ranges overlap.\n";
    }

    private static String coverage(long chunks, ColumnProfile column) {
        return chunks == 0 ? "no" : chunks == column.chunks() ? "yes" : chunks + " of " + column.chunks();
    }

    private static DataTable data(TableProfile table) {
        DataTable data = new DataTable(List.of(
                "column",
                "type",
                "bytes",
                "uncompressed_bytes",
                "encodings",
                "codecs",
                "pages",
                "chunks",
                "with_statistics",
                "with_page_index",
                "with_bloom_filter",
                "clustering",
                "overlap"));
        for (ColumnProfile column : table.columns()) {
            List<@Nullable Object> row = new ArrayList<>(
                    List.of(column.column().name(), column.column().type().toString()));
            row.addAll(
                    column.chunks() == 0
                            ? Arrays.asList(new Object[11])
                            : Arrays.asList(
                                    column.storedBytes(),
                                    column.plainBytes(),
                                    String.join("+", column.encodings()),
                                    String.join("+", column.codecs()),
                                    column.pages(),
                                    column.chunks(),
                                    column.withStatistics(),
                                    column.withPageIndex(),
                                    column.withBloomFilter(),
                                    column.clustering().map(Clustering::label).orElse(null),
                                    column.clustering()
                                            .map(found -> Math.round(1000 * found.overlap()) / 1000.0)
                                            .orElse(null)));
            data.add(row);
        }
        return data;
    }
}
