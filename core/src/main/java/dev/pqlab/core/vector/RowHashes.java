package dev.pqlab.core.vector;

import it.unimi.dsi.fastutil.HashCommon;

/** A 64-bit hash of each row, however its columns are encoded. It is never stored, so it may change. */
public enum RowHashes {
    /** Equal for rows that SQL groups together. */
    OF_VALUES,
    /** Tells -0.0 from 0.0 too. */
    OF_BITS;

    private static final long NULL_HASH = 0x6A09_E667_F3BC_C909L;
    private static final long ODD_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    public long[] of(Batch batch) {
        int size = batch.size();
        long[] rowHashes = new long[size];
        for (int index = 0; index < batch.width(); index++) {
            if (batch.column(index) instanceof DictionaryVector encoded) {
                chain(rowHashes, encoded.dictionary().derive(this, long[].class, this::hashes), encoded.ids());
            } else {
                chain(rowHashes, hashes(batch.column(index).flat()));
            }
        }
        for (int row = 0; row < size; row++) {
            rowHashes[row] = HashCommon.murmurHash3(rowHashes[row]);
        }
        return rowHashes;
    }

    private static void chain(long[] rowHashes, long[] ofEntry, int[] ids) {
        for (int row = 0; row < rowHashes.length; row++) {
            rowHashes[row] = chain(rowHashes[row], ofEntry[ids[row]]);
        }
    }

    private static void chain(long[] rowHashes, long[] ofRow) {
        for (int row = 0; row < rowHashes.length; row++) {
            rowHashes[row] = chain(rowHashes[row], ofRow[row]);
        }
    }

    private static long chain(long before, long value) {
        long product = (before + value) * ODD_MULTIPLIER;
        return product ^ (product >>> 29);
    }

    private long[] hashes(FlatVector values) {
        if (values instanceof LongVector longs && longs.isPlain()) {
            return longs.values();
        }
        long[] hashes = new long[values.size()];
        for (int row = 0; row < hashes.length; row++) {
            if (values.isNull(row)) {
                hashes[row] = NULL_HASH;
            } else if (this == OF_BITS && values instanceof DoubleVector doubles) {
                hashes[row] = Double.doubleToLongBits(doubles.values()[row]);
            } else {
                hashes[row] = values.hash(row);
            }
        }
        return hashes;
    }
}
