package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/**
 * Totals a batch's rows for a few groups, each in four parts that neighbouring rows take in turn. With one total for a
 * group, each of its rows would wait for the store of the one before.
 */
final class Lanes {
    private static final int LANES = 4;
    private static final int FEWEST_ROWS_PER_GROUP = 64;

    /** The sum of a batch of longs that are within this of zero cannot overflow. */
    private static final long SAFE = Long.highestOneBit(Long.MAX_VALUE / Batch.MOST_ROWS);

    private int[] laneOfRow = {};
    private int size;
    private int groupCount;

    /** Takes on a batch, or returns false if its groups are too many. */
    boolean take(int[] groups, int rows, int count) {
        if (rows > Batch.MOST_ROWS || count > rows / FEWEST_ROWS_PER_GROUP) {
            return false;
        }
        int[] lanes = IntArrays.ensureCapacity(laneOfRow, rows, 0);
        for (int row = 0; row < rows; row++) {
            lanes[row] = groups[row] * LANES + (row & (LANES - 1));
        }
        laneOfRow = lanes;
        size = rows;
        groupCount = count;
        return true;
    }

    /** The rows of each group. */
    long[] counts() {
        long[] parts = new long[groupCount * LANES];
        int[] lanes = laneOfRow;
        for (int row = 0; row < size; row++) {
            parts[lanes[row]]++;
        }
        return totals(parts);
    }

    /** The sum of each group, or null if some value is too large for that to be sure. */
    long @Nullable [] sums(Vector values) {
        LongVector longs = (LongVector)
                (values instanceof DictionaryVector encoded
                        ? encoded.dictionary().entries()
                        : values.flat());
        if (longs.hasWide()) {
            return null;
        }
        long[] parts = new long[groupCount * LANES];
        long bits = values instanceof DictionaryVector encoded
                ? add(longs.values(), encoded.ids(), parts)
                : add(longs.values(), parts);
        return bits >= 0 && bits < 2 * SAFE ? totals(parts) : null;
    }

    private long add(long[] values, long[] parts) {
        int[] lanes = laneOfRow;
        long bits = 0;
        for (int row = 0; row < size; row++) {
            long value = values[row];
            parts[lanes[row]] += value;
            bits |= value + SAFE;
        }
        return bits;
    }

    private long add(long[] entries, int[] ids, long[] parts) {
        int[] lanes = laneOfRow;
        long bits = 0;
        for (int row = 0; row < size; row++) {
            long value = entries[ids[row]];
            parts[lanes[row]] += value;
            bits |= value + SAFE;
        }
        return bits;
    }

    private long[] totals(long[] parts) {
        long[] totals = new long[groupCount];
        for (int lane = 0; lane < parts.length; lane++) {
            totals[lane / LANES] += parts[lane];
        }
        return totals;
    }
}
