package dev.pqlab.core.schema;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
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

    /** The column spelled exactly so or, failing that, the only one that differs in letter case alone. */
    public OptionalInt find(String name) {
        int[] alike = IntStream.range(0, sources())
                .filter(index -> column(index).name().equalsIgnoreCase(name))
                .toArray();
        int[] exact = Arrays.stream(alike)
                .filter(index -> column(index).name().equals(name))
                .toArray();
        int[] found = exact.length > 0 ? exact : alike;
        if (found.length > 1) {
            throw new BadRequestException("column name \"%s\" is ambiguous: it fits \"%s\" and \"%s\""
                    .formatted(name, column(found[0]).name(), column(found[1]).name()));
        }
        return Arrays.stream(found).findFirst();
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
