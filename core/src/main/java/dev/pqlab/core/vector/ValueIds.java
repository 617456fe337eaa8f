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
    public static final int ABSENT = -1;

    private static final int UNSEEN = -1;

    private final FlatVector distinct;
    private final boolean keepsBits;
    /** Open addressing. A slot holds a hash in its high half and the id plus one in its low half; zero is free. */
    private long[] slots = new long[64];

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
        for (Vector piece : pieces) {
            ids = IntArrays.ensureCapacity(ids, piece.size(), 0);
            assign(piece, ids);
            System.arraycopy(ids, 0, all, at, piece.size());
            at += piece.size();
            if (tooMany.test(distinct)) {
                return Optional.empty();
            }
        }
        return Optional.of(all);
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
        } else {
            FlatVector flat = values.flat();
            for (int row = 0; row < flat.size(); row++) {
                ids[row] = idOf(flat, row);
            }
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
        if (values.isNull(row)) {
            if (nullId == UNSEEN) {
                nullId = distinct.size();
                distinct.appendNull();
            }
            return nullId;
        }
        int hash = (int) HashCommon.mix(values.hash(row));
        int slot = slotOf(hash, values, row);
        if (slots[slot] != 0) {
            return (int) slots[slot] - 1;
        }
        distinct.append(values, row, 1);
        slots[slot] = ((long) hash << 32) | distinct.size();
        if (distinct.size() > slots.length / 2) {
            grow();
        }
        return distinct.size() - 1;
    }

    /** The id of a value, or {@link #ABSENT} if it is null or has none. It changes nothing, so threads may share it. */
    public int find(FlatVector values, int row) {
        return values.isNull(row)
                ? ABSENT
                : (int) slots[slotOf((int) HashCommon.mix(values.hash(row)), values, row)] - 1;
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
        return keepsBits
                ? Double.doubleToRawLongBits(((DoubleVector) distinct).values()[id])
                        == Double.doubleToRawLongBits(((DoubleVector) values).values()[row])
                : distinct.compare(id, values, row) == 0;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[Math.multiplyExact(old.length, 2)];
        int mask = slots.length - 1;
        for (long held : old) {
            if (held != 0) {
                int slot = (int) (held >>> 32) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = held;
            }
        }
    }
}
