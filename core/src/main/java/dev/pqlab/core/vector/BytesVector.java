package dev.pqlab.core.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.schema.Value;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Text or binary values in one array, each after its length as four little-endian bytes. That is Parquet's plain
 * encoding, so a page's values move in and out with one copy.
 */
public final class BytesVector extends FlatVector {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private static final int SPARE_BYTES = 2 * Long.BYTES;

    /** Always has spare bytes after the last value, so that short values move as whole longs. */
    private byte[] data;

    private int[] offsets;

    public BytesVector(int capacity) {
        data = new byte[2 * SPARE_BYTES];
        offsets = new int[capacity + 1];
    }

    /** The live bytes; growth replaces the array. */
    public byte[] data() {
        return data;
    }

    /** Where a row's length is. The row after the last is allowed. */
    public int offset(int row) {
        return offsets[row];
    }

    public int start(int row) {
        return offsets[row] + Integer.BYTES;
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return end(row) - start(row);
    }

    public String text(int row) {
        return new String(data, start(row), length(row), UTF_8);
    }

    public byte[] bytes(int row) {
        return Arrays.copyOfRange(data, start(row), end(row));
    }

    public void append(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        append(bytes, 0, bytes.length);
    }

    public void append(byte[] source, int from, int length) {
        reserve(1, (long) Integer.BYTES + length);
        INTS.set(data, offsets[size], length);
        int end = start(size);
        if (length <= Long.BYTES && from <= source.length - Long.BYTES) {
            LONGS.set(data, end, (long) LONGS.get(source, from));
        } else {
            System.arraycopy(source, from, data, end, length);
        }
        offsets[++size] = end + length;
    }

    /** Appends values that lie anywhere in one array, which must go on for 16 bytes beyond each start. */
    public void appendAll(byte[] source, int[] starts, int[] lengths, int count) {
        long total = (long) count * Integer.BYTES;
        for (int i = 0; i < count; i++) {
            total += lengths[i];
        }
        reserve(count, total);
        byte[] target = data;
        int[] ends = offsets;
        int end = ends[size];
        for (int i = 0; i < count; i++) {
            INTS.set(target, end, lengths[i]);
            end += Integer.BYTES;
            if (lengths[i] <= SPARE_BYTES) {
                LONGS.set(target, end, (long) LONGS.get(source, starts[i]));
                LONGS.set(target, end + Long.BYTES, (long) LONGS.get(source, starts[i] + Long.BYTES));
            } else {
                System.arraycopy(source, starts[i], target, end, lengths[i]);
            }
            end += lengths[i];
            ends[size + 1 + i] = end;
        }
        size += count;
    }

    /**
     * Appends values in the plain encoding, and returns where they end; or appends none and returns -1, if they run
     * past the limit. The array must go on for four bytes beyond that.
     */
    public int appendPlain(byte[] source, int from, int limit, int count) {
        reserve(count, 0);
        int[] ends = offsets;
        int first = size + 1;
        int shift = ends[size] - from;
        int at = from;
        for (int i = 0; i < count; i++) {
            int length = (int) INTS.get(source, at);
            if (length < 0 || length > limit - Integer.BYTES - at) {
                return -1;
            }
            at += Integer.BYTES + length;
            ends[first + i] = at + shift;
        }
        reserve(0, at - from);
        System.arraycopy(source, from, data, ends[size], at - from);
        size += count;
        return at;
    }

    /** A row's first eight bytes, padded with zeros, as an unsigned number. It never falls as values rise. */
    public long prefix(int row) {
        long first = Long.reverseBytes((long) LONGS.get(data, start(row)));
        int half = Math.min(length(row), Long.BYTES) * (Byte.SIZE / 2);
        return first & ~(-1L >>> half >>> half);
    }

    /** Makes room for more rows, and for bytes that include their lengths. */
    public void reserve(int rows, long bytes) {
        if (rows >= offsets.length - size || bytes > data.length - SPARE_BYTES - offsets[size]) {
            grow(rows, bytes);
        }
    }

    private void grow(int rows, long bytes) {
        if (rows >= offsets.length - size) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 1L + rows));
        }
        if (bytes > data.length - SPARE_BYTES - offsets[size]) {
            data = Arrays.copyOf(data, grown(data.length, offsets[size] + bytes + SPARE_BYTES));
        }
    }

    @Override
    public BytesVector empty(int capacity) {
        return new BytesVector(capacity);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        BytesVector those = (BytesVector) other;
        int order = Long.compareUnsigned(prefix(row), those.prefix(otherRow));
        if (order != 0 || Math.min(length(row), those.length(otherRow)) <= Long.BYTES) {
            return order != 0 ? order : Integer.compare(length(row), those.length(otherRow));
        }
        return compare(row, those.data, those.start(otherRow), those.end(otherRow));
    }

    /** Whether two rows hold the same bytes. */
    boolean isSame(int row, BytesVector other, int otherRow) {
        int length = length(row);
        if (length != other.length(otherRow) || length > 2 * Long.BYTES) {
            return Arrays.equals(data, start(row), end(row), other.data, other.start(otherRow), other.end(otherRow));
        }
        int last = Math.max(0, length - Long.BYTES);
        return prefix(row) == other.prefix(otherRow)
                && (last == 0
                        || (long) LONGS.get(data, start(row) + last)
                                == (long) LONGS.get(other.data, other.start(otherRow) + last));
    }

    public int compare(int row, byte[] other, int from, int to) {
        return Arrays.compareUnsigned(data, start(row), end(row), other, from, to);
    }

    @Override
    public int extreme(int from, int to, boolean greatest) {
        long flip = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
        int best = from;
        long record = prefix(from) ^ flip;
        for (int row = from + 1; row < to; row++) {
            if ((prefix(row) ^ flip) >= record && Integer.signum(compare(row, this, best)) == (greatest ? 1 : -1)) {
                record = prefix(row) ^ flip;
                best = row;
            }
        }
        return best;
    }

    @Override
    long hash(int row) {
        int at = start(row);
        int left = length(row);
        long hash = left;
        for (; left >= Long.BYTES; at += Long.BYTES, left -= Long.BYTES) {
            hash = Long.rotateLeft((hash ^ (long) LONGS.get(data, at)) * ODD_MULTIPLIER, 29);
        }
        return hash * ODD_MULTIPLIER + ((long) LONGS.get(data, at) & ((1L << (left * Byte.SIZE)) - 1));
    }

    @Override
    public long usedBytes() {
        return offsets[size] + (long) size * Integer.BYTES;
    }

    @Override
    Value valueAt(int row) {
        return new Value.Bytes(bytes(row));
    }

    @Override
    void appendValue(Value value) {
        byte[] bytes = ((Value.Bytes) value).bytes();
        append(bytes, 0, bytes.length);
    }

    @Override
    void appendZero() {
        append(data, 0, 0);
    }

    @Override
    void appendValues(FlatVector source, int from, int count) {
        BytesVector those = (BytesVector) source;
        int first = those.offsets[from];
        int bytes = those.offsets[from + count] - first;
        reserve(count, bytes);
        System.arraycopy(those.data, first, data, offsets[size], bytes);
        int shift = offsets[size] - first;
        for (int i = 1; i <= count; i++) {
            offsets[size + i] = those.offsets[from + i] + shift;
        }
        size += count;
    }

    @Override
    void overwriteValues(int from, FlatVector source) {
        BytesVector those = (BytesVector) source;
        System.arraycopy(those.data, 0, data, offsets[from], those.offsets[those.size]);
        for (int row = 1; row < those.size; row++) {
            offsets[from + row] = offsets[from] + those.offsets[row];
        }
    }

    @Override
    public void gatherValues(FlatVector source, int[] rows, int count) {
        BytesVector those = (BytesVector) source;
        int[] starts = new int[count];
        int[] lengths = new int[count];
        for (int i = 0; i < count; i++) {
            starts[i] = those.start(rows[i]);
            lengths[i] = those.length(rows[i]);
        }
        appendAll(those.data, starts, lengths, count);
    }
}
