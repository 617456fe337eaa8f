package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.ValueIds;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** Numbers the distinct pairs of two ids from zero, in order of first appearance. */
final class IdPairs {
    /** Pairs of ids below 2 to this power are entries of one dictionary, which are found without hashing. */
    private static final int SMALL_BITS = 6;

    private static final Dictionary SMALL_PAIRS = smallPairs();

    private final LongVector pairs = new LongVector(0);
    private final ValueIds ids = new ValueIds(pairs);
    private final LongVector packed = new LongVector(0);
    private int[] entries = {};

    private static Dictionary smallPairs() {
        LongVector all = new LongVector(1 << (2 * SMALL_BITS));
        for (int entry = 0; entry < 1 << (2 * SMALL_BITS); entry++) {
            all.append(pack(entry >>> SMALL_BITS, entry & ((1 << SMALL_BITS) - 1)));
        }
        return new Dictionary(all);
    }

    private static long pack(int first, int second) {
        return (long) first << Integer.SIZE | second;
    }

    int size() {
        return pairs.size();
    }

    /** Replaces each pair's id by its first half, and returns the second halves. */
    int[] split(int[] pairIds) {
        int[] seconds = new int[pairIds.length];
        for (int row = 0; row < seconds.length; row++) {
            long pair = pairs.values()[pairIds[row]];
            pairIds[row] = (int) (pair >>> Integer.SIZE);
            seconds[row] = (int) pair;
        }
        return seconds;
    }

    /** Replaces each first id by that of its pair. All the ids are below the limit. */
    void assign(int[] firsts, int[] seconds, int count, int limit) {
        if (limit <= 1 << SMALL_BITS) {
            entries = IntArrays.ensureCapacity(entries, count, 0);
            int[] small = entries;
            for (int row = 0; row < count; row++) {
                small[row] = firsts[row] << SMALL_BITS | seconds[row];
            }
            ids.assign(new DictionaryVector(SMALL_PAIRS, small, count, false), firsts);
            return;
        }
        packed.clear();
        packed.extend(count);
        long[] both = packed.values();
        for (int row = 0; row < count; row++) {
            both[row] = pack(firsts[row], seconds[row]);
        }
        ids.assign(packed, firsts);
    }
}
