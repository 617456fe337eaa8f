package dev.pqlab.analysis.report;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.profile.Clustering;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a table is stored, one line for each column. */
final class ProfileReport {
    private ProfileReport() {}

    static Document of(TableProfile table) {
        Map<String, Long> whole = new LinkedHashMap<>();
        whole.put("files", table.files());
        whole.put("bytes", table.bytes());
        whole.put("rows", table.liveRows());
        whole.put("row_groups", table.rowGroups());
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("table", whole));
        TableProfile.Logged log = table.logged();
        if (log != null) {
            whole.put("delete_files", log.deleteFiles());
            whole.put("deleted_rows", log.deletedRows());
            fields.put("table_format", log.format().label());
            fields.put("version", log.version());
        }
        return new Document(blocks(table), data(table), fields);
    }

    private static String formatOf(TableProfile table) {
        TableProfile.Logged log = table.logged();
        if (log == null) {
            return String.join(" and ", table.formatTitles());
        }
        return log.format().title()
                + (log.version().isEmpty()
                        ? ""
                        : (log.format() == TableFormat.DELTA ? " at version " : " at snapshot ") + log.version())
                + (log.partitions() == 0 ? "" : ", " + counted(log.partitions(), "partition"));
    }

    static String summary(TableProfile table) {
        return "%s, %s, %s, %s%s%s"
                .formatted(
                        formatOf(table),
                        counted(table.files(), "file"),
                        counted(table.bytes(), "byte"),
                        counted(table.liveRows(), "row"),
                        table.hasParquet() ? " in " + counted(table.rowGroups(), "row group") : "",
                        table.logged() == null || table.logged().deleteFiles() == 0
                                ? ""
                                : ", and %s in %s"
                                        .formatted(
                                                counted(table.logged().deletedRows(), "deleted row"),
                                                counted(table.logged().deleteFiles(), "delete file")));
    }

    private static DataTable<ColumnProfile> columns(TableProfile table, String name, String type) {
        return new DataTable<>(table.columns())
                .text(name, column -> column.column().name())
                .text(type, column -> column.column().type().toString());
    }

    /** Nothing is known of a column that no Parquet chunk holds. */
    private static Function<ColumnProfile, @Nullable Object> stored(Function<ColumnProfile, @Nullable Object> fact) {
        return column -> column.chunks() == 0 ? null : fact.apply(column);
    }

    private static List<Block> blocks(TableProfile table) {
        DataTable<ColumnProfile> grid = columns(table, "Column", "Type");
        if (!table.hasParquet()) {
            return List.of(Block.text(summary(table)), grid);
        }
        grid.figure("Bytes", stored(ColumnProfile::storedBytes))
                .figure("Share", stored(column -> NumberText.percent(column.storedBytes(), table.bytes())))
                .text("Encoding", stored(column -> String.join("+", column.encodings())))
                .figure("Pages", stored(ColumnProfile::pages))
                .text("Min/max", stored(column -> coverage(column.withStatistics(), column)))
                .text("Page index", stored(column -> coverage(column.withPageIndex(), column)))
                .text("Bloom", stored(column -> coverage(column.withBloomFilter(), column)))
                .text(
                        "Clustering",
                        column -> column.clustering().map(ProfileReport::words).orElse(null));
        String codecs = table.columns().stream()
                .flatMap(column -> column.codecs().stream())
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return List.of(
                Block.text(
                        summary(table),
                        "Written by " + String.join(" and ", table.writers())
                                + (codecs.isEmpty() ? "" : "; " + codecs)),
                grid,
                Block.text(
                        "Clustering: the percentage is about how much of the table a search for one value must read."));
    }

    private static String words(Clustering clustering) {
        return String.format(Locale.ROOT, "%s, %.0f%%", clustering.label(), 100 * clustering.overlap());
    }

    private static String coverage(long chunks, ColumnProfile column) {
        return chunks == 0 ? "no" : chunks == column.chunks() ? "yes" : chunks + " of " + column.chunks();
    }

    private static DataTable<?> data(TableProfile table) {
        return columns(table, "column", "type")
                .figure("bytes", stored(ColumnProfile::storedBytes))
                .figure("uncompressed_bytes", stored(ColumnProfile::plainBytes))
                .text("encodings", stored(column -> String.join("+", column.encodings())))
                .text("codecs", stored(column -> String.join("+", column.codecs())))
                .figure("pages", stored(ColumnProfile::pages))
                .figure("chunks", stored(ColumnProfile::chunks))
                .figure("with_statistics", stored(ColumnProfile::withStatistics))
                .figure("with_page_index", stored(ColumnProfile::withPageIndex))
                .figure("with_bloom_filter", stored(ColumnProfile::withBloomFilter))
                .text(
                        "clustering",
                        column -> column.clustering().map(Clustering::label).orElse(null))
                .figure(
                        "overlap",
                        column -> column.clustering()
                                .map(found -> Math.round(1000 * found.overlap()) / 1000.0)
                                .orElse(null));
    }
}
