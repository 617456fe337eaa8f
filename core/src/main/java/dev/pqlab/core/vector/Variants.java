package dev.pqlab.core.vector;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.parquet.variant.ImmutableMetadata;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** Puts a VARIANT together from the typed columns into which a writer has shredded it. */
public final class Variants {
    /** A VARIANT that is not shredded has just these parts. */
    public static final List<Column> PARTS =
            List.of(new Column("metadata", ColumnType.BINARY, false), new Column("value", ColumnType.BINARY, false));

    private static final String TYPED = "typed_value";
    private static final int MICROSECOND_DIGITS = 6;

    private Variants() {}

    /** Gives what a function makes of the value. The library finds damage only as it reads. */
    public static <T> T map(Shape shape, Object tree, Function<Variant, T> function) {
        try {
            ByteBuffer metadata = requireNonNull(bytes(shape, tree, "metadata"));
            VariantBuilder builder = new VariantBuilder(new ImmutableMetadata(metadata));
            append(shape, tree, builder);
            return function.apply(new Variant(builder.encodedValue(), metadata));
        } catch (UncheckedIOException outputFailed) {
            throw outputFailed;
        } catch (RuntimeException e) {
            throw new DamagedDataException(
                    "column " + shape.name(), "a VARIANT value is not valid (" + e.getMessage() + ")", e);
        }
    }

    /** The same value as a tree of {@link #PARTS}. */
    public static Object unshredded(Shape shape, Object tree) {
        return map(shape, tree, whole -> List.of(valueOf(whole.getMetadataBuffer()), valueOf(whole.getValueBuffer())));
    }

    public static Value valueOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return new Value.Bytes(bytes);
    }

    private static int placeOf(Shape group, String name) {
        return group.children().stream().map(Shape::name).toList().indexOf(name);
    }

    private static @Nullable Object field(Shape group, @Nullable Object tree, String name) {
        int place = placeOf(group, name);
        return place < 0 || tree == null ? null : NestedValues.items(tree).get(place);
    }

    private static @Nullable ByteBuffer bytes(Shape group, @Nullable Object tree, String name) {
        return field(group, tree, name) instanceof Value.Bytes bytes ? ByteBuffer.wrap(bytes.bytes()) : null;
    }

    private static void append(Shape group, @Nullable Object tree, VariantBuilder out) {
        ByteBuffer untyped = bytes(group, tree, "value");
        Object typed = field(group, tree, TYPED);
        if (typed == null) {
            if (untyped == null) {
                out.appendNull();
            } else {
                out.appendEncodedValue(untyped);
            }
            return;
        }
        Shape shape = group.children().get(placeOf(group, TYPED));
        if (typed instanceof Value value) {
            appendScalar(requireNonNull(shape.type()), value, out);
        } else if (shape.meaning() == Shape.Role.LIST) {
            VariantArrayBuilder array = out.startArray();
            NestedValues.items(typed).forEach(element -> append(shape.parts().get(0), element, array));
            out.endArray();
        } else {
            appendObject(shape, NestedValues.items(typed), untyped, out);
        }
    }

    private static void appendObject(Shape shape, List<?> fields, @Nullable ByteBuffer others, VariantBuilder out) {
        VariantObjectBuilder object = others == null
                ? out.startObject()
                : out.startOrContinuePartialObject(
                        others, shape.children().stream().map(Shape::name).collect(Collectors.toSet()));
        for (int index = 0; index < fields.size(); index++) {
            Object field = fields.get(index);
            if (field != null && NestedValues.items(field).stream().anyMatch(Objects::nonNull)) {
                object.appendKey(shape.children().get(index).name());
                append(shape.children().get(index), field, object);
            }
        }
        out.endObject();
    }

    private static void appendScalar(ColumnType type, Value value, VariantBuilder out) {
        if (value instanceof Value.Exact exact) {
            appendExact(type, exact.units(), out);
        } else if (value instanceof Value.Real real) {
            if (type.equals(ColumnType.DOUBLE)) {
                out.appendDouble(real.number());
            } else {
                out.appendFloat((float) real.number());
            }
        } else if (value instanceof Value.Bytes bytes) {
            switch (type.kind()) {
                case TEXT -> out.appendString(bytes.text());
                case UUID -> {
                    ByteBuffer bits = ByteBuffer.wrap(bytes.bytes());
                    out.appendUUID(new UUID(bits.getLong(), bits.getLong()));
                }
                default -> out.appendBinary(ByteBuffer.wrap(bytes.bytes()));
            }
        }
    }

    private static void appendExact(ColumnType type, BigInteger units, VariantBuilder out) {
        long number = units.longValue();
        switch (type.kind()) {
            case BOOLEAN -> out.appendBoolean(number != 0);
            case DECIMAL -> out.appendDecimal(new BigDecimal(units, type.scale()));
            case DATE -> out.appendDate((int) number);
            case TIME -> out.appendTime(number);
            case TIMESTAMP -> {
                LongConsumer zoned =
                        type.scale() == MICROSECOND_DIGITS ? out::appendTimestampTz : out::appendTimestampNanosTz;
                LongConsumer local =
                        type.scale() == MICROSECOND_DIGITS ? out::appendTimestampNtz : out::appendTimestampNanosNtz;
                (type.utc() ? zoned : local).accept(number);
            }
            default -> {
                switch (type.width()) {
                    case Byte.SIZE -> out.appendByte((byte) number);
                    case Short.SIZE -> out.appendShort((short) number);
                    case Integer.SIZE -> out.appendInt((int) number);
                    default -> out.appendLong(number);
                }
            }
        }
    }
}
