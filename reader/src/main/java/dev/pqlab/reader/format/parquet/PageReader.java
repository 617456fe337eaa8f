package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.decode.DictionaryIds;
import dev.pqlab.reader.decode.RleDecoder;
import dev.pqlab.reader.decode.ValueDecoder;
import dev.pqlab.reader.input.MalformedException;
import java.util.function.Supplier;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Reads entries of one data page, by range or by position, going forward only. Its entries are numbered from zero. */
final class PageReader {
    private final int entries;
    private final int defined;
    /** Null when the page is known to hold no nulls. */
    private final @Nullable RleDecoder definitions;

    private final @Nullable DictionaryIds ids;
    private final int nullId;
    private final Supplier<ValueDecoder> newValues;
    private final Scratch scratch;
    private @Nullable ValueDecoder values;
    /** The entries whose levels have been read, and the values among them. */
    private int entriesPassed;

    private int valuesPassed;
    private long idsDecoded;

    /** Buffers for pages that hold nulls, which one cursor's pages share. */
    static final class Scratch {
        private int[] places = {};
        private byte[] nullMarks = {};
        private int[] valueIndexes = {};
        private int[] ids = {};
        private @Nullable FlatVector values;

        private void allocate(int span) {
            if (places.length < span) {
                places = new int[Math.max(Batch.ROWS, span)];
                nullMarks = new byte[places.length];
                valueIndexes = new int[places.length];
                ids = new int[places.length + 1];
            }
        }
        /** A vector that holds only what a null's slot does. */
        private FlatVector blankLike(FlatVector out) {
            FlatVector blank = values == null ? out.empty(Batch.ROWS) : values;
            values = blank;
            blank.clear();
            blank.appendNull();
            return blank;
        }
    }

    PageReader(Chunk chunk, StoredPage.Contents page, Scratch scratch) {
        this.scratch = scratch;
        entries = page.entries();
        defined = chunk.leaf().maxDefinition();
        RleDecoder levels = page.definitions();
        definitions =
                levels == null || entries == 0 || (levels.repeatsAt(0) >= entries && levels.repeatedValue() == defined)
                        ? null
                        : levels;
        // A page of nulls may hold no bytes at all, so its values are left alone until one is wanted.
        boolean encoded = isDictionary(page.encoding()) && page.values().length() > 0;
        nullId = encoded ? chunk.dictionarySize() : 0;
        ids = encoded ? new DictionaryIds(page.values(), nullId) : null;
        newValues = () ->
                ValueDecoder.of(page.encoding(), page.values(), chunk.leaf().stored(), page.entries());
    }

    static boolean isDictionary(Encoding encoding) {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }

    /**
     * Some entries of a page: those at {@code picks[i] + shift} for i from {@code from} up to {@code to} or, with no
     * picks, those at {@code i + shift}. They lie within one batch.
     */
    @SuppressWarnings(
            "ArrayRecordComponent") // Never compared, and copying the picks would cost more than reading them.
    record Wanted(int @Nullable [] picks, int from, int to, int shift) {
        int count() {
            return to - from;
        }

        int entry(int i) {
            return (picks == null ? i : picks[i]) + shift;
        }
    }

    int entries() {
        return entries;
    }

    boolean holdsIds() {
        return ids != null;
    }

    long decoded() {
        return idsDecoded + (values == null ? 0 : values.decoded());
    }

    /** How many entries from this one on are known to hold the same dictionary id. */
    int repeatsAt(int entry) {
        return ids == null || definitions != null ? 0 : Math.min(entries - entry, ids.repeatsAt(entry));
    }

    /** Writes dictionary ids, and returns whether any of them is the null's. */
    boolean readIds(Wanted wanted, int[] out, int at) {
        DictionaryIds decoder = requireNonNull(ids);
        Wanted present = present(wanted);
        boolean nulls = present.count() < wanted.count();
        int[] target = nulls ? scratch.ids : out;
        int[] picks = present.picks();
        if (picks == null) {
            decoder.range(present.entry(present.from()), present.count(), target, nulls ? 1 : at);
        } else {
            decoder.pick(picks, present.from(), present.to(), present.shift(), target, nulls ? 1 : at);
        }
        idsDecoded += present.count();
        if (nulls) {
            target[0] = nullId;
            int[] places = scratch.places;
            for (int i = 0, count = wanted.count(); i < count; i++) {
                out[at + i] = target[places[i]];
            }
        }
        return nulls;
    }

    void readValues(Wanted wanted, FlatVector out) {
        Wanted present = present(wanted);
        boolean nulls = present.count() < wanted.count();
        FlatVector target = nulls ? scratch.blankLike(out) : out;
        if (present.count() > 0) {
            ValueDecoder decoder = values == null ? newValues.get() : values;
            values = decoder;
            int[] picks = present.picks();
            if (picks == null) {
                decoder.range(present.entry(present.from()), present.count(), target);
            } else {
                decoder.pick(picks, present.from(), present.to(), present.shift(), target);
            }
        }
        if (nulls) {
            out.gatherValues(target, scratch.places, wanted.count());
            out.markLast(scratch.nullMarks, wanted.count());
        }
    }

    /**
     * The values of those wanted entries that are not null. If any is null, this leaves in the scratch a mark for each
     * wanted entry, and its place among the values, counted from one, or zero for a null.
     */
    private Wanted present(Wanted wanted) {
        if (definitions == null) {
            return wanted;
        }
        int first = wanted.entry(wanted.from());
        int span = wanted.entry(wanted.to() - 1) - first + 1;
        scratch.allocate(span);
        while (entriesPassed < first) {
            passLevels(definitions, Math.min(Batch.ROWS, first - entriesPassed));
        }
        int firstValue = valuesPassed;
        if (definitions.repeatsAt(first) >= span && definitions.repeatedValue() == defined) {
            entriesPassed += span;
            valuesPassed += span;
            return new Wanted(wanted.picks(), wanted.from(), wanted.to(), wanted.shift() + firstValue - first);
        }
        passLevels(definitions, span);
        int[] picks = wanted.picks();
        if (picks == null) {
            return new Wanted(null, 0, valuesPassed - firstValue, firstValue);
        }
        int[] places = scratch.places;
        int count = 0;
        for (int i = 0; i < wanted.count(); i++) {
            int place = places[picks[wanted.from() + i] + wanted.shift() - first];
            int isValue = -place >>> 31;
            scratch.valueIndexes[count] = place - 1;
            count += isValue;
            places[i] = count & -isValue;
            scratch.nullMarks[i] = (byte) (isValue ^ 1);
        }
        return new Wanted(scratch.valueIndexes, 0, count, firstValue);
    }

    /** Reads the next levels into the scratch's marks and places. */
    private void passLevels(RleDecoder levels, int count) {
        int[] places = scratch.places;
        byte[] marks = scratch.nullMarks;
        levels.range(entriesPassed, count, places, 0);
        int highest = defined;
        int found = 0;
        int excess = 0;
        for (int i = 0; i < count; i++) {
            int missing = highest - places[i];
            int ifNull = -missing >> 31;
            found += 1 + ifNull;
            places[i] = found & ~ifNull;
            marks[i] = (byte) -ifNull;
            excess |= missing;
        }
        if (excess < 0) {
            throw levelAbove(defined);
        }
        entriesPassed += count;
        valuesPassed += found;
    }

    static MalformedException levelAbove(int highest) {
        return new MalformedException("a definition level is above the column's highest, " + highest);
    }
}
