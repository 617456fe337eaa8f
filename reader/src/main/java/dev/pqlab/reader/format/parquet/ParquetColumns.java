package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.NestedEncoding;
import dev.pqlab.reader.decode.StoredType;
import dev.pqlab.reader.input.MalformedException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** The columns of a Parquet schema, and the leaves that each is read from. */
public final class ParquetColumns {
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Source> columns = new ArrayList<>();
    private final List<Source> fields = new ArrayList<>();
    private final Map<String, String> keys;
    private final Set<String> columnNames = new HashSet<>();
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

    ParquetColumns(MessageType message, Map<String, String> keys) {
        this.keys = keys;
        message.getFields().forEach(field -> columnNames.add(field.getName()));
        distinctFields(message).forEach(field -> visit(field, List.of(field.getName()), 0, 0, true));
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

    /** Queries can name a column, and the fields of structs that are within nothing but structs. */
    private Shape visit(Type type, List<String> steps, int parentRepetition, int parentDefinition, boolean named) {
        int depth = steps.size();
        String path = depth == 1 ? type.getName() : Schema.fieldName(steps);
        if (depth > NestedEncoding.DEEPEST_NESTING
                || (!type.isPrimitive() && type.asGroupType().getFieldCount() == 0)) {
            throw new MalformedException("column " + path + " has no fields, or is nested deeper than the limit of "
                    + NestedEncoding.DEEPEST_NESTING);
        }
        Shape.Repetition occurs = Shape.Repetition.valueOf(type.getRepetition().name());
        int repetition = parentRepetition + (occurs == Shape.Repetition.REPEATED ? 1 : 0);
        int definition = parentDefinition + (occurs == Shape.Repetition.REQUIRED ? 0 : 1);
        int firstLeaf = leaves.size();
        Shape shape;
        if (type.isPrimitive()) {
            StoredType stored = StoredTypes.of(type.asPrimitiveType(), keys);
            // Costs are kept by a leaf's name, which a column with a dot in its own could share.
            String name = depth > 1 && columnNames.contains(path) ? '"' + String.join("\".\"", steps) + '"' : path;
            leaves.add(new Leaf(firstLeaf, name, type.asPrimitiveType(), stored, repetition, definition));
            shape = Shape.leaf(type.getName(), occurs, stored.type());
        } else {
            Shape.Role role = roleOf(type.asGroupType());
            boolean struct = named && role == Shape.Role.STRUCT && repetition == 0;
            List<Shape> children = distinctFields(type.asGroupType()).stream()
                    .map(child -> visit(
                            child,
                            Stream.concat(steps.stream(), Stream.of(child.getName()))
                                    .toList(),
                            repetition,
                            definition,
                            struct))
                    .toList();
            shape = Shape.group(type.getName(), occurs, role, children);
        }
        if (named) {
            Column column = new Column(
                    path, shape.columnType(), parentDefinition > 0 || occurs == Shape.Repetition.OPTIONAL, type);
            (depth == 1 ? columns : fields)
                    .add(new Source(column, List.copyOf(leaves.subList(firstLeaf, leaves.size())), parentDefinition));
        }

        return shape;
    }

    private static Shape.Role roleOf(GroupType group) {
        LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
        if (meaning instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation) {
            return Shape.Role.VARIANT;
        }
        if (group.getFieldCount() != 1 || !group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
            return Shape.Role.STRUCT;
        }
        if (meaning instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                || meaning instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation) {
            return group.getType(0).isPrimitive() ? Shape.Role.LIST : Shape.Role.MAP;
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

    /** The leaves of some of a scan's stored slots, each once, in the file's order. */
    List<Leaf> leavesOf(ScanSpec spec, BitSet slots) {
        BitSet indexes = new BitSet();
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            for (Leaf leaf : source(spec.sources().get(slot)).leaves()) {
                indexes.set(leaf.index());
            }
        }
        List<Leaf> found = new ArrayList<>();
        for (int index = indexes.nextSetBit(0); index >= 0; index = indexes.nextSetBit(index + 1)) {
            found.add(leaves.get(index));
        }
        return found;
    }
}
