package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.Batch;

/**
 * Totals of a few groups, each kept in four parts that neighbouring rows take in turn. With one total for a group, each
 * of its rows would wait for the store of the one before.
 */
final class Lanes {
    private static final int LANES = 4;
    private static final int FEWEST_ROWS_PER_GROUP = 64;

    private Lanes() {}

    static boolean suit(int groupCount, int rows) {
        return rows <= Batch.MOST_ROWS && groupCount <= rows / FEWEST_ROWS_PER_GROUP;
    }

    static long[] of(int groupCount) {
        return new long[groupCount * LANES];
    }

    static long total(long[] lanes, int group) {
        int first = group * LANES;
        return lanes[first] + lanes[first + 1] + lanes[first + 2] + lanes[first + 3];
    }

    /** Adds without regard to overflow, and returns a number that needs as many bits as the largest value does. */
    static long add(long[] values, int[] groups, int size, long[] lanes) {
        long bits = 0;
        for (int row = 0; row < size; row++) {
            long value = values[row];
            lanes[groups[row] * LANES + (row & (LANES - 1))] += value;
            bits |= value ^ (value >> 63);
        }
        return bits;
    }

    /** Adds one to the count of each row's group, however many groups there are. */
    static void count(int[] groups, int size, long[] counts, int groupCount) {
        if (!suit(groupCount, size)) {
            for (int row = 0; row < size; row++) {
                counts[groups[row]]++;
            }
            return;
        }
        long[] lanes = of(groupCount);
        for (int row = 0; row < size; row++) {
            lanes[groups[row] * LANES + (row & (LANES - 1))]++;
        }
        for (int group = 0; group < groupCount; group++) {
            counts[group] += total(lanes, group);
        }
    }
}
