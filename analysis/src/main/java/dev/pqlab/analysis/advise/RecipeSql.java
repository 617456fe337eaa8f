package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.advise.search.SqlDialect;
import dev.pqlab.analysis.advise.search.SqlOrder;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes recipes as statements that run as they are. They write beside the layout. */
public final class RecipeSql {
    private static final int LINE_WIDTH = 116;

    private final TableSource table;
    private final Schema schema;
    private final RecipeInput input;
    private final Path path;

    public RecipeSql(Advice advice) {
        table = advice.request().input();
        schema = advice.basis().schema();
        input = advice.basis().recipeInput();
        path = input.kind() == RecipeInput.Kind.COPY
                ? new AdviceFiles(advice.request().output()).inputCopy(table.path())
                : table.path();
    }

    private static String absolute(Path path) {
        return path.toAbsolutePath().normalize().toString();
    }

    /** A comment with the command that makes the copy, if the recipe reads one. */
    private String preparation() {
        return input.kind() != RecipeInput.Kind.COPY
                ? ""
                : """
                -- Other engines may not find the same rows in this input as pqlab, so this reads a copy. Make it first:
                --   pqlab write %s %s%s
                """.formatted(
                        shellWord(table.path()),
                        shellWord(path),
                        table.csv().equals(CsvOptions.DEFAULT) ? "" : " <the CSV options that advise was given>");
    }

    /** A line break would end the comment. */
    private static String shellWord(Path path) {
        return "'" + absolute(path).replace("'", "'\\''").replaceAll("\\R", "'?'") + "'";
    }

    private String duckDbSource() {
        SqlDialect sql = SqlDialect.DUCKDB;
        if (input.kind() == RecipeInput.Kind.CSV) {
            return "read_csv(%s, auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"',\n    hive_partitioning = false, columns = {%s})"
                    .formatted(
                            sql.text(sql.withoutWildcards(absolute(path))),
                            eachName(name -> sql.text(name) + ": 'VARCHAR'"));
        }
        boolean folder = input.kind() == RecipeInput.Kind.FOLDER;
        String members =
                input.partitions().stream().map(key -> "/" + key + "=*").collect(Collectors.joining())
                        + (folder ? "/[!._]*.parquet" : "");
        return "read_parquet(" + sql.text(sql.withoutWildcards(absolute(path)) + members)
                + (input.partitions().isEmpty()
                        ? ", hive_partitioning = false"
                        : ", hive_partitioning = true, hive_types_autocast = false")
                + (folder ? ", union_by_name = true)" : ")");
    }

    private String sparkSource() {
        SqlDialect sql = SqlDialect.SPARK;
        String place = sql.text(sql.withoutWildcards(absolute(path)));
        return input.kind() == RecipeInput.Kind.CSV
                ? "(%s)\n  USING csv OPTIONS (path %s, header true, escape '\"', mode 'FAILFAST')"
                        .formatted(eachName(name -> sql.name(name) + " STRING"), place)
                : "USING parquet OPTIONS (path " + place
                        + (input.kind() == RecipeInput.Kind.FOLDER ? ", mergeSchema true)" : ")");
    }

    private String eachName(UnaryOperator<String> spelling) {
        return schema.names().stream().map(spelling).collect(Collectors.joining(", "));
    }

    public String duckDb(Recipe recipe, Path output) {
        SqlDialect sql = SqlDialect.DUCKDB;
        Layout layout = recipe.duckDb().layout();
        return "%sCOPY (\n  SELECT * FROM %s\n%s) TO %s\n  (FORMAT parquet, COMPRESSION %s, ROW_GROUP_SIZE %s, PARQUET_VERSION v2, %s);\n"
                .formatted(
                        preparation(),
                        typed(duckDbSource(), sql),
                        orderBy(recipe.order(), sql),
                        sql.text(absolute(output)),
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
                %sSET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
                %sCREATE OR REPLACE TEMPORARY VIEW pqlab_input %s;
                CREATE TABLE %s USING parquet OPTIONS (
                %s) LOCATION %s AS
                  SELECT * FROM %s
                %s""".formatted(
                        preparation(),
                        input.partitions().isEmpty()
                                ? ""
                                : "SET spark.sql.sources.partitionColumnTypeInference.enabled = false;\n",
                        sparkSource(),
                        sql.name(String.valueOf(output.getFileName()).replaceAll("\\W", "_")),
                        options.entrySet().stream()
                                .map(option -> "  " + sql.text(option.getKey()) + " "
                                        + sql.text(option.getValue().toString()))
                                .collect(Collectors.joining(",\n", "", "\n")),
                        sql.text(absolute(output)),
                        typed("pqlab_input", sql),
                        orderBy(recipe.order(), sql)).stripTrailing()
                + ";\n";
    }

    /** A source in which what the engine reads as text, partitions or a CSV file's columns, has pqlab's types. */
    private String typed(String source, SqlDialect sql) {
        if (input.partitions().isEmpty() && input.kind() != RecipeInput.Kind.CSV) {
            return source;
        }
        return schema.columns().stream()
                .map(column -> typed(column, sql))
                .collect(Collectors.joining(",\n    ", "(SELECT\n    ", "\n  FROM " + source + ")"));
    }

    private String typed(Column column, SqlDialect sql) {
        String name = sql.name(column.name());
        if (!input.partitions().contains(column.name())
                && (input.kind() != RecipeInput.Kind.CSV || column.type().isBytes())) {
            return name;
        }
        String value = name;
        for (String word : input.nullWords()) {
            value = "nullif(" + value + ", " + sql.text(word) + ")";
        }
        return "CAST(%s AS %s) AS %s".formatted(value, sql.type(column.type()), name);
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
