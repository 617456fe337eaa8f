package dev.pqlab.reader.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Slices;
import dev.pqlab.reader.decode.ValueFormat;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Appends the objects of Avro's generic model to vectors. */
public final class Datums {
    private final Slices[] leaves;

    private Datums(int leafCount) {
        leaves = Stream.generate(Slices::new).limit(leafCount).toArray(Slices[]::new);
    }

    /** Appends a value that is not nested. Integers and bytes mean what the format says. */
    public static void append(@Nullable Object datum, ValueFormat format, FlatVector out) {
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

    /** Appends any value of an Avro file. */
    static void append(@Nullable Object datum, ColumnType type, FlatVector out) {
        Shape shape = type.shape();
        if (shape == null || datum == null) {
            append(datum, formatOf(type), out);
            return;
        }
        Datums shredder = new Datums(shape.leaves().size());
        shredder.shred(datum, shape, 0, 0, 0, 0);
        BytesVector parts = new BytesVector(shredder.leaves.length);
        Slices whole = new Slices();
        for (Slices leaf : shredder.leaves) {
            leaf.moveTo(parts);
            whole.addEntries(parts, parts.size() - 1);
        }
        whole.moveTo((BytesVector) out);
    }

    static ValueFormat formatOf(ColumnType type) {
        return type.kind() == ColumnType.Kind.DECIMAL
                ? ValueFormat.DECIMAL_BYTES
                : type.isHeldAsBytes() ? ValueFormat.BYTES : ValueFormat.INT64;
    }

    /** The depth is the number of collections around the field; the levels are those of its first entry's parent. */
    private void shred(@Nullable Object datum, Shape shape, int leaf, int depth, int repetition, int definition) {
        if (datum == null) {
            addAbsent(shape, leaf, repetition, definition);
            return;
        }
        int defined = definition + (shape.repetition() == Shape.Repetition.OPTIONAL ? 1 : 0);
        if (shape.type() != null) {
            FlatVector value = FlatVector.of(shape.type(), 1);
            append(datum, formatOf(shape.type()), value);
            leaves[leaf].add(repetition, defined, value, 0);
        } else if (datum instanceof IndexedRecord record) {
            shredFields(record::get, shape, leaf, depth, repetition, defined);
        } else {
            Collection<?> items = datum instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) datum;
            if (items.isEmpty()) {
                addAbsent(shape, leaf, repetition, defined);
            }
            int itemRepetition = repetition;
            for (Object item : items) {
                IntFunction<@Nullable Object> fields =
                        index -> datum instanceof Map && item instanceof Map.Entry<?, ?> entry
                                ? index == 0 ? entry.getKey() : entry.getValue()
                                : item;
                shredFields(fields, shape.children().get(0), leaf, depth + 1, itemRepetition, defined + 1);
                itemRepetition = depth + 1;
            }
        }
    }

    private void shredFields(
            IntFunction<@Nullable Object> fields,
            Shape group,
            int firstLeaf,
            int depth,
            int repetition,
            int definition) {
        int leaf = firstLeaf;
        for (int index = 0; index < group.children().size(); index++) {
            shred(fields.apply(index), group.children().get(index), leaf, depth, repetition, definition);
            leaf += group.children().get(index).leaves().size();
        }
    }

    private void addAbsent(Shape shape, int firstLeaf, int repetition, int definition) {
        IntStream.range(0, shape.leaves().size())
                .forEach(index -> leaves[firstLeaf + index].add(repetition, definition));
    }
}
