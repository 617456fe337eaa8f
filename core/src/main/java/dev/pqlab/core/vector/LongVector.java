package dev.pqlab.core.vector;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.Value;
import it.unimi.dsi.fastutil.HashCommon;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Exact values of any size. Nearly all fit a long. One that does not is wide: it is its slot plus a carry of so many times 2^64.
 * So a loop may use {@link #values} alone only when {@link #hasWide} is false.
 */
public final class LongVector extends FlatVector {
    private static final VarHandle BIG_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** A carry of this size only gives the sign of a value that is kept whole. No decimal of 38 digits is so large. */
    private static final long HUGE = Long.MAX_VALUE;

    private long[] values;

    /** This and the next may be shorter than the vector. */
    private long @Nullable [] carries;

    private @Nullable BigInteger @Nullable [] huge;

    public LongVector(int capacity) {
        values = new long[capacity];
    }

    /** The live slots; growth replaces the array. */
    public long[] values() {
        return values;
    }

    /** Adds rows whose slots the caller then fills, and returns the first one. */
    public int extend(int count) {
        if (count > values.length - size) {
            values = Arrays.copyOf(values, grown(values.length, (long) size + count));
        }
        size += count;
        return size - count;
    }

    public void append(long value) {
        int row = extend(1);
        values[row] = value;
    }

    public void append(BigInteger value) {
        long low = value.longValue();
        append(low);
        if (value.bitLength() >= Long.SIZE) {
            BigInteger carry = value.subtract(BigInteger.valueOf(low)).shiftRight(Long.SIZE);
            boolean fits = carry.bitLength() < Long.SIZE && !isHuge(carry.longValue());
            setCarry(size - 1, fits ? carry.longValue() : value.signum() * HUGE, fits ? null : value);
        }
    }

    /** Appends a number in two's complement, high byte first. */
    public void appendBytes(byte[] data, int from, int length) {
        long high = length == 0 ? 0 : data[from] >> 7;
        long low = high;
        if (length == 2 * Long.BYTES) {
            high = (long) BIG_ENDIAN.get(data, from);
            low = (long) BIG_ENDIAN.get(data, from + Long.BYTES);
        } else {
            for (int at = from; at < from + length; at++) {
                high = high << Byte.SIZE | low >>> (Long.SIZE - Byte.SIZE);
                low = low << Byte.SIZE | Byte.toUnsignedInt(data[at]);
            }
        }
        if (length > 2 * Long.BYTES || isHuge(high) || isHuge(high - (low >> 63))) {
            append(new BigInteger(data, from, length));
        } else {
            append(low);
            setCarry(size - 1, high - (low >> 63), null);
        }
    }

    /** The fewest bytes that hold a row in two's complement. */
    public int byteLength(int row) {
        if (isHuge(carry(row))) {
            return big(row).bitLength() / Byte.SIZE + 1;
        }
        long top = isWide(row) ? high(row) : values[row];
        return (isWide(row) ? Long.BYTES : 0)
                + (Long.SIZE - Long.numberOfLeadingZeros(top ^ (top >> 63))) / Byte.SIZE
                + 1;
    }

    /** Writes a row in two's complement, high byte first, in at least its {@link #byteLength}. */
    public void putBytes(int row, byte[] into, int from, int length) {
        long high = high(row);
        long low = values[row];
        if (isHuge(carry(row))) {
            byte[] digits = big(row).toByteArray();
            Arrays.fill(into, from, from + length, (byte) (digits[0] >> 7));
            System.arraycopy(digits, 0, into, from + length - digits.length, digits.length);
        } else if (length == 2 * Long.BYTES) {
            BIG_ENDIAN.set(into, from, high);
            BIG_ENDIAN.set(into, from + Long.BYTES, low);
        } else {
            for (int at = from + length - 1; at >= from; at--) {
                into[at] = (byte) low;
                low = low >>> Byte.SIZE | high << (Long.SIZE - Byte.SIZE);
                high >>= Byte.SIZE;
            }
        }
    }

    /** The upper half of a row's 128 bits. */
    private long high(int row) {
        return carry(row) + (values[row] >> 63);
    }

    public boolean hasWide() {
        return carries != null;
    }

    /** Whether {@link #values} says all there is to know: no row is null or wide. */
    public boolean isPlain() {
        return !hasWide() && !hasNulls();
    }

    public boolean isWide(int row) {
        return carry(row) != 0;
    }

    private long carry(int row) {
        return carries != null && row < carries.length ? carries[row] : 0;
    }

    private static boolean isHuge(long carry) {
        return carry == HUGE || carry <= -HUGE;
    }

    public BigInteger big(int row) {
        if (!isWide(row)) {
            return BigInteger.valueOf(values[row]);
        }
        if (isHuge(carry(row))) {
            return requireNonNull(requireNonNull(huge)[row]);
        }
        byte[] digits = new byte[2 * Long.BYTES];
        putBytes(row, digits, 0, digits.length);
        return new BigInteger(digits);
    }

    /** The sum of all the rows. */
    public BigInteger sum() {
        BigInteger total = BigInteger.ZERO;
        // Sums of 32 bits each cannot overflow.
        long[] parts = new long[4];
        for (int row = 0; row < size; row++) {
            long carry = carry(row);
            if (isHuge(carry)) {
                total = total.add(big(row));
                continue;
            }
            parts[0] += values[row] & 0xFFFF_FFFFL;
            parts[1] += values[row] >> Integer.SIZE;
            parts[2] += carry & 0xFFFF_FFFFL;
            parts[3] += carry >> Integer.SIZE;
        }
        for (int part = 0; part < parts.length; part++) {
            total = total.add(BigInteger.valueOf(parts[part]).shiftLeft(part * Integer.SIZE));
        }
        return total;
    }

    /** A row's value divided and rounded down. The result must fit a long. */
    public long floorDiv(int row, long divisor) {
        if (!isWide(row)) {
            return Math.floorDiv(values[row], divisor);
        }
        BigInteger whole = big(row);
        BigInteger by = BigInteger.valueOf(divisor);
        return whole.subtract(whole.mod(by)).divide(by).longValue();
    }

    /** Makes rows null wherever another vector of the same size is null. */
    public void copyNulls(FlatVector source) {
        if (!source.hasNulls()) {
            return;
        }
        byte[] marks = source.nullMarks();
        for (int row = 0; row < size; row++) {
            values[row] &= marks[row] - 1;
        }
        for (int row = 0; carries != null && row < Math.min(size, carries.length); row++) {
            carries[row] &= marks[row] - 1;
        }
        markLike(source);
    }

    private void copyCarry(int row, LongVector source, int sourceRow) {
        long carry = source.carry(sourceRow);
        setCarry(row, carry, isHuge(carry) ? source.big(sourceRow) : null);
    }

    private void setCarry(int row, long carry, @Nullable BigInteger whole) {
        if (carries == null || row >= carries.length) {
            if (carry == 0) {
                return;
            }
            carries = carries == null ? new long[values.length] : Arrays.copyOf(carries, values.length);
        }
        carries[row] = carry;
        if (whole != null) {
            huge = huge == null
                    ? new BigInteger[values.length]
                    : row < huge.length ? huge : Arrays.copyOf(huge, values.length);
            huge[row] = whole;
        }
    }

    @Override
    public void clear() {
        super.clear();
        carries = null;
        huge = null;
    }

    @Override
    public LongVector empty(int capacity) {
        return new LongVector(capacity);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        LongVector those = (LongVector) other;
        if (carry(row) != those.carry(otherRow)) {
            return Long.compare(carry(row), those.carry(otherRow));
        }
        return isHuge(carry(row))
                ? big(row).compareTo(those.big(otherRow))
                : Long.compare(values[row], those.values[otherRow]);
    }

    @Override
    public long @Nullable [] ranks() {
        return hasWide() ? null : values;
    }

    @Override
    public int extreme(int from, int to, boolean greatest) {
        if (hasWide()) {
            return super.extreme(from, to, greatest);
        }
        long flip = greatest ? 0 : -1;
        int best = from;
        long record = values[from] ^ flip;
        for (int row = from + 1; row < to; row++) {
            if ((values[row] ^ flip) > record) {
                record = values[row] ^ flip;
                best = row;
            }
        }
        return best;
    }

    @Override
    long hash(int row) {
        return values[row] ^ HashCommon.mix(isHuge(carry(row)) ? big(row).hashCode() : carry(row));
    }

    @Override
    public long usedBytes() {
        return (long) size * (hasWide() ? 2 : 1) * Long.BYTES;
    }

    @Override
    Value valueAt(int row) {
        return new Value.Exact(big(row));
    }

    @Override
    void appendValue(Value value) {
        append(((Value.Exact) value).units());
    }

    @Override
    void appendZero() {
        append(0);
    }

    @Override
    void appendValues(FlatVector source, int from, int count) {
        LongVector those = (LongVector) source;
        int start = extend(count);
        System.arraycopy(those.values, from, values, start, count);
        for (int i = 0; those.hasWide() && i < count; i++) {
            copyCarry(start + i, those, from + i);
        }
    }

    @Override
    void overwriteValues(int from, FlatVector source) {
        LongVector those = (LongVector) source;
        System.arraycopy(those.values, 0, values, from, those.size);
        for (int row = 0; hasWide() && row < those.size; row++) {
            copyCarry(from + row, those, row);
        }
    }

    @Override
    public void gatherValues(FlatVector source, int[] rows, int count) {
        LongVector those = (LongVector) source;
        int start = extend(count);
        long[] from = those.values;
        long[] to = values;
        for (int i = 0; i < count; i++) {
            to[start + i] = from[rows[i]];
        }
        for (int i = 0; those.hasWide() && i < count; i++) {
            copyCarry(start + i, those, rows[i]);
        }
    }
}
