package dev.pqlab.core.vector;

import it.unimi.dsi.fastutil.HashCommon;

/** A bloom filter of values, in memory. Each value sets three bits of one word, so a test is one load. */
public final class ValueBloom {
    private static final int VALUES_PER_WORD = 4;

    private final long[] words;

    /** Nulls are left out. */
    public ValueBloom(FlatVector values) {
        words = new long[HashCommon.nextPowerOfTwo(Math.max(2, values.size() / VALUES_PER_WORD))];
        add(values, 0);
    }

    /** Takes in the values from a row on. The filter does not grow, so each makes it less exact. */
    public void add(FlatVector values, int from) {
        for (int row = from; row < values.size(); row++) {
            long hash = HashCommon.mix(values.hash(row));
            words[wordOf(hash)] |= values.isNull(row) ? 0 : bitsOf(hash);
        }
    }

    private int wordOf(long hash) {
        return (int) (hash >>> Integer.SIZE) & (words.length - 1);
    }

    private static long bitsOf(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
    }

    /** Sets each row's byte to 0 if its value is null or surely absent, and else to 1. */
    public void mark(FlatVector values, byte[] marks) {
        if (values instanceof LongVector longs && longs.isPlain()) {
            long[] numbers = longs.values();
            for (int row = 0; row < longs.size(); row++) {
                marks[row] = mayHold(numbers[row]);
            }
            return;
        }
        for (int row = 0; row < values.size(); row++) {
            marks[row] = values.isNull(row) ? 0 : mayHold(values.hash(row));
        }
    }

    private byte mayHold(long unmixed) {
        long hash = HashCommon.mix(unmixed);
        long missing = bitsOf(hash) & ~words[wordOf(hash)];
        return (byte) (1 - ((missing | -missing) >>> 63));
    }
}
