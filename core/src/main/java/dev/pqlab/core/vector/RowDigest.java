package dev.pqlab.core.vector;

import java.io.Serializable;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * A count and a 64-bit digest of some rows, whatever their order and however they are encoded. Any thread may add to
 * it. It tells -0.0 from 0.0 and null from empty, and is never stored.
 */
public final class RowDigest implements Consumer<Batch>, Serializable {
    private final LongAdder rows = new LongAdder();
    private final LongAdder sum = new LongAdder();

    @Override
    public void accept(Batch batch) {
        long total = 0;
        for (long hash : RowHashes.OF_BITS.of(batch)) {
            total += hash;
        }
        rows.add(batch.size());
        sum.add(total);
    }

    public void add(RowDigest other) {
        rows.add(other.rows());
        sum.add(other.sum.sum());
    }

    public long rows() {
        return rows.sum();
    }

    public boolean matches(RowDigest other) {
        return rows() == other.rows() && sum.sum() == other.sum.sum();
    }
}
