package dev.pqlab.core.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.NestedValues;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Variants;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Values as JSON. Numbers keep all their digits; dates, NaN and the infinities are strings; maps are objects. */
public final class ValueJson {
    private static final JsonFactory JSON = new JsonFactory();

    private ValueJson() {}

    public static void write(ColumnType type, FlatVector values, int row, JsonGenerator json) throws IOException {
        Shape shape = type.shape();
        if (values.isNull(row)) {
            json.writeNull();
        } else if (shape != null) {
            tree(shape, new NestedValues(shape).read((BytesVector) values, row), json);
        } else if (type.kind() == ColumnType.Kind.BOOLEAN) {
            json.writeBoolean(((LongVector) values).values()[row] != 0);
        } else if (type.isExactNumber()
                || (values instanceof DoubleVector doubles && Double.isFinite(doubles.values()[row]))) {
            json.writeNumber(ValueText.of(type, values, row));
        } else {
            json.writeString(ValueText.of(type, values, row));
        }
    }

    static String text(ColumnType type, FlatVector values, int row) {
        return textOf(json -> write(type, values, row, json));
    }

    @FunctionalInterface
    private interface Content {
        void writeTo(JsonGenerator json) throws IOException;
    }

    private static String textOf(Content content) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            content.writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void scalar(ColumnType type, Value value, JsonGenerator json) throws IOException {
        write(type, RunVector.of(type, value, 1).single(), 0, json);
    }

    private static void tree(Shape shape, @Nullable Object tree, JsonGenerator json) throws IOException {
        List<Shape> parts = shape.parts();
        if (tree == null) {
            json.writeNull();
        } else if (tree instanceof Value value) {
            scalar(requireNonNull(shape.type()), value, json);
        } else if (shape.meaning() == Shape.Role.VARIANT) {
            json.writeRawValue(Variants.<String>map(shape, tree, ValueJson::variantText));
        } else if (shape.meaning() == Shape.Role.STRUCT) {
            struct(parts, NestedValues.items(tree), json);
        } else if (shape.meaning() == Shape.Role.MAP) {
            map(parts, NestedValues.items(tree), json);
        } else {
            json.writeStartArray();
            for (Object element : NestedValues.items(tree)) {
                tree(parts.get(0), element, json);
            }
            json.writeEndArray();
        }
    }

    private static void struct(List<Shape> fields, List<?> values, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (int index = 0; index < fields.size(); index++) {
            json.writeFieldName(fields.get(index).name());
            tree(fields.get(index), values.get(index), json);
        }
        json.writeEndObject();
    }

    /** A map that has no values, or whose keys are nested, is an array. */
    private static void map(List<Shape> parts, List<?> entries, JsonGenerator json) throws IOException {
        if (parts.size() == 2 && parts.get(0).meaning() == Shape.Role.LEAF) {
            json.writeStartObject();
            for (Object entry : entries) {
                json.writeFieldName(ValueText.of(parts.get(0).columnType(), (Value)
                        NestedValues.items(entry).get(0)));
                tree(parts.get(1), NestedValues.items(entry).get(1), json);
            }
            json.writeEndObject();
            return;
        }
        json.writeStartArray();
        for (Object entry : entries) {
            if (parts.size() == 1) {
                tree(parts.get(0), NestedValues.items(entry).get(0), json);
            } else {
                struct(parts, NestedValues.items(entry), json);
            }
        }
        json.writeEndArray();
    }

    private static String variantText(Variant variant) {
        return textOf(json -> variant(variant, json));
    }

    private static void variant(Variant variant, JsonGenerator json) throws IOException {
        switch (variant.getType()) {
            case OBJECT -> {
                json.writeStartObject();
                for (int index = 0; index < variant.numObjectElements(); index++) {
                    Variant.ObjectField field = variant.getFieldAtIndex(index);
                    json.writeFieldName(field.key);
                    variant(field.value, json);
                }
                json.writeEndObject();
            }
            case ARRAY -> {
                json.writeStartArray();
                for (int index = 0; index < variant.numArrayElements(); index++) {
                    variant(variant.getElementAtIndex(index), json);
                }
                json.writeEndArray();
            }
            case NULL -> json.writeNull();
            case BOOLEAN -> json.writeBoolean(variant.getBoolean());
            case BYTE, SHORT, INT, LONG -> json.writeNumber(variant.getLong());
            case DECIMAL4, DECIMAL8, DECIMAL16 ->
                json.writeNumber(variant.getDecimal().toPlainString());
            case STRING -> json.writeString(variant.getString());
            case UUID -> json.writeString(variant.getUUID().toString());
            case FLOAT -> scalar(ColumnType.FLOAT, new Value.Real(variant.getFloat()), json);
            case DOUBLE -> scalar(ColumnType.DOUBLE, new Value.Real(variant.getDouble()), json);
            case BINARY -> scalar(ColumnType.BINARY, Variants.valueOf(variant.getBinary()), json);
            case DATE -> scalar(ColumnType.DATE, Value.of(variant.getLong()), json);
            case TIME -> scalar(ColumnType.time(6, false), Value.of(variant.getLong()), json);
            case TIMESTAMP_TZ -> scalar(ColumnType.timestamp(6, true), Value.of(variant.getLong()), json);
            case TIMESTAMP_NTZ -> scalar(ColumnType.timestamp(6, false), Value.of(variant.getLong()), json);
            case TIMESTAMP_NANOS_TZ -> scalar(ColumnType.timestamp(9, true), Value.of(variant.getLong()), json);
            case TIMESTAMP_NANOS_NTZ -> scalar(ColumnType.timestamp(9, false), Value.of(variant.getLong()), json);
        }
    }
}
