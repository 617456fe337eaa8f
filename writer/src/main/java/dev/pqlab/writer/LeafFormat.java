package dev.pqlab.writer;

import static dev.pqlab.core.text.TemporalText.JULIAN_DAY_OF_1970;
import static dev.pqlab.core.text.TemporalText.NANOS_PER_DAY;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** How the values of one leaf become Parquet's physical values. None of the values given is null. */
final class LeafFormat {
    private static final int INT96_BYTES = 12;

    private final Column column;
    private final PrimitiveType type;
    private final PrimitiveTypeName storage;

    LeafFormat(Column column, PrimitiveType type) {
        this.column = column;
        this.type = type;
        storage = type.getPrimitiveTypeName();
    }

    Column column() {
        return column;
    }

    PrimitiveTypeName storage() {
        return storage;
    }

    /** The bytes of each value, or of its length if that varies. A boolean takes less. */
    int width() {
        return switch (storage) {
            case BOOLEAN -> 1;
            case INT32, FLOAT, BINARY -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> INT96_BYTES;
            case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
        };
    }

    /** About what some values take in the plain encoding. */
    long plainBytes(FlatVector values, int from, int to) {
        return storage == PrimitiveTypeName.BINARY && values instanceof BytesVector texts
                ? texts.offset(to) - texts.offset(from)
                : (long) (to - from) * width();
    }

    void putPlain(FlatVector values, int from, int to, PageBuffer page) {
        ByteBuffer out = page.reserve(plainBytes(values, from, to));
        switch (storage) {
            case BOOLEAN ->
                page.putBits(
                        IntStream.range(from, to)
                                .map(row -> (int) integer(values, row))
                                .toArray(),
                        0,
                        to - from,
                        1,
                        (to - from + 7) / Byte.SIZE);
            case INT32 -> {
                for (int row = from; row < to; row++) {
                    out.putInt((int) integer(values, row));
                }
            }
            case INT64 -> {
                LongVector longs = (LongVector) values;
                if (longs.hasWide()) {
                    IntStream.range(from, to).forEach(row -> out.putLong(integer(values, row)));
                } else {
                    out.asLongBuffer().put(longs.values(), from, to - from);
                    out.position(out.position() + (to - from) * Long.BYTES);
                }
            }
            case FLOAT -> {
                double[] reals = ((DoubleVector) values).values();
                for (int row = from; row < to; row++) {
                    out.putFloat((float) reals[row]);
                }
            }
            case DOUBLE ->
                out.position(out.position()
                        + out.asDoubleBuffer()
                                        .put(((DoubleVector) values).values(), from, to - from)
                                        .position()
                                * Double.BYTES);
            case INT96 -> {
                for (int row = from; row < to; row++) {
                    putInt96((LongVector) values, row, out);
                }
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY -> putBytes(values, from, to, page);
        }
    }

    private void putBytes(FlatVector values, int from, int to, PageBuffer page) {
        if (storage == PrimitiveTypeName.BINARY && values instanceof BytesVector texts) {
            int length = texts.offset(to) - texts.offset(from);
            page.reserve(length).put(texts.data(), texts.offset(from), length);
            return;
        }
        if (storage == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY && values instanceof LongVector numbers) {
            int width = width();
            int start = page.size();
            for (int row = from; row < to; row++) {
                Storable.putFixed(column, numbers, row, page.array(), start + (row - from) * width, width);
            }
            page.reserve(0).position(start + (to - from) * width);
            return;
        }
        for (int row = from; row < to; row++) {
            Binary value = binary(values, row);
            ByteBuffer out = page.reserve(Integer.BYTES + (long) value.length());
            (storage == PrimitiveTypeName.BINARY ? out.putInt(value.length()) : out).put(value.toByteBuffer());
        }
    }

    long integer(FlatVector values, int row) {
        return Storable.asLong(column, (LongVector) values, row);
    }

    static double real(FlatVector values, int row) {
        return ((DoubleVector) values).values()[row];
    }

    Binary binary(FlatVector values, int row) {
        if (values instanceof BytesVector bytes) {
            return Binary.fromReusedByteArray(bytes.data(), bytes.start(row), bytes.length(row));
        }
        if (values instanceof DoubleVector) {
            return Binary.fromConstantByteArray(ByteBuffer.allocate(Short.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putShort(halfFloat(real(values, row)))
                    .array());
        }
        if (storage == PrimitiveTypeName.INT96) {
            return Binary.fromConstantByteArray(putInt96(
                            (LongVector) values,
                            row,
                            ByteBuffer.allocate(INT96_BYTES).order(ByteOrder.LITTLE_ENDIAN))
                    .array());
        }
        return Binary.fromConstantByteArray(
                storage == PrimitiveTypeName.BINARY
                        ? ((LongVector) values).big(row).toByteArray()
                        : Storable.asFixed(column, (LongVector) values, row, width()));
    }

    private static ByteBuffer putInt96(LongVector nanos, int row, ByteBuffer out) {
        long day = nanos.floorDiv(row, NANOS_PER_DAY);
        // The rest is small, so the low 64 bits of both sides give it.
        return out.putLong(nanos.values()[row] - day * NANOS_PER_DAY).putInt((int) day + JULIAN_DAY_OF_1970);
    }

    /** The number came from 16 bits, so nothing needs rounding. */
    private static short halfFloat(double number) {
        double size = Math.abs(number);
        int exponent = Math.max(-14, Math.getExponent(size));
        int bits = Double.isFinite(size)
                ? ((exponent + 14) << 10) + (int) Math.scalb(size, 10 - exponent)
                : Double.isNaN(size) ? 0x7E00 : 0x7C00;
        return (short) (Double.doubleToRawLongBits(number) < 0 ? bits | 0x8000 : bits);
    }

    /** Whether Parquet defines an order for the values. */
    boolean isOrdered() {
        return storage != PrimitiveTypeName.INT96
                && !isGeospatial()
                && !(column.annotation() instanceof LogicalTypeAnnotation.IntervalLogicalTypeAnnotation);
    }

    boolean isGeometry() {
        return column.annotation() instanceof LogicalTypeAnnotation.GeometryLogicalTypeAnnotation;
    }

    boolean isGeospatial() {
        return isGeometry() || column.annotation() instanceof LogicalTypeAnnotation.GeographyLogicalTypeAnnotation;
    }

    Statistics<?> newStatistics() {
        return Statistics.createStats(type);
    }

    void update(Statistics<?> statistics, FlatVector values, int row) {
        switch (storage) {
            case BOOLEAN -> statistics.updateStats(integer(values, row) != 0);
            case INT32 -> statistics.updateStats((int) integer(values, row));
            case INT64 -> statistics.updateStats(integer(values, row));
            case FLOAT -> statistics.updateStats((float) real(values, row));
            case DOUBLE -> statistics.updateStats(real(values, row));
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> statistics.updateStats(binary(values, row));
        }
    }
}
