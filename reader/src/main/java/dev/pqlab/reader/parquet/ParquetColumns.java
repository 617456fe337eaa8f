package dev.pqlab.reader.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Slices;
import dev.pqlab.reader.decode.StoredType;
import dev.pqlab.reader.input.MalformedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** The columns of a Parquet schema, and the leaves that each is read from. */
public final class ParquetColumns {
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Source> columns = new ArrayList<>();
    private final List<Source> fields = new ArrayList<>();
    private final Schema schema;

    /**
     * A column, or a field within structs.
     *
     * @param parentDefinition the definition level at which the struct around it exists
     */
    public record Source(Column column, List<Leaf> leaves, int parentDefinition) {
        static Source of(Leaf flat) {
            return new Source(flat.asColumn(), List.of(flat), 0);
        }

        public boolean isNested() {
            return column.type().kind() == ColumnType.Kind.NESTED;
        }
    }

    ParquetColumns(MessageType message) {
        distinctFields(message).forEach(field -> visit(field, field.getName(), 0, 0, 1));
        schema = new Schema(
                columns.stream().map(Source::column).toList(),
                fields.stream().map(Source::column).toList());
    }

    /** Queries, folders and the library all find a field by its name. */
    private static List<Type> distinctFields(GroupType group) {
        Set<String> names = new HashSet<>();
        for (Type field : group.getFields()) {
            if (!names.add(field.getName())) {
                throw new MalformedException("two columns or fields side by side are both named " + field.getName());
            }
        }
        return group.getFields();
    }

    private Shape visit(Type type, String path, int parentRepetition, int parentDefinition, int depth) {
        if (depth > Slices.DEEPEST_NESTING
                || (!type.isPrimitive() && type.asGroupType().getFieldCount() == 0)) {
            throw new MalformedException("column " + path + " has no fields, or is nested deeper than the limit of "
                    + Slices.DEEPEST_NESTING);
        }
        Shape.Repetition occurs = Shape.Repetition.valueOf(type.getRepetition().name());
        int repetition = parentRepetition + (occurs == Shape.Repetition.REPEATED ? 1 : 0);
        int definition = parentDefinition + (occurs == Shape.Repetition.REQUIRED ? 0 : 1);
        int firstLeaf = leaves.size();
        Shape shape;
        if (type.isPrimitive()) {
            StoredType stored = StoredTypes.of(type.asPrimitiveType());
            leaves.add(new Leaf(firstLeaf, path, type.asPrimitiveType(), stored, repetition, definition));
            shape = Shape.leaf(type.getName(), occurs, stored.type());
        } else {
            List<Shape> children = distinctFields(type.asGroupType()).stream()
                    .map(child -> visit(child, path + "." + child.getName(), repetition, definition, depth + 1))
                    .toList();
            shape = Shape.group(type.getName(), occurs, roleOf(type, children), children);
        }
        if (parentRepetition == 0) {
            ColumnType columnType =
                    type.isPrimitive() && repetition == 0 ? requireNonNull(shape.type()) : ColumnType.nested(shape);
            Column column = new Column(
                    path,
                    columnType,
                    parentDefinition > 0 || occurs == Shape.Repetition.OPTIONAL,
                    depth == 1 ? type : null);
            (depth == 1 ? columns : fields)
                    .add(new Source(column, List.copyOf(leaves.subList(firstLeaf, leaves.size())), parentDefinition));
        }
        if (parentRepetition == 0
                && repetition == 0
                && (shape.role() == Shape.Role.LIST || shape.role() == Shape.Role.MAP)) {
            // The repeated group within a list or map is no field of a struct.
            fields.removeIf(field -> field.column()
                    .name()
                    .equals(path + "." + shape.children().get(0).name()));
        }
        return shape;
    }

    private static Shape.Role roleOf(Type group, List<Shape> children) {
        LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
        if (children.size() != 1 || children.get(0).repetition() != Shape.Repetition.REPEATED) {
            return Shape.Role.STRUCT;
        }
        if (meaning instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                || meaning instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation) {
            return Shape.Role.MAP;
        }
        return meaning instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation ? Shape.Role.LIST : Shape.Role.STRUCT;
    }

    public Schema schema() {
        return schema;
    }

    public List<Leaf> leaves() {
        return leaves;
    }

    /** By its index in the schema. */
    public Source source(int index) {
        return index < columns.size() ? columns.get(index) : fields.get(index - columns.size());
    }

    /** The leaves that a scan reads, in the file's order. */
    List<Leaf> leavesOf(ScanSpec spec) {
        return spec.neededSlots().stream()
                .mapToObj(slot -> source(spec.sources().get(slot)))
                .flatMap(source -> source.leaves().stream())
                .map(Leaf::index)
                .distinct()
                .sorted()
                .map(leaves::get)
                .toList();
    }
}
