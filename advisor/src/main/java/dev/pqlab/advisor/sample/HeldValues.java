package dev.pqlab.advisor.sample;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.RowHashes;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;

/** Which values some rows of a column hold, by their hashes. */
public final class HeldValues {
    private final LongSet hashes;

    public HeldValues(Vector values) {
        hashes = new LongOpenHashSet(hashesOf(values));
    }

    private static long[] hashesOf(Vector values) {
        return RowHashes.OF_VALUES.of(Batch.of(List.of(values), values.size()));
    }

    public boolean holds(ColumnType type, Value value) {
        return hashes.contains(hashesOf(RunVector.of(type, value, 1))[0]);
    }

    public long distinct() {
        return hashes.size();
    }
}
