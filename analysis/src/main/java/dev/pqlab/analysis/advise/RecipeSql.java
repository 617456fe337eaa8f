package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.advise.search.SqlDialect;
import dev.pqlab.analysis.advise.search.SqlOrder;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.folder.FolderTable;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes recipes as statements that run as they are. They read the input where it is, and write beside the layout. */
public final class RecipeSql {
    private static final int LINE_WIDTH = 116;

    private final Path input;
    private final Schema schema;
    private final CsvOptions csv;
    private final FileFormat format;
    private final boolean folder;

    /** The first file's path within the folder, with a slash in front. */
    private final String member;

    public RecipeSql(Advice advice) {
        input = advice.request().input().path().toAbsolutePath().normalize();
        schema = advice.basis().schema();
        csv = advice.request().input().csv();
        folder = Files.isDirectory(input);
        Path file = folder ? FolderTable.files(input).get(0) : input;
        member = "/" + input.relativize(file);
        format = FileFormat.ofName(String.valueOf(file.getFileName())).orElse(FileFormat.PARQUET);
    }

    public String duckDb(Recipe recipe, Path output) {
        SqlDialect sql = SqlDialect.DUCKDB;
        Layout layout = recipe.duckDb().layout();
        String source = folder
                ? sql.text(input + "/**/[!._]*." + format.label()) + ", hive_partitioning = true, union_by_name = true"
                : sql.text(input.toString());

        return "COPY (\n  SELECT * FROM %s\n%s) TO %s\n  (FORMAT parquet, COMPRESSION %s, ROW_GROUP_SIZE %s, PARQUET_VERSION v2, %s);\n"
                .formatted(
                        typed(
                                "read_" + format.label() + "(" + source
                                        + (format == FileFormat.CSV ? ", all_varchar = true)" : ")"),
                                sql),
                        orderBy(recipe.order(), sql),
                        sql.text(output.toAbsolutePath().normalize().toString()),
                        requireNonNull(layout.fileSettings().codec()).label(),
                        String.valueOf(layout.rowGroupRows()),
                        switch (recipe.duckDb().blooms()) {
                            case NONE -> "WRITE_BLOOM_FILTER false";
                            case FEW_VALUES -> "WRITE_BLOOM_FILTER true";
                            case EVERY_COLUMN -> "DICTIONARY_SIZE_LIMIT " + layout.rowGroupRows();
                        });
    }

    /** Spark SQL. It makes a table, which unlike an insert refuses a folder that has files. */
    public String spark(Recipe recipe, Path output) {
        SqlDialect sql = SqlDialect.SPARK;
        Layout layout = recipe.spark();
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("compression", requireNonNull(layout.fileSettings().codec()).label());
        options.put("parquet.block.row.count.limit", requireNonNull(layout.rowGroupRows()));
        Optional.ofNullable(layout.pageRows()).ifPresent(rows -> options.put("parquet.page.row.count.limit", rows));
        if (layout.columns().values().stream()
                .anyMatch(column ->
                        column.encoding() == ValueEncoding.DELTA || column.encoding() == ValueEncoding.AUTO)) {
            options.put("parquet.writer.version", "v2");
        }
        new TreeMap<>(layout.columns()).forEach((name, column) -> {
            if (column.encoding() == ValueEncoding.DELTA || column.bloom() != null) {
                options.put("parquet.enable.dictionary#" + name, false);
            }
            if (column.bloom() != null) {
                options.put("parquet.bloom.filter.enabled#" + name, true);
                options.put("parquet.bloom.filter.expected.ndv#" + name, requireNonNull(layout.rowGroupRows()));
            }
        });
        return """
                SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
                CREATE OR REPLACE TEMPORARY VIEW pqlab_input USING %s OPTIONS (path %s%s);
                CREATE TABLE %s USING parquet OPTIONS (
                %s) LOCATION %s AS
                  SELECT * FROM %s
                %s""".formatted(
                        format.label(),
                        sql.text(input.toString()),
                        format == FileFormat.CSV ? ", header true" : folder ? ", mergeSchema true" : "",
                        sql.name(String.valueOf(output.getFileName()).replaceAll("\\W", "_")),
                        options.entrySet().stream()
                                .map(option -> "  " + sql.text(option.getKey()) + " "
                                        + sql.text(option.getValue().toString()))
                                .collect(Collectors.joining(",\n", "", "\n")),
                        sql.text(output.toAbsolutePath().normalize().toString()),
                        typed("pqlab_input", sql),
                        orderBy(recipe.order(), sql)).stripTrailing()
                + ";\n";
    }

    /**
     * A source with the types that pqlab gave to what is stored as text: a CSV file's columns, and a folder's
     * partitions. A value that does not fit then stops the recipe.
     */
    private String typed(String source, SqlDialect sql) {
        Predicate<Column> inferred = column -> format == FileFormat.CSV || member.contains("/" + column.name() + "=");
        if (schema.columns().stream().noneMatch(inferred)) {
            return source;
        }
        String blanks = Stream.concat(
                        Stream.of(""),
                        csv.nullWords().stream()
                                .map(word -> word.toLowerCase(Locale.ROOT))
                                .distinct()
                                .sorted())
                .map(sql::text)
                .collect(Collectors.joining(", "));
        return schema.columns().stream()
                .map(column -> {
                    String name = sql.name(column.name());
                    if (!inferred.test(column)
                            || (format == FileFormat.CSV && column.type().equals(ColumnType.TEXT))) {
                        return name;
                    }
                    String value = format == FileFormat.CSV
                            ? "CASE WHEN lower(trim(%1$s)) NOT IN (%2$s) THEN trim(%1$s) END".formatted(name, blanks)
                            : name;
                    return "CAST(%s AS %s) AS %s".formatted(value, sql.type(column.type()), name);
                })
                .collect(Collectors.joining(",\n    ", "(SELECT\n    ", "\n  FROM " + source + ")"));
    }

    private static String orderBy(SqlOrder order, SqlDialect dialect) {
        List<String> keys = order.orderBy(dialect);
        return keys.isEmpty()
                ? ""
                : wrapped(Stream.concat(Stream.of("ORDER BY"), keys.stream()).toList());
    }

    private static String wrapped(List<String> pieces) {
        StringBuilder text = new StringBuilder(" ");
        int lineStart = 0;
        for (String piece : pieces) {
            if (text.length() - lineStart + piece.length() >= LINE_WIDTH && text.length() - lineStart > 1) {
                lineStart = text.length() + 1;
                text.append("\n ");
            }
            text.append(' ').append(piece);
        }
        return text.append('\n').toString();
    }
}
