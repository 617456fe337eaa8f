package dev.pqlab.reader.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.decode.DecodedPage;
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
        private int[] levels = {};
        private int[] valueIndexes = {};
        private int[] places = {};

        private void allocate(int span) {
            if (places.length < span) {
                places = new int[Math.max(Batch.ROWS, span)];
                levels = new int[places.length + 1];
                valueIndexes = new int[places.length + 1];
            }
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

    /** A page of values that are already decoded. */
    PageReader(FlatVector decoded, Scratch scratch) {
        this.scratch = scratch;
        entries = decoded.size();
        defined = 0;
        definitions = null;
        ids = null;
        nullId = 0;
        newValues = () -> new DecodedPage(decoded);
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
        int[] target = nulls ? scratch.levels : out;
        int[] picks = present.picks();
        if (picks == null) {
            decoder.range(present.entry(present.from()), present.count(), target, nulls ? 0 : at);
        } else {
            decoder.pick(picks, present.from(), present.to(), present.shift(), target, nulls ? 0 : at);
        }
        idsDecoded += present.count();
        if (nulls) {
            target[present.count()] = nullId;
            for (int i = 0; i < wanted.count(); i++) {
                out[at + i] = target[Math.min(scratch.places[i], present.count())];
            }
        }
        return nulls;
    }

    void readValues(Wanted wanted, FlatVector out) {
        Wanted present = present(wanted);
        boolean nulls = present.count() < wanted.count();
        FlatVector target = nulls ? out.empty(present.count() + 1) : out;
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
            target.appendNull();
            for (int i = 0; i < wanted.count(); i++) {
                scratch.places[i] = Math.min(scratch.places[i], present.count());
            }
            out.gather(target, scratch.places, wanted.count());
        }
    }

    /**
     * The values of those wanted entries that are not null. For each wanted entry, this leaves in the scratch its
     * place among them, or a number beyond them for a null.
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
        passLevels(definitions, span);
        int[] valuesBefore = scratch.levels;
        int[] picks = wanted.picks();
        int count = 0;
        for (int i = 0; i < wanted.count(); i++) {
            int entry = picks == null ? i : picks[wanted.from() + i] + wanted.shift() - first;
            int isValue = valuesBefore[entry + 1] - valuesBefore[entry];
            scratch.valueIndexes[count] = valuesBefore[entry];
            scratch.places[i] = count | ((isValue - 1) >>> 1);
            count += isValue;
        }
        return new Wanted(picks == null ? null : scratch.valueIndexes, 0, count, firstValue);
    }

    /** Reads the next levels, and leaves in their place the number of values before each, and after the last. */
    private void passLevels(RleDecoder levels, int count) {
        int[] buffer = scratch.levels;
        levels.range(entriesPassed, count, buffer, 0);
        int before = 0;
        int excess = 0;
        for (int i = 0; i < count; i++) {
            int missing = defined - buffer[i];
            buffer[i] = before;
            before += (missing - 1) >>> 31;
            excess |= missing;
        }
        if (excess < 0) {
            throw new MalformedException("a definition level is above the column's highest, " + defined);
        }
        buffer[count] = before;
        entriesPassed += count;
        valuesPassed += before;
    }
}
