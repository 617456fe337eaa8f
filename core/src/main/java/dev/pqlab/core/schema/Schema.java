package dev.pqlab.core.schema;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The columns of a table, in order.
 *
 * @param fields fields of structs, named like {@code a.b}. Queries can name them, and they are numbered after the
 *     columns, but they are no part of {@code SELECT *}
 */
public record Schema(List<Column> columns, List<Column> fields) {
    public Schema {
        columns = List.copyOf(columns);
        fields = List.copyOf(fields);
    }

    public Schema(List<Column> columns) {
        this(columns, List.of());
    }

    /** The number of columns and fields together. */
    public int sources() {
        return columns.size() + fields.size();
    }

    public int size() {
        return columns.size();
    }

    public Column column(int index) {
        return index < size() ? columns.get(index) : fields.get(index - size());
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    public List<ColumnType> types() {
        return columns.stream().map(Column::type).toList();
    }

    /** The name of a field within structs. A part that holds a dot is quoted, so that no two fields share a name. */
    public static String fieldName(List<String> path) {
        return path.stream()
                .map(part -> part.contains(".") ? '"' + part + '"' : part)
                .collect(Collectors.joining("."));
    }

    /** What a dotted name in SQL stands for: a struct's field or, failing that, a column with dots in its name. */
    public OptionalInt find(List<String> parts) {
        OptionalInt field = parts.size() > 1 ? findField(fieldName(parts)) : OptionalInt.empty();
        return field.isPresent() ? field : find(String.join(".", parts));
    }

    /** The column of a name or, failing that, the field. */
    public OptionalInt find(String name) {
        OptionalInt column = findColumn(name);
        return column.isPresent() ? column : findField(name);
    }

    public OptionalInt findColumn(String name) {
        return find(name, 0, size());
    }

    public OptionalInt findField(String name) {
        return find(name, size(), sources());
    }

    /** The one that is spelled exactly so or, failing that, the only one that differs in letter case alone. */
    private OptionalInt find(String name, int from, int to) {
        IntList exact = new IntArrayList(1);
        IntList alike = new IntArrayList(0);
        for (int index = from; index < to; index++) {
            String own = column(index).name();
            if (own.equalsIgnoreCase(name)) {
                (own.equals(name) ? exact : alike).add(index);
            }
        }
        IntList found = exact.isEmpty() ? alike : exact;
        if (found.size() > 1) {
            throw new BadRequestException("column name \"%s\" is ambiguous: it fits \"%s\" and \"%s\""
                    .formatted(
                            name,
                            column(found.getInt(0)).name(),
                            column(found.getInt(1)).name()));
        }
        return found.isEmpty() ? OptionalInt.empty() : OptionalInt.of(found.getInt(0));
    }

    /**
     * Where one file has a name that its table has; -1 if nowhere. A name in another letter case is the same, unless
     * the table has that spelling too.
     */
    public static int placeOf(String name, List<String> inFile, List<String> inTable) {
        int exact = inFile.indexOf(name);
        return exact >= 0
                ? exact
                : IntStream.range(0, inFile.size())
                        .filter(place ->
                                inFile.get(place).equalsIgnoreCase(name) && !inTable.contains(inFile.get(place)))
                        .findFirst()
                        .orElse(-1);
    }

    public BadRequestException unknown(String name) {
        return Names.unknown(
                "column",
                name,
                IntStream.range(0, sources())
                        .mapToObj(index -> column(index).name())
                        .toList());
    }
}
