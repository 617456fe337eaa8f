package dev.pqlab.core.vector;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A field that holds one plain value for each row, since it lies within nothing but structs.
 *
 * @param column named as in {@link Schema#fields}
 * @param path its name after those of the structs around it
 * @param parent the place of the outermost struct among the table's columns
 * @param leaf its place among that struct's leaves
 */
public record StructField(Column column, List<String> path, int parent, List<Shape.Leaf> leaves, int leaf) {

    /** Those of some columns that SQL names by joining their paths with dots, and that no column hides. */
    public static List<StructField> within(List<Column> columns) {
        List<StructField> found = new ArrayList<>();
        for (int parent = 0; parent < columns.size(); parent++) {
            Column struct = columns.get(parent);
            Shape shape = struct.type().shape();
            if (shape != null) {
                collect(struct, List.of(struct.name()), parent, shape.leaves(), 0, found);
            }
        }
        found.removeIf(field -> field.path.stream().anyMatch(name -> name.contains("."))
                || columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(field.column.name())));
        return found;
    }

    private static void collect(
            Column column,
            List<String> path,
            int parent,
            List<Shape.Leaf> leaves,
            int firstLeaf,
            List<StructField> found) {
        if (column.type().shape() == null) {
            found.add(new StructField(column.named(Schema.fieldName(path)).orNull(), path, parent, leaves, firstLeaf));
        } else if (column.shape().meaning() == Shape.Role.STRUCT) {
            int leaf = firstLeaf;
            for (Column part : column.parts()) {
                collect(
                        part,
                        Stream.concat(path.stream(), Stream.of(part.name())).toList(),
                        parent,
                        leaves,
                        leaf,
                        found);
                leaf += part.shape().leaves().size();
            }
        }
    }

    /** Null where the field, or a struct around it, is null. */
    public FlatVector valuesIn(Batch rows) {
        BytesVector structs = (BytesVector) rows.column(parent).flat();
        List<NestedEncoding.Entries> entries = NestedEncoding.emptyEntries(leaves);
        FlatVector values = entries.get(leaf).values();
        for (int row = 0; row < structs.size(); row++) {
            if (!structs.isNull(row)) {
                NestedEncoding.read(leaves.subList(0, leaf + 1), structs, row, entries);
            }
            if (values.size() == row) {
                values.appendNull();
            }
        }
        return values;
    }
}
