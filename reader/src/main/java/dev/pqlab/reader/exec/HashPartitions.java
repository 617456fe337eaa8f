package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.RowHashes;
import java.util.Arrays;

/** A copy of some rows, dealt out by the hash of their keys, so that equal keys always fall to one partition. */
final class HashPartitions {
    private static final int BITS = 5;
    static final int PARTITIONS = 1 << BITS;

    /** The rows of each partition in turn, each in their own order. */
    private final int[] order;

    private final int[] starts;
    private final Batch ordered;

    private HashPartitions(int[] order, int[] starts, Batch ordered) {
        this.order = order;
        this.starts = starts;
        this.ordered = ordered;
    }

    /**
     * The keys are the first columns. They are made flat: a partition needs a group for each row, which runs do not
     * get, and would see few of a dictionary's entries.
     */
    static HashPartitions of(Batch rows, int keyCount) {
        Batch keys = rows.firstColumns(keyCount).flat();
        long[] hashes = RowHashes.OF_VALUES.of(keys);
        int[] starts = new int[PARTITIONS + 1];
        for (long hash : hashes) {
            starts[partitionOf(hash) + 1]++;
        }
        for (int partition = 0; partition < PARTITIONS; partition++) {
            starts[partition + 1] += starts[partition];
        }
        int[] next = starts.clone();
        int[] order = new int[hashes.length];
        for (int row = 0; row < hashes.length; row++) {
            order[next[partitionOf(hashes[row])]++] = row;
        }
        return new HashPartitions(order, starts, keys.filledFrom(rows).select(order, order.length));
    }

    private static int partitionOf(long hash) {
        return (int) (hash >>> (Long.SIZE - BITS));
    }

    int size() {
        return order.length;
    }

    long usedBytes() {
        return ordered.usedBytes() + (long) Integer.BYTES * order.length;
    }

    /** Where a partition's rows were among those that were dealt. */
    int[] rowsOf(int partition) {
        return Arrays.copyOfRange(order, starts[partition], starts[partition + 1]);
    }

    Batch share(int partition) {
        return ordered.slice(starts[partition], starts[partition + 1] - starts[partition]);
    }
}
