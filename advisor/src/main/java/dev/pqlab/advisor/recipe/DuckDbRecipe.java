package dev.pqlab.advisor.recipe;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.schema.Column;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.Splitting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Recipes for DuckDB 2.0, and what it is known to keep when it reads a table and writes it again. */
final class DuckDbRecipe extends RecipeWriter {
    static final DuckDbRecipe WRITER = new DuckDbRecipe();

    private static final Set<String> KEPT = Set.of(
            "BOOLEAN",
            "INT8",
            "INT16",
            "INT32",
            "INT64",
            "UINT8",
            "UINT16",
            "UINT32",
            "UINT64",
            "FLOAT",
            "DOUBLE",
            "DECIMAL",
            "TEXT",
            "JSON",
            "BINARY",
            "UUID",
            "Null",
            "DATE",
            "TIME(6)",
            "TIME(6) UTC",
            "TIME(9)",
            "TIMESTAMP(6)",
            "TIMESTAMP(6) UTC",
            "TIMESTAMP(9)",
            "TIMESTAMP(9) UTC",
            "STRUCT",
            "LIST",
            "MAP");

    /** DuckDB reads these as microseconds without a zone. Only a whole column is turned back. */
    private static final Map<String, String> RESTORED =
            Map.of("TIMESTAMP(3)", "CAST(? AS TIMESTAMP_MS)", "INT96", "make_timestamptz(epoch_us(?))");

    private static final Pattern KEPT_IN_FOLDER = Pattern.compile("[\\w.~-]");

    /** More than any partition takes. */
    private static final long ANY_FILE_BYTES = 1_000_000_000_000L;

    private DuckDbRecipe() {}

    @Override
    public KnownEngine engine() {
        return KnownEngine.DUCKDB;
    }

    @Override
    public String title() {
        return "DuckDB";
    }

    @Override
    public String outputExtension(Splitting splitting) {
        return splitting.partitionBy().isEmpty() ? ".parquet" : "";
    }

    @Override
    public boolean writesPageIndex() {
        return false;
    }

    @Override
    Layout nearest(Wish wish, Contents table) {
        return DuckDbFiles.nearest(wish, table);
    }

    @Override
    public String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public String withoutWildcards(String path) {
        return path.replaceAll("[*?\\[]", "[$0]");
    }

    @Override
    String timestampType(boolean utc) {
        return utc ? "TIMESTAMPTZ" : "TIMESTAMP";
    }

    @Override
    Optional<String> objection(Contents table, Path beside) {
        return table.firstNot(field -> keeps(field, table), Field::type)
                .or(() -> table.firstNot(
                        field -> field.children().stream().noneMatch(child -> RESTORED.containsKey(child.type())),
                        field -> "a " + field.type() + " with a timestamp that it reads as another type"))
                .or(table::firstOfUnknownType)
                .map(field -> "DuckDB would not keep " + field + ".")
                .or(() -> table.nameRepeatedInOtherCase()
                        .map(name -> "DuckDB would rename " + name + ", which differs from another name only in case."))
                .or(() -> table.has(
                                field -> field.name().isEmpty() || field.name().contains("\0"))
                        ? Optional.of("DuckDB would not keep a name that is empty or has a NUL.")
                        : Optional.empty())
                .or(() -> table.keys().stream()
                        .filter(key -> !key.portable())
                        .findFirst()
                        .map(key -> "DuckDB would lose " + key.meaning() + "."))
                .or(() -> table.readers().stream()
                        .flatMap(reader -> table
                                .firstNot(field -> field.hasTypeReadBy(reader), Field::type)
                                .map(field -> reader.title() + " could not read DuckDB's copy of " + field + ".")
                                .stream())
                        .findFirst());
    }

    private static boolean keeps(Field field, Contents table) {
        return switch (field.type()) {
            case "TIMESTAMP(3)" -> true;
            // To Spark these are the same type as microseconds in UTC, and it writes no finer values.
            case "INT96", "TIMESTAMP(3) UTC" -> table.isAllWrittenBy(KnownEngine.SPARK);
            // DuckDB takes an INTERVAL that parquet-java wrote for the Null type.
            case "INTERVAL" -> table.isReadInPlace() && table.isAllWrittenBy(KnownEngine.DUCKDB);
            default -> KEPT.contains(field.kind());
        };
    }

    @Override
    Optional<String> restored(Column column) {
        return Optional.ofNullable(RESTORED.get(Field.of(column).type()))
                .map(sql -> sql.replace("?", name(column.name())));
    }

    @Override
    boolean escapesInFolder(int letter) {
        return !KEPT_IN_FOLDER.matcher(Character.toString(letter)).matches();
    }

    /** A partitioned copy refuses a folder that has files. It keeps no order but that of its own option. */
    @Override
    String statements(Job job) {
        Contents table = job.table();
        if (!job.isPartitioned()) {
            return copy(
                    job,
                    "* FROM %s\n%s"
                            .formatted(
                                    typed(source(table), table),
                                    orderBy(job.sortKeys(this, ""), "row_number() OVER ()")),
                    text(absolute(job.output())),
                    "");
        }
        Long fileBytes = job.layout().splitting().fileBytes();
        return copy(
                job,
                allColumns(table) + " FROM " + source(table) + "\n",
                text(absolute(job.output())),
                ",\n  PARTITION_BY (%s)%s%s"
                        .formatted(
                                job.eachKey(this::name, ", "),
                                fileBytes == null ? "" : ", FILE_SIZE_BYTES " + fileBytes,
                                orderOption(job)));
    }

    /**
     * With a file size, the target is a folder, and OVERWRITE empties just that. It does so at once, so the rows are
     * read first. DuckDB makes no folder above the target.
     */
    @Override
    String partitionStatements(Job job) {
        Contents table = job.table();
        List<String> last = table.partitions().last();
        StringBuilder variables = new StringBuilder();
        StringBuilder parents = new StringBuilder("-- Makes the folders above the partition, if they are missing.\n");
        String output = text(absolute(job.output()));
        String levels = "";
        for (int level = 0; level < last.size(); level++) {
            String key = job.keys().get(level);
            variables.append("SET VARIABLE pqlab_%s = %s;\n".formatted(key, text(last.get(level))));
            parents.append("COPY (SELECT 1 a, 2 b LIMIT 0) TO (%s%s) (FORMAT parquet, PARTITION_BY (a), APPEND);\n"
                    .formatted(output, levels));
            levels += " || '/%s=' || getvariable('pqlab_%s')".formatted(key, key);
        }
        String rows = """
                CREATE OR REPLACE TEMPORARY TABLE pqlab_rows AS
                  SELECT %s FROM read_parquet(%s%s || %s,
                    hive_partitioning = false, union_by_name = true);
                """.formatted(
                allColumns(table), text(withoutWildcards(absolute(table.path()))), levels, text(dataFiles(table)));
        long fileBytes = requireNonNullElse(job.layout().splitting().fileBytes(), ANY_FILE_BYTES);
        return variables
                + rows
                + parents
                + copy(
                        job,
                        "* FROM pqlab_rows\n",
                        "(" + output + levels + ")",
                        ",\n  OVERWRITE, FILE_SIZE_BYTES " + fileBytes + orderOption(job))
                + "DROP TABLE pqlab_rows;\n";
    }

    private String orderOption(Job job) {
        List<String> keys = job.sortKeysAndArrival(this);
        return keys.isEmpty() ? "" : ", ORDER_BY (\n" + clause("", keys, "") + ")";
    }

    /** Partition values stay text, so that their folders keep their names. */
    private String allColumns(Contents table) {
        String replaced = table.schema().columns().stream()
                .flatMap(column -> restored(column).map(value -> value + " AS " + name(column.name())).stream())
                .collect(Collectors.joining(",\n    "));
        return replaced.isEmpty() ? "*" : "* REPLACE (\n    " + replaced + ")\n ";
    }

    /** With the table's footer keys and field ids. */
    private String copy(Job job, String selected, String target, String moreOptions) {
        Contents table = job.table();
        StringBuilder variables = new StringBuilder();
        List<String> keys = new ArrayList<>();
        for (String key : table.keys().stream().map(FooterKey::name).toList()) {
            String variable = "pqlab_key_" + (keys.size() + 1);
            variables.append(
                    "SET VARIABLE %s = (SELECT any_value(value) FROM parquet_kv_metadata(%s)\n  WHERE key = encode(%s));\n"
                            .formatted(variable, files(table), text(key)));
            keys.add("%s: getvariable('%s')".formatted(text(key), variable));
        }
        List<String> ids = fieldIds(table.columns());
        return "%sCOPY (\n  SELECT %s) TO %s\n  (%s%s%s%s);\n"
                .formatted(
                        variables,
                        selected,
                        target,
                        String.join(", ", DuckDbFiles.options(job.layout(), table)),
                        moreOptions,
                        keys.isEmpty() ? "" : ",\n  KV_METADATA " + struct(keys),
                        ids.isEmpty() ? "" : ",\n  FIELD_IDS " + struct(ids));
    }

    private String source(Contents table) {
        if (table.input().kind() == RecipeInput.Kind.CSV) {
            return "read_csv(%s, auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"',\n    hive_partitioning = false, columns = {%s})"
                    .formatted(
                            text(withoutWildcards(absolute(table.path()))),
                            eachName(table, name -> text(name) + ": 'VARCHAR'"));
        }
        return "read_parquet(" + files(table)
                + (table.input().partitions().isEmpty()
                        ? ", hive_partitioning = false"
                        : ", hive_partitioning = true, hive_types_autocast = false")
                + (table.input().kind() == RecipeInput.Kind.FOLDER ? ", union_by_name = true)" : ")");
    }

    private String files(Contents table) {
        String members =
                table.input().partitions().stream().map(key -> "/" + key + "=*").collect(Collectors.joining())
                        + (table.input().kind() == RecipeInput.Kind.FOLDER ? dataFiles(table) : "");
        return text(withoutWildcards(absolute(table.path())) + members);
    }

    private static String dataFiles(Contents table) {
        return "/[!._]*" + table.input().extension();
    }

    /** An entry of DuckDB's option for each field that has an id, or holds one that has. */
    private List<String> fieldIds(List<Field> fields) {
        List<String> entries = new ArrayList<>();
        for (Field field : fields) {
            List<String> within = new ArrayList<>(fieldIds(field.children()));
            if (field.id() != null) {
                within.add(0, "__duckdb_field_id: " + field.id());
            }
            if (!within.isEmpty()) {
                entries.add(text(field.name()) + ": " + struct(within));
            }
        }
        return entries;
    }

    private static String struct(List<String> entries) {
        return "{" + String.join(", ", entries) + "}";
    }
}
