package dev.pqlab.reader.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pqlab.core.convention.Rebase;
import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.NestedValues;
import dev.pqlab.reader.decode.ValueFormat;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Appends the objects of Avro's generic model to vectors. */
public final class Datums {
    private Datums() {}

    /** Appends a value that is not nested. Integers and bytes mean what the format and the calendar say. */
    public static void append(@Nullable Object datum, ValueFormat format, @Nullable Rebase rebase, FlatVector out) {
        if (rebase == null) {
            append(datum, format, out);
        } else {
            FlatVector stored = out.empty(1);
            append(datum, format, stored);
            out.append(rebase.read(stored), 0, 1);
        }
    }

    private static void append(@Nullable Object datum, ValueFormat format, FlatVector out) {
        if (datum == null) {
            out.appendNull();
        } else if (datum instanceof Utf8 text) {
            format.append(text.getBytes(), 0, text.getByteLength(), out);
        } else if (datum instanceof BigDecimal decimal) {
            ((LongVector) out).append(decimal.unscaledValue());
        } else if (datum instanceof Number number && out instanceof DoubleVector doubles) {
            doubles.append(number.doubleValue());
        } else if (datum instanceof Number number) {
            format.appendInteger(number.longValue(), (LongVector) out);
        } else if (datum instanceof Boolean truth) {
            ((LongVector) out).append(truth ? 1 : 0);
        } else {
            byte[] bytes = bytesOf(datum);
            format.append(bytes, 0, bytes.length, out);
        }
    }

    private static byte[] bytesOf(Object datum) {
        if (datum instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return datum instanceof GenericFixed fixed
                ? fixed.bytes()
                : datum.toString().getBytes(UTF_8);
    }

    /** What appends any value of a column of an Avro file. It is one thread's own. */
    static Consumer<@Nullable Object> appender(ColumnType type, SparkCalendar calendar, FlatVector out) {
        Shape shape = type.shape();
        if (shape == null) {
            Rebase rebase = calendar.rebaseOf(type, false);
            return datum -> append(datum, formatOf(type), rebase, out);
        }
        NestedValues nested = new NestedValues(shape);
        return datum -> {
            if (datum == null) {
                out.appendNull();
            } else {
                nested.append(requireNonNull(treeOf(datum, shape, calendar)), (BytesVector) out);
            }
        };
    }

    static ValueFormat formatOf(ColumnType type) {
        return type.kind() == ColumnType.Kind.DECIMAL
                ? ValueFormat.DECIMAL_BYTES
                : type.isHeldAsBytes() ? ValueFormat.BYTES : ValueFormat.INT64;
    }

    private static @Nullable Object treeOf(@Nullable Object datum, Shape shape, SparkCalendar calendar) {
        if (datum == null) {
            return null;
        }
        if (shape.type() != null) {
            FlatVector value = FlatVector.of(shape.type(), 1);
            append(datum, formatOf(shape.type()), calendar.rebaseOf(shape.type(), false), value);
            return value.get(0);
        }
        List<Shape> parts = shape.parts();
        List<@Nullable Object> items = new ArrayList<>();
        if (datum instanceof IndexedRecord record) {
            parts.forEach(part -> items.add(treeOf(record.get(items.size()), part, calendar)));
        } else if (datum instanceof Map<?, ?> map) {
            map.forEach((key, value) -> items.add(
                    Arrays.asList(treeOf(key, parts.get(0), calendar), treeOf(value, parts.get(1), calendar))));
        } else {
            ((Collection<?>) datum).forEach(element -> items.add(treeOf(element, parts.get(0), calendar)));
        }
        return items;
    }
}
