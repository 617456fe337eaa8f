package dev.pqlab.reader.format.avro;

import dev.pqlab.core.convention.AvroSchema;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.NestedEncoding;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The column type of each Avro type. */
final class AvroTypes {
    private AvroTypes() {}

    /** Empty for what no column can hold: a union of several types, an empty record, or one that contains itself. */
    static Optional<Shape> shapeOf(String name, Schema declared, Set<String> enclosing) {
        Schema schema = AvroSchema.withoutNull(declared);
        Shape.Repetition occurs = declared.isNullable() ? Shape.Repetition.OPTIONAL : Shape.Repetition.REQUIRED;
        Set<String> inner = new HashSet<>(enclosing);
        if (enclosing.size() >= NestedEncoding.DEEPEST_NESTING / 2
                || !inner.add(schema.getType() == Schema.Type.RECORD ? schema.getFullName() : "#" + enclosing.size())) {
            return Optional.empty();
        }
        return switch (schema.getType()) {
            case UNION -> Optional.empty();
            case ARRAY ->
                shapeOf("element", schema.getElementType(), inner)
                        .map(element -> collection(name, occurs, Shape.Role.LIST, "list", List.of(element)));
            case MAP ->
                shapeOf("value", schema.getValueType(), inner)
                        .map(value -> collection(
                                name,
                                occurs,
                                Shape.Role.MAP,
                                "key_value",
                                List.of(Shape.leaf("key", Shape.Repetition.REQUIRED, ColumnType.TEXT), value)));
            case RECORD -> {
                List<Shape> children = schema.getFields().stream()
                        .flatMap(field -> shapeOf(field.name(), field.schema(), inner).stream())
                        .toList();
                yield children.isEmpty() || children.size() < schema.getFields().size()
                        ? Optional.empty()
                        : Optional.of(Shape.group(name, occurs, Shape.Role.STRUCT, children));
            }
            default -> Optional.of(Shape.leaf(name, occurs, leafType(schema)));
        };
    }

    private static Shape collection(
            String name, Shape.Repetition occurs, Shape.Role role, String entryName, List<Shape> entry) {
        return Shape.group(
                name,
                occurs,
                role,
                List.of(Shape.group(entryName, Shape.Repetition.REPEATED, Shape.Role.STRUCT, entry)));
    }

    private static ColumnType leafType(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return ColumnType.decimal(decimal.getPrecision(), decimal.getScale());
        }
        String meaning =
                schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
        int digits = meaning.endsWith("millis") ? 3 : meaning.endsWith("micros") ? 6 : 9;
        if (meaning.contains("timestamp-")) {
            return ColumnType.timestamp(digits, !meaning.startsWith("local"));
        }
        if (meaning.startsWith("time-")) {
            return ColumnType.time(digits, false);
        }
        return switch (schema.getType()) {
            case BOOLEAN -> ColumnType.BOOLEAN;
            case INT, NULL -> meaning.equals("date") ? ColumnType.DATE : ColumnType.INT;
            case LONG -> ColumnType.BIGINT;
            case FLOAT -> ColumnType.FLOAT;
            case DOUBLE -> ColumnType.DOUBLE;
            case STRING, ENUM -> ColumnType.TEXT;
            default -> meaning.equals("uuid") ? ColumnType.UUID : ColumnType.BINARY;
        };
    }
}
