package dev.pqlab.spark;

import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row's place in a layout's order, for Spark's range partitioner to compare. */
record RangeKey(List<SortKey> keys, List<@Nullable Value> values) implements Comparable<RangeKey>, Serializable {
    /** Each key's column is the next of a flat batch. */
    static RangeKey of(List<SortKey> keys, Batch columns, int row) {
        List<@Nullable Value> values = new ArrayList<>();
        keys.forEach(key -> values.add(columns.column(key.column()).flat().get(row)));
        return new RangeKey(keys, values);
    }

    @Override
    public int compareTo(RangeKey other) {
        for (int index = 0; index < keys.size(); index++) {
            int order = keys.get(index).compare(values.get(index), other.values.get(index));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
