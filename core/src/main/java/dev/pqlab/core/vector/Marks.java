package dev.pqlab.core.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Marks and lists of rows. Marks are one byte for each row, 0 or 1. */
public final class Marks {
    private static final VarHandle EIGHT = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** Multiplying eight marks by this gathers them in the top byte, one bit each. */
    private static final long GATHER = 0x0102040810204080L;

    /** Multiplying eight marks by this adds them up in the top byte. */
    private static final long SUM = 0x0101010101010101L;

    private Marks() {}

    /** Writes the marked rows in ascending order, and returns how many there are. */
    public static int toRows(byte[] marks, int size, int[] rows) {
        int count = 0;
        int row = 0;
        for (; row + Long.SIZE <= size; row += Long.SIZE) {
            long bits = 0;
            for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
                bits |= (((long) EIGHT.get(marks, row + shift) * GATHER) >>> 56) << shift;
            }
            if (bits == -1) {
                for (int i = 0; i < Long.SIZE; i++) {
                    rows[count + i] = row + i;
                }
                count += Long.SIZE;
                continue;
            }
            for (; bits != 0; bits &= bits - 1) {
                rows[count++] = row + Long.numberOfTrailingZeros(bits);
            }
        }
        for (; row < size; row++) {
            if (marks[row] != 0) {
                rows[count++] = row;
            }
        }
        return count;
    }

    /** How many rows are marked. */
    public static int count(byte[] marks, int size) {
        int count = 0;
        int row = 0;
        for (; row <= size - Long.BYTES; row += Long.BYTES) {
            count += (int) (((long) EIGHT.get(marks, row) * SUM) >>> 56);
        }
        for (; row < size; row++) {
            count += marks[row];
        }
        return count;
    }

    /** Marks a vector's null rows, or clears their marks. */
    public static void setNulls(FlatVector values, boolean marked, byte[] marks) {
        if (values.hasNulls()) {
            byte[] nulls = values.nullMarks();
            int ofNull = marked ? 1 : 0;
            for (int row = 0, size = values.size(); row < size; row++) {
                marks[row] = (byte) (marks[row] ^ ((marks[row] ^ ofNull) & nulls[row]));
            }
        }
    }

    /** The rows from zero up to a number. */
    public static int[] allRows(int size) {
        int[] rows = new int[size];
        for (int row = 0; row < size; row++) {
            rows[row] = row;
        }
        return rows;
    }
}
