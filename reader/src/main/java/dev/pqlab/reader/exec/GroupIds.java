package dev.pqlab.reader.exec;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.ValueIds;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Numbers the distinct combinations of some keys from zero, in order of first appearance. Each key's values are
 * numbered on their own, and the numbers are then paired off, so no key is hashed more often than its encoding needs.
 */
final class GroupIds {
    private final List<ValueIds> keys;
    /** Pair i joins the combination of keys 0 to i with key i + 1. */
    private final List<IdPairs> pairs;

    private int[] keyIds = {};

    /** There must be at least one key. */
    GroupIds(List<ColumnType> types) {
        keys = types.stream().map(type -> new ValueIds(FlatVector.of(type, 0))).toList();
        pairs = Stream.generate(IdPairs::new).limit(types.size() - 1L).toList();
    }

    int size() {
        return pairs.isEmpty()
                ? keys.get(0).distinct().size()
                : pairs.get(pairs.size() - 1).size();
    }

    long keyBytes() {
        return keys.stream().mapToLong(key -> key.distinct().usedBytes()).sum();
    }

    boolean isAscending() {
        return pairs.isEmpty() && keys.get(0).isAscending();
    }

    void assign(Batch values, int[] groups) {
        keys.get(0).assign(values.column(0), groups);
        for (int index = 1; index < keys.size(); index++) {
            keyIds = IntArrays.ensureCapacity(keyIds, values.size(), 0);
            keys.get(index).assign(values.column(index), keyIds);
            int firsts = index == 1
                    ? keys.get(0).distinct().size()
                    : pairs.get(index - 2).size();
            pairs.get(index - 1)
                    .assign(
                            groups,
                            keyIds,
                            values.size(),
                            Math.max(firsts, keys.get(index).distinct().size()));
        }
    }

    /** The keys of every group. */
    Batch keys() {
        int size = size();
        if (pairs.isEmpty()) {
            return Batch.of(List.of(keys.get(0).distinct()), size);
        }
        Vector[] columns = new Vector[keys.size()];
        int[] ids = Marks.allRows(size);
        for (int index = keys.size() - 1; index > 0; index--) {
            columns[index] = encoded(index, pairs.get(index - 1).split(ids));
        }
        columns[0] = encoded(0, ids);
        return new Batch(columns, size);
    }

    private Vector encoded(int key, int[] ids) {
        FlatVector distinct = keys.get(key).distinct();
        return new DictionaryVector(new Dictionary(distinct), ids, ids.length, distinct.hasNulls());
    }
}
