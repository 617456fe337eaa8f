package dev.pqlab.reader.decode;

import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;

/** The ids of a dictionary-encoded page, each checked to lie within the dictionary. */
public final class DictionaryIds {
    private final RleDecoder runs;
    private final int entries;

    public DictionaryIds(ByteView bytes, int entries) {
        this.runs = new RleDecoder(bytes.from(1), Byte.toUnsignedInt(bytes.array()[bytes.start()]));
        this.entries = entries;
    }

    /** How many ids from this index on are known to be the same; 0 if that would take unpacking. */
    public int repeatsAt(int index) {
        return runs.repeatsAt(index);
    }

    public void range(int first, int count, int[] out, int at) {
        require(runs.rangeUpTo(entries - 1, first, count, out, at));
    }

    public void pick(int[] picks, int from, int to, int shift, int[] out, int at) {
        require(runs.pickUpTo(entries - 1, picks, from, to, shift, out, at));
    }

    private void require(boolean within) {
        if (!within) {
            throw new MalformedException("an id lies outside the dictionary of " + entries + " entries");
        }
    }
}
