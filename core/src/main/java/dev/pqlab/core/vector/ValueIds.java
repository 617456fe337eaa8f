package dev.pqlab.core.vector;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of a column from zero, in order of first appearance. Null is a value like any other. */
public final class ValueIds {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    public static final int ABSENT = -1;

    private static final int UNSEEN = -1;

    /**
     * Rows that are looked up together: so few that what they touch of a large table stays in the processor's cache.
     */
    private static final int BLOCK_ROWS = 1024;

    private static final int FIRST_VALUES = 32;

    private final FlatVector distinct;

    private final boolean keepsBits;
    /** Open addressing. A slot holds a hash in its high half and the id plus one in its low half; zero is free. */
    private long[] slots = {};

    /**
     * True while the values have been longs that never fell. Only the latest can then recur, so no slots are needed.
     */
    private boolean ascending = true;

    private int[] missed = {};
    private int nullId = UNSEEN;
    private @Nullable Dictionary lastDictionary;
    private int[] idOfEntry = {};

    /** Values are distinct as SQL sees them. */
    public ValueIds(FlatVector empty) {
        this(empty, false);
    }

    private ValueIds(FlatVector empty, boolean keepsBits) {
        distinct = empty;
        this.keepsBits = keepsBits && empty instanceof DoubleVector;
    }

    /** For storing values: -0.0 and 0.0 stay apart. */
    public static ValueIds keepingBits(FlatVector empty) {
        return new ValueIds(empty, true);
    }

    /** The ids of some pieces end to end, or empty as soon as the distinct values are too many. */
    public Optional<int[]> assignAll(List<Vector> pieces, Predicate<FlatVector> tooMany) {
        int[] all = new int[pieces.stream().mapToInt(Vector::size).sum()];
        int[] ids = {};
        int at = 0;
        for (Vector whole : pieces) {
            for (int from = 0; from < whole.size(); from += Batch.MOST_ROWS) {
                Vector piece = whole.size() <= Batch.MOST_ROWS
                        ? whole
                        : whole.slice(from, Math.min(Batch.MOST_ROWS, whole.size() - from));
                ids = IntArrays.ensureCapacity(ids, piece.size(), 0);
                assign(piece, ids);
                System.arraycopy(ids, 0, all, at, piece.size());
                at += piece.size();
                if (tooMany.test(distinct)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(all);
    }

    /** Whether the values have so far needed no hash table. */
    public boolean isAscending() {
        return ascending;
    }

    /** The value of each id. */
    public FlatVector distinct() {
        return distinct;
    }

    /** Writes the id of each row. */
    public void assign(Vector values, int[] ids) {
        if (values instanceof RunVector run) {
            Arrays.fill(ids, 0, run.size(), idOf(run.single(), 0));
        } else if (values instanceof DictionaryVector encoded) {
            assignEncoded(encoded, ids);
        } else if (values instanceof LongVector longs && longs.isPlain() && !((LongVector) distinct).hasWide()) {
            assignLongs(longs.values(), longs.size(), ids);
        } else if (!values.mayHaveNulls()) {
            assignByHashes(values.flat(), ids);
        } else {
            FlatVector flat = values.flat();
            for (int row = 0; row < flat.size(); row++) {
                ids[row] = idOf(flat, row);
            }
        }
    }

    /** Takes the hashes of a block first, so that the cache misses of its lookups overlap. No value is null. */
    private void assignByHashes(FlatVector values, int[] ids) {
        index();
        int[] hashes = new int[Math.min(values.size(), BLOCK_ROWS)];
        for (int from = 0; from < values.size(); from += BLOCK_ROWS) {
            int to = Math.min(values.size(), from + BLOCK_ROWS);
            for (int row = from; row < to; row++) {
                hashes[row - from] = spread(values.hash(row));
            }
            guessByHashes(hashes, from, to, ids);
            for (int row = from; row < to; row++) {
                if (ids[row] < 0 || !isSame(ids[row], values, row)) {
                    ids[row] = idOf(hashes[row - from], values, row);
                }
            }
        }
    }

    /** Gives each row the id in its first slot if that has the row's hash, and otherwise a negative one. */
    private void guessByHashes(int[] hashes, int from, int to, int[] ids) {
        long[] table = slots;
        for (int row = from; row < to; row++) {
            long held = table[hashes[row - from] & (table.length - 1)];
            ids[row] = ((int) held - 1) | -isNotZero((int) (held >>> 32) ^ hashes[row - from]);
        }
    }

    private void assignLongs(long[] keys, int size, int[] ids) {
        if (size == 0 || (ascending && assignAscending(keys, size, ids))) {
            return;
        }
        index();
        missed = IntArrays.ensureCapacity(missed, BLOCK_ROWS, 0);
        ids[0] = idOf(keys[0]);
        for (int from = 1; from < size; from += BLOCK_ROWS) {
            int misses = guess(keys, from, Math.min(size, from + BLOCK_ROWS), ids);
            for (int miss = 0; miss < misses; miss++) {
                ids[missed[miss]] = idOf(keys[missed[miss]]);
            }
        }
    }

    /** Returns false if a key falls. The rows are then still to be numbered. */
    private boolean assignAscending(long[] keys, int size, int[] ids) {
        LongVector known = (LongVector) distinct;
        if (known.size() == 0) {
            known.append(keys[0]);
        }
        int id = known.size() - 1;
        long last = known.values()[id];
        for (int row = 0; row < size; row++) {
            if (keys[row] < last) {
                return false;
            }
            id += isNotZero(keys[row] ^ last);
            ids[row] = id;
            last = keys[row];
        }
        known.extend(id + 1 - known.size());
        long[] values = known.values();
        for (int row = 0; row < size; row++) {
            values[ids[row]] = keys[row];
        }
        return true;
    }

    /**
     * Gives each row the id in its first slot, and lists the rows for which that is wrong. Neither loop branches on
     * what it loads, so their cache misses overlap.
     */
    private int guess(long[] keys, int from, int to, int[] ids) {
        long[] table = slots;
        for (int row = from; row < to; row++) {
            ids[row] = (int) table[spread(keys[row]) & (table.length - 1)] - 1;
        }
        long[] values = ((LongVector) distinct).values();
        int[] wrong = missed;
        int misses = 0;
        for (int row = from; row < to; row++) {
            int ifFree = ids[row] >> 31;
            wrong[misses] = row;
            misses += isNotZero((values[ids[row] & ~ifFree] ^ keys[row]) | ifFree);
        }
        return misses;
    }

    /** Only the top bits of a product depend on all of the key, whose low half is nearly all zeros in a float. */
    static int spread(long key) {
        long product = key * GOLDEN_RATIO;
        return (int) ((product >>> 32) ^ (product >>> 47));
    }

    private static int isNotZero(long bits) {
        return (int) ((bits | -bits) >>> 63);
    }

    private int idOf(long key) {
        LongVector known = (LongVector) distinct;
        int hash = spread(key);
        int slot = hash & (slots.length - 1);
        for (long held = slots[slot]; held != 0; held = slots[slot]) {
            if ((int) (held >>> 32) == hash && known.values()[(int) held - 1] == key) {
                return (int) held - 1;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        known.append(key);
        return occupy(slot, hash);
    }

    /** Enters the values that came in ascending order into the slots. */
    private void index() {
        if (!ascending) {
            return;
        }
        ascending = false;
        slots = new long[HashCommon.arraySize(distinct.size() + FIRST_VALUES, 0.5f)];
        for (int id = 0; id < distinct.size(); id++) {
            place((long) spread(distinct.hash(id)) << 32 | (id + 1));
        }
    }

    private void assignEncoded(DictionaryVector values, int[] ids) {
        FlatVector entries = values.dictionary().entries();
        if (!values.dictionary().equals(lastDictionary)) {
            lastDictionary = values.dictionary();
            idOfEntry = new int[entries.size()];
            Arrays.fill(idOfEntry, UNSEEN);
        }
        int[] known = idOfEntry;
        int[] entryOfRow = values.ids();
        int size = values.size();
        int unseen = 0;
        for (int row = 0; row < size; row++) {
            int id = known[entryOfRow[row]];
            ids[row] = id;
            unseen |= id;
        }
        // A second pass keeps calls out of the first, which is all that most batches need.
        for (int row = 0; unseen < 0 && row < size; row++) {
            int entry = entryOfRow[row];
            if (known[entry] == UNSEEN) {
                known[entry] = idOf(entries, entry);
            }
            ids[row] = known[entry];
        }
    }

    public int idOf(FlatVector values, int row) {
        index();
        if (values.isNull(row)) {
            if (nullId == UNSEEN) {
                nullId = distinct.size();
                distinct.appendNull();
            }
            return nullId;
        }
        return idOf(spread(values.hash(row)), values, row);
    }

    private int idOf(int hash, FlatVector values, int row) {
        int slot = slotOf(hash, values, row);
        if (slots[slot] != 0) {
            return (int) slots[slot] - 1;
        }
        distinct.append(values, row, 1);
        return occupy(slot, hash);
    }

    /** Puts the latest value into a free slot, and returns its id. */
    private int occupy(int slot, int hash) {
        slots[slot] = ((long) hash << 32) | distinct.size();
        if (distinct.size() > slots.length / 2) {
            grow();
        }
        return distinct.size() - 1;
    }

    /** Gives the id of a value, or {@link #ABSENT} if it is null or has none. */
    @FunctionalInterface
    public interface Finder {
        int find(FlatVector values, int row);
    }

    /** The finder changes nothing, so threads may share it. */
    public Finder finder() {
        index();
        return (values, row) ->
                values.isNull(row) ? ABSENT : (int) slots[slotOf(spread(values.hash(row)), values, row)] - 1;
    }

    /** The slot that holds a value, or the free one that it would take. */
    private int slotOf(int hash, FlatVector values, int row) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long held = slots[slot];
                held != 0 && !((int) (held >>> 32) == hash && isSame((int) held - 1, values, row));
                held = slots[slot]) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean isSame(int id, FlatVector values, int row) {
        if (distinct instanceof BytesVector texts) {
            return texts.isSame(id, (BytesVector) values, row);
        }
        return keepsBits
                ? Double.doubleToRawLongBits(((DoubleVector) distinct).values()[id])
                        == Double.doubleToRawLongBits(((DoubleVector) values).values()[row])
                : distinct.compare(id, values, row) == 0;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[Math.multiplyExact(old.length, 2)];
        for (long held : old) {
            if (held != 0) {
                place(held);
            }
        }
    }

    private void place(long held) {
        int mask = slots.length - 1;
        int slot = (int) (held >>> 32) & mask;
        while (slots[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = held;
    }
}
