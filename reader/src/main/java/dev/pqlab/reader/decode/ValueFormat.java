package dev.pqlab.reader.decode;

import static dev.pqlab.core.text.TemporalText.JULIAN_DAY_OF_1970;
import static dev.pqlab.core.text.TemporalText.NANOS_PER_DAY;

import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import java.math.BigInteger;

/** How one stored value becomes a value of a vector. Pages, dictionaries and statistics all go through this. */
public enum ValueFormat {
    BOOLEAN,
    INT32,
    UINT32,
    INT64,
    UINT64,
    /** Nanoseconds of the day, then the Julian day. */
    INT96,
    FLOAT16,
    FLOAT,
    DOUBLE,
    BYTES,
    /** A two's complement number, high byte first. */
    DECIMAL_BYTES;

    /** Nanoseconds this many days from 1970 still fit a long. */
    private static final long DAYS_IN_LONG_NANOS = 100_000;

    /** Appends a value in its plain encoding, without a length in front. Loads stay within it unless it is padded. */
    public void append(byte[] data, int offset, int length, FlatVector out) {
        switch (this) {
            case BOOLEAN -> ((LongVector) out).append(data[offset] & 1);
            case INT32, UINT32 -> appendInteger(LittleEndian.intAt(data, offset), (LongVector) out);
            case INT64, UINT64 -> appendInteger(LittleEndian.longAt(data, offset), (LongVector) out);
            case INT96 ->
                appendInt96(
                        LittleEndian.longAt(data, offset), LittleEndian.intAt(data, offset + Long.BYTES), (LongVector)
                                out);
            case FLOAT16 ->
                ((DoubleVector) out)
                        .append(halfFloat(Byte.toUnsignedInt(data[offset]) | data[offset + 1] << Byte.SIZE));
            case FLOAT -> ((DoubleVector) out).append(Float.intBitsToFloat(LittleEndian.intAt(data, offset)));
            case DOUBLE -> ((DoubleVector) out).append(Double.longBitsToDouble(LittleEndian.longAt(data, offset)));
            case BYTES -> ((BytesVector) out).append(data, offset, length);
            case DECIMAL_BYTES -> ((LongVector) out).appendBytes(data, offset, length);
        }
    }

    /** Appends the bits of a 32-bit or 64-bit integer. */
    public void appendInteger(long bits, LongVector out) {
        if (this == UINT64 && bits < 0) {
            out.append(BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1));
        } else {
            out.append(this == INT32 ? (int) bits : this == UINT32 ? bits & 0xFFFF_FFFFL : bits);
        }
    }

    private static void appendInt96(long nanos, int julianDay, LongVector out) {
        long days = (long) julianDay - JULIAN_DAY_OF_1970;
        if (Math.abs(days) < DAYS_IN_LONG_NANOS && nanos >= 0 && nanos < NANOS_PER_DAY) {
            out.append(days * NANOS_PER_DAY + nanos);
            return;
        }
        // Spark's conversion wraps around in microseconds for its farthest years, so the way back must wrap too.
        long micros = days * (NANOS_PER_DAY / 1000) + Math.floorDiv(nanos, 1000);
        out.append(BigInteger.valueOf(micros)
                .multiply(BigInteger.valueOf(1000))
                .add(BigInteger.valueOf(Math.floorMod(nanos, 1000))));
    }

    private static double halfFloat(int bits) {
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        double size = exponent == 0x1F
                ? fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN
                : Math.scalb((double) (exponent == 0 ? fraction : fraction | 0x400), Math.max(1, exponent) - 25);
        return bits < 0 ? -size : size;
    }
}
