package dev.pqlab.core.vector;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * A count and a 64-bit digest of some rows, whatever their order and however they are encoded. Any thread may add to it.
 * It tells -0.0 from 0.0 and null from empty, and is for use within one process.
 */
public final class RowDigest implements Consumer<Batch> {
    private static final long NULL_HASH = 0x6A09_E667_F3BC_C909L;
    private static final long ODD_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    private final LongAdder rows = new LongAdder();
    private final LongAdder sum = new LongAdder();

    @Override
    public void accept(Batch batch) {
        int size = batch.size();
        long[] rowHashes = new long[size];
        for (int index = 0; index < batch.width(); index++) {
            if (batch.column(index) instanceof DictionaryVector encoded) {
                long[] ofEntry = encoded.dictionary().derive(RowDigest.class, long[].class, RowDigest::hashes);
                int[] ids = encoded.ids();
                for (int row = 0; row < size; row++) {
                    rowHashes[row] = chain(rowHashes[row], ofEntry[ids[row]]);
                }
            } else {
                long[] ofRow = hashes(batch.column(index).flat());
                for (int row = 0; row < size; row++) {
                    rowHashes[row] = chain(rowHashes[row], ofRow[row]);
                }
            }
        }
        long total = 0;
        for (long hash : rowHashes) {
            total += HashCommon.murmurHash3(hash);
        }
        rows.add(size);
        sum.add(total);
    }

    private static long chain(long before, long value) {
        long product = (before + value) * ODD_MULTIPLIER;
        return product ^ (product >>> 29);
    }

    private static long[] hashes(FlatVector values) {
        if (values instanceof LongVector longs && !longs.hasNulls() && !longs.hasWide()) {
            return longs.values();
        }
        long[] hashes = new long[values.size()];
        for (int row = 0; row < hashes.length; row++) {
            if (values.isNull(row)) {
                hashes[row] = NULL_HASH;
            } else if (values instanceof DoubleVector doubles) {
                hashes[row] = Double.doubleToLongBits(doubles.values()[row]);
            } else {
                hashes[row] = values.hash(row);
            }
        }
        return hashes;
    }

    public long rows() {
        return rows.sum();
    }

    public boolean matches(RowDigest other) {
        return rows() == other.rows() && sum.sum() == other.sum.sum();
    }
}
