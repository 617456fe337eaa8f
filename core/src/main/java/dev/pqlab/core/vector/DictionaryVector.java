package dev.pqlab.core.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values kept as ids into a dictionary, so that work is done once for each entry instead of once for each row. */
public final class DictionaryVector implements Vector {
    private final Dictionary dictionary;
    private final int[] ids;
    private final int size;
    private final boolean mayHaveNulls;
    private @Nullable FlatVector flat;

    /** Takes the array without copying it. */
    public DictionaryVector(Dictionary dictionary, int[] ids, int size, boolean mayHaveNulls) {
        this.dictionary = dictionary;
        this.ids = ids;
        this.size = size;
        this.mayHaveNulls = mayHaveNulls;
    }

    public Dictionary dictionary() {
        return dictionary;
    }

    public int[] ids() {
        return ids;
    }

    @Override
    public boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public FlatVector flat() {
        if (flat == null) {
            flat = dictionary.entries().empty(size);
            appendTo(flat);
        }
        return flat;
    }

    /** The values of the rows in any order. If the dictionary is small, each is there only once. */
    public FlatVector usedEntries() {
        int entries = dictionary.entries().size();
        if (entries > size) {
            return flat();
        }
        byte[] used = new byte[entries];
        for (int row = 0; row < size; row++) {
            used[ids[row]] = 1;
        }
        int[] rows = new int[entries];
        return dictionary.entries().select(rows, Marks.toRows(used, entries, rows));
    }

    public void appendTo(FlatVector target) {
        if (mayHaveNulls) {
            target.gather(dictionary.entries(), ids, size);
        } else {
            target.gatherValues(dictionary.entries(), ids, size);
        }
    }

    @Override
    public DictionaryVector select(int[] rows, int count) {
        int[] selected = new int[count];
        for (int i = 0; i < count; i++) {
            selected[i] = ids[rows[i]];
        }
        return new DictionaryVector(dictionary, selected, count, mayHaveNulls);
    }

    @Override
    public Vector copy() {
        return slice(0, size);
    }

    @Override
    public Vector slice(int from, int count) {
        return new DictionaryVector(dictionary, Arrays.copyOfRange(ids, from, from + count), count, mayHaveNulls);
    }

    @Override
    public byte[] nullMarks() {
        return dictionary.entries().nullMarks(ids, size);
    }
}
