package dev.pqlab.advisor.recipe;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.reader.Engine;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column or a part of one, as engines see it: a list has one child, {@code element}, and a map has {@code key} and
 * {@code value}.
 *
 * @param type pqlab's name for the type, or Parquet's where that tells more, as with INT96 and ENUM
 * @param id Parquet's field id
 */
public record Field(String name, String type, @Nullable Integer id, List<Field> children) {
    /** A list of structs with one field, in an encoding that could also mean a list of that field's values. */
    static final String OLD_LIST = "LIST in an old encoding";

    private static final List<String> KNOWN_TO_PQLAB =
            List.of("INTEGER", "DECIMAL", "FLOAT16", "STRING", "UUID", "DATE", "TIME", "TIMESTAMP");

    public static Field of(Column column) {
        Shape shape = column.shape();
        List<Column> parts = column.parts();
        String meaning = meaningOf(column.parquetType());
        String type = switch (shape.meaning()) {
            case LEAF -> leafType(column.type(), column.parquetType());
            case STRUCT ->
                meaning.isEmpty() ? "STRUCT" : meaning.matches("LIST|MAP.*") ? "malformed " + meaning : meaning;
            case MAP -> parts.size() == 2 ? "MAP" : "malformed MAP";
            case LIST ->
                !shape.wrapsElement() && parts.get(0).shape().children().size() == 1 ? OLD_LIST : "LIST";
            case VARIANT -> "VARIANT";
        };
        List<String> names = shape.meaning() == Shape.Role.LIST
                ? List.of("element")
                : type.equals("MAP")
                        ? List.of("key", "value")
                        : parts.stream().map(Column::name).toList();
        return new Field(
                column.name(),
                type,
                idOf(column.parquetType()),
                IntStream.range(0, parts.size())
                        .mapToObj(index -> of(parts.get(index).named(names.get(index))))
                        .toList());
    }

    /** This field and all within it. */
    Stream<Field> flattened() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Field::flattened));
    }

    /** Whether an engine reads its type, in some encoding. */
    public boolean hasTypeReadBy(Engine reader) {
        return reader.cannotRead().stream().noneMatch(unreadable -> switch (unreadable) {
            case UUID, INTERVAL -> type.equals(unreadable.name());
            case TIME -> type.startsWith("TIME(");
            case NANOSECONDS -> type.startsWith("TIMESTAMP(9)");
            case BYTE_STREAM_SPLIT, OVERFLOWING_DELTAS -> false;
        });
    }

    /** Digits make no difference to an engine, up to its limit. */
    String kind() {
        return type.replaceFirst("^DECIMAL\\(([12]?\\d|3[0-8]),\\d+\\)$", "DECIMAL");
    }

    private static @Nullable Integer idOf(@Nullable Type declared) {
        return declared == null || declared.getId() == null
                ? null
                : Integer.valueOf(declared.getId().intValue());
    }

    /** The logical type without its parameters; empty if there is none. */
    private static String meaningOf(@Nullable Type declared) {
        LogicalTypeAnnotation meaning = declared == null ? null : declared.getLogicalTypeAnnotation();
        return meaning == null ? "" : meaning.toString().replaceFirst("(?s)\\(.*", "");
    }

    private static String leafType(ColumnType type, @Nullable Type declared) {
        String meaning = meaningOf(declared);
        if (!meaning.isEmpty()) {
            return KNOWN_TO_PQLAB.contains(meaning) ? type.toString() : meaning.equals("UNKNOWN") ? "Null" : meaning;
        }
        PrimitiveTypeName storage =
                declared == null ? null : declared.asPrimitiveType().getPrimitiveTypeName();
        if (storage == PrimitiveTypeName.INT96) {
            return "INT96";
        }
        return storage == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? "fixed-length BINARY" : type.toString();
    }
}
