package dev.pqlab.reader.exec;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** Numbers the distinct pairs of two ids from zero, in order of first appearance. */
final class IdPairs {
    /** Pairs of ids below 2 to this power are found in a plain table, without hashing. */
    private static final int SMALL_BITS = 6;

    private final int[] smallIdPlusOne = new int[1 << (2 * SMALL_BITS)];
    private final Long2IntOpenHashMap largeIds = new Long2IntOpenHashMap();
    private final LongArrayList pairs = new LongArrayList();

    IdPairs() {
        largeIds.defaultReturnValue(-1);
    }

    int size() {
        return pairs.size();
    }

    int first(int id) {
        return (int) (pairs.getLong(id) >>> Integer.SIZE);
    }

    int second(int id) {
        return (int) pairs.getLong(id);
    }

    /** The output may be one of the inputs. */
    void assign(int[] firsts, int[] seconds, int count, int[] ids) {
        for (int row = 0; row < count; row++) {
            int first = firsts[row];
            int second = seconds[row];
            int known = (first | second) >>> SMALL_BITS == 0 ? smallIdPlusOne[first << SMALL_BITS | second] : 0;
            ids[row] = known != 0 ? known - 1 : findOrAdd(first, second);
        }
    }

    private int findOrAdd(int first, int second) {
        long pair = (long) first << Integer.SIZE | second;
        int id = largeIds.putIfAbsent(pair, pairs.size());
        if (id >= 0) {
            return id;
        }
        pairs.add(pair);
        if ((first | second) >>> SMALL_BITS == 0) {
            smallIdPlusOne[first << SMALL_BITS | second] = pairs.size();
        }
        return pairs.size() - 1;
    }
}
