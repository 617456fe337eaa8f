package dev.pqlab.reader.folder;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.text.TemporalText;
import dev.pqlab.reader.csv.CsvTable;
import dev.pqlab.reader.scan.Table;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Unites the columns of a folder's files by name, widening their types, and adds the partition columns. */
final class SchemaUnion {
    /** Two digits may be a month, day or hour; a longer number with a leading zero is a code. */
    private static final Pattern INTEGER = Pattern.compile("-?(\\d\\d?|[1-9]\\d{2,17})");

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, Column> fields = new LinkedHashMap<>();
    private final Map<String, String> conflicts = new HashMap<>();
    /** Columns that so far have had no value to show their type. */
    private final Set<String> untyped = new HashSet<>();

    /** Names that differ only in letter case are one column, unless a single file has both. */
    private final Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Map<String, Set<Table.Inference>> inferences = new HashMap<>();
    private int files;
    private String lastFile = "";

    void add(Table table, String file) {
        Schema schema = table.schema();
        requireSharedColumn(table, file);
        Set<String> own = new HashSet<>();
        Set<String> present = new HashSet<>();
        IntStream.range(0, schema.sources())
                .forEach(index -> own.add(schema.column(index).name()));
        for (int index = 0; index < schema.sources(); index++) {
            Column column = schema.column(index);
            String known = spellings.computeIfAbsent(column.name(), name -> name);
            String name = own.contains(known) ? column.name() : known;
            Map<String, Column> all = index < schema.size() ? columns : fields;
            Table.Inference inference = table.inference(index);
            boolean blank = inference == Table.Inference.NO_VALUES;
            Set<Table.Inference> seen =
                    inferences.computeIfAbsent(name, unused -> EnumSet.noneOf(Table.Inference.class));
            seen.add(inference);
            if (seen.containsAll(Set.of(Table.Inference.DECIMAL_COMMA, Table.Inference.DECIMAL_POINT_ASSUMED))) {
                conflicts.putIfAbsent(
                        name,
                        "some files write it with a decimal comma, and others have numbers such as 1.200; pass --decimal-mark");
            }
            Column before = all.get(name);
            if (before == null || (!blank && untyped.remove(name))) {
                all.put(name, new Column(name, column.type(), column.nullable() || files > 0, column.parquetType()));
                if (blank) {
                    untyped.add(name);
                }
            } else if (!blank) {
                ColumnType united = unite(before, column.type(), inference != Table.Inference.DECLARED, file);
                // A fixed length, say, holds for the folder only if it holds for every file.
                boolean alike = united.equals(before.type())
                        && united.equals(column.type())
                        && isStoredAlike(before.parquetType(), column.parquetType());
                all.put(
                        name,
                        new Column(
                                name,
                                united,
                                before.nullable() || column.nullable(),
                                alike ? before.parquetType() : null));
            }
            if (seen.contains(Table.Inference.LONG_INTEGERS)
                    && requireNonNull(all.get(name)).type().equals(ColumnType.DOUBLE)) {
                conflicts.putIfAbsent(
                        name,
                        "some files need a DOUBLE, which could round its integers of over 15 digits; give its type with --column-type");
            }
            present.add(name);
        }
        columns.replaceAll((name, column) ->
                present.contains(name) ? column : new Column(name, column.type(), true, column.parquetType()));
        files++;
        lastFile = file;
    }

    /**
     * Any text can be read as CSV, so a note beside the data, or a file without its header, would pass for more rows.
     */
    private void requireSharedColumn(Table table, String file) {
        if (files > 0
                && table instanceof CsvTable
                && table.schema().names().stream().noneMatch(spellings::containsKey)) {
            throw new UnsupportedDataException(
                    file,
                    "it has no column in common with " + lastFile
                            + "; move what is not data or start its name with _, and pass --no-header if the files have none");
        }
    }

    private static boolean isStoredAlike(@Nullable Type one, @Nullable Type other) {
        if (one == null || other == null || !one.isPrimitive() || !other.isPrimitive()) {
            return Objects.equals(one, other);
        }
        PrimitiveType a = one.asPrimitiveType();
        PrimitiveType b = other.asPrimitiveType();
        return a.getPrimitiveTypeName() == b.getPrimitiveTypeName()
                && a.getTypeLength() == b.getTypeLength()
                && Objects.equals(a.getLogicalTypeAnnotation(), b.getLogicalTypeAnnotation());
    }

    private ColumnType unite(Column before, ColumnType type, boolean inferred, String file) {
        Optional<ColumnType> common = Types.common(before.type(), type);
        if (common.isEmpty() && !inferred) {
            conflicts.putIfAbsent(
                    before.name(),
                    "it is %s in %s, but %s in the files before it"
                            .formatted(
                                    type,
                                    file,
                                    type.toString().equals(before.type().toString())
                                            ? "has other fields"
                                            : before.type()));
        }
        if (inferred
                && type.isDated()
                && before.type().isDated()
                && type.utc() != before.type().utc()) {
            conflicts.putIfAbsent(
                    before.name(),
                    "its times have a zone in some files and not in others; give them all one, or its type with --column-type");
        }
        // A float of 32 bits would round the integers and decimals of the other files.
        boolean rounds = common.equals(Optional.of(ColumnType.FLOAT))
                && (type.isExactNumber() || before.type().isExactNumber());
        return rounds ? ColumnType.DOUBLE : common.orElse(inferred ? ColumnType.TEXT : before.type());
    }

    /** The stored columns alone. */
    Schema stored() {
        return new Schema(List.copyOf(columns.values()), List.copyOf(fields.values()));
    }

    Schema withPartitions(List<FolderFile> members) {
        List<Column> all = new ArrayList<>(columns.values());
        members.stream()
                .flatMap(file -> file.partitionNames().stream())
                .distinct()
                .filter(name -> !spellings.containsKey(name))
                .forEach(name -> {
                    List<String> values = members.stream()
                            .map(file -> file.partitions().get(name))
                            .filter(Objects::nonNull)
                            .toList();
                    boolean integers = !values.isEmpty()
                            && values.stream()
                                    .allMatch(value -> INTEGER.matcher(value).matches());
                    boolean dates = !values.isEmpty()
                            && values.stream()
                                    .allMatch(value -> value.matches("\\d{4}-\\d\\d-\\d\\d")
                                            && TemporalText.parseMoment(value) != null);
                    all.add(new Column(
                            name, integers ? ColumnType.BIGINT : dates ? ColumnType.DATE : ColumnType.TEXT, true));
                });
        return new Schema(all, List.copyOf(fields.values()));
    }

    /** Why the files' types for a column cannot be united, if they cannot. */
    Optional<String> conflict(String column) {
        return Optional.ofNullable(conflicts.get(column));
    }
}
