package dev.pqlab.core.text;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A column's values as ordinary Java objects, and back. Neither way rounds or cuts a value. */
public final class JavaValues {
    private static final int NANO_DIGITS = 9;

    private JavaValues() {}

    /** The class of a type's values. A struct, list or map is its JSON text. */
    public static Class<?> classOf(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.class;
            case INTEGER -> signedBits(type) > Long.SIZE ? BigInteger.class : Long.class;
            case DECIMAL -> BigDecimal.class;
            case FLOAT -> type.width() == Double.SIZE ? Double.class : Float.class;
            case TEXT, NESTED -> String.class;
            case BINARY -> byte[].class;
            case UUID -> UUID.class;
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            case TIMESTAMP -> type.utc() ? Instant.class : LocalDateTime.class;
        };
    }

    private static int signedBits(ColumnType integer) {
        return integer.width() + (integer.unsigned() ? 1 : 0);
    }

    /**
     * Hands over each row as a list that may be kept, of nulls and objects of the columns' {@link #classOf classes}.
     */
    public static void forEachRow(Schema schema, Batch batch, Consumer<List<@Nullable Object>> rows) {
        Batch flat = batch.flat();
        for (int row = 0; row < flat.size(); row++) {
            @Nullable Object[] objects = new Object[schema.size()];
            for (int index = 0; index < objects.length; index++) {
                objects[index] =
                        objectOf(schema.column(index), flat.column(index).flat(), row);
            }
            rows.accept(Arrays.asList(objects));
        }
    }

    private static @Nullable Object objectOf(Column column, FlatVector values, int row) {
        if (values.isNull(row)) {
            return null;
        }
        ColumnType type = column.type();
        if (values instanceof DoubleVector floats) {
            double number = floats.values()[row];
            return classOf(type) == Double.class ? (Object) number : (Object) (float) number;
        }
        if (values instanceof LongVector units) {
            try {
                return ofUnits(type, units, row);
            } catch (DateTimeException | ArithmeticException e) {
                throw new UnsupportedDataException(
                        "column " + column.name(),
                        "a " + classOf(type).getSimpleName() + " cannot hold " + ValueText.of(type, values, row)
                                + "; cast it to text",
                        e);
            }
        }
        return switch (type.kind()) {
            case BINARY -> ((BytesVector) values).bytes(row);
            case UUID -> UUID.fromString(ValueText.of(type, values, row));
            default -> ValueText.of(type, values, row);
        };
    }

    private static Object ofUnits(ColumnType type, LongVector values, int row) {
        if (classOf(type) == Long.class && !values.isWide(row)) {
            return values.values()[row];
        }
        BigInteger units = values.big(row);
        return switch (type.kind()) {
            case BOOLEAN -> units.signum() != 0;
            case INTEGER -> classOf(type) == Long.class ? (Object) units.longValueExact() : units;
            case DECIMAL -> new BigDecimal(units, type.scale());
            case DATE -> LocalDate.ofEpochDay(units.longValueExact());
            default -> moment(type, new BigDecimal(units, type.scale()));
        };
    }

    private static Object moment(ColumnType type, BigDecimal seconds) {
        if (type.kind() == ColumnType.Kind.TIME) {
            return LocalTime.ofNanoOfDay(seconds.movePointRight(NANO_DIGITS).longValueExact());
        }
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        Instant instant = Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(NANO_DIGITS).longValueExact());
        return type.utc() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    /**
     * The value of an object of the type's class; null if the type cannot hold just that. Integers and decimals also
     * take any other class of exact number, and DOUBLE the classes that it always holds.
     */
    public static @Nullable Value valueOf(ColumnType type, Object object) {
        if (type.isExactNumber()) {
            BigDecimal number = exactNumber(object);
            return number == null ? null : unitsOf(type, number);
        }
        if (type.equals(ColumnType.DOUBLE) && (object instanceof Float || object instanceof Integer)) {
            return new Value.Real(((Number) object).doubleValue());
        }
        if (!classOf(type).isInstance(object)) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> Value.of((Boolean) object ? 1 : 0);
            case FLOAT -> new Value.Real(((Number) object).doubleValue());
            case TEXT -> {
                // Half a surrogate pair would become a question mark.
                Value.Bytes bytes = Value.of((String) object);
                yield bytes.text().equals(object) ? bytes : null;
            }
            case BINARY -> new Value.Bytes((byte[]) object);
            case UUID ->
                new Value.Bytes(ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(((UUID) object).getMostSignificantBits())
                        .putLong(((UUID) object).getLeastSignificantBits())
                        .array());
            case DATE -> unitsOf(type, BigDecimal.valueOf(((LocalDate) object).toEpochDay()));
            case TIME -> unitsOf(type, BigDecimal.valueOf(((LocalTime) object).toNanoOfDay(), NANO_DIGITS));
            case TIMESTAMP -> {
                Instant instant =
                        object instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) object;
                yield unitsOf(
                        type,
                        BigDecimal.valueOf(instant.getNano(), NANO_DIGITS)
                                .add(BigDecimal.valueOf(instant.getEpochSecond())));
            }
            case INTEGER, DECIMAL, NESTED -> null;
        };
    }

    private static @Nullable BigDecimal exactNumber(Object object) {
        if (object instanceof Long || object instanceof Integer || object instanceof Short || object instanceof Byte) {
            return BigDecimal.valueOf(((Number) object).longValue());
        }
        return object instanceof BigInteger whole
                ? new BigDecimal(whole)
                : object instanceof BigDecimal decimal ? decimal : null;
    }

    private static @Nullable Value unitsOf(ColumnType type, BigDecimal number) {
        if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
            return null;
        }
        BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        BigInteger units = scaled.unscaledValue();
        boolean fits = switch (type.kind()) {
            case INTEGER -> units.bitLength() < signedBits(type) && !(type.unsigned() && units.signum() < 0);
            case DECIMAL -> scaled.precision() <= type.width();
            case DATE -> units.bitLength() < Integer.SIZE;
            default -> units.bitLength() < Long.SIZE;
        };
        return fits ? new Value.Exact(units) : null;
    }
}
