package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.NestedEncoding;
import dev.pqlab.reader.decode.Decompressor;
import dev.pqlab.reader.input.MalformedException;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Reads chosen rows of one leaf of a nested column, going forward only. It holds a few thousand entries at a time, or one row if
 * that is longer. Values are decoded only from a chosen row on.
 */
final class NestedLeafCursor {
    private final Chunk chunk;
    private final int parentDefinition;

    /** Levels are counted from the column; where the struct around it is null, they are negative. */
    private final int defined;

    private final Decompressor decompressor = new Decompressor();
    private final int[] ids = new int[Batch.ROWS];
    private final NestedEncoding.Entries held;

    /** The first entry of {@link #row}, among those held. */
    private int entry;

    private long row;

    /** The first value of that row, or -1 while the values of the held entries have not been decoded. */
    private int value = -1;

    private @Nullable Page page;
    private int pageNumber = -1;
    private long pageEnd;
    private long decoded;

    /** An open page, and how far its levels have been read. */
    private static final class Page {
        private final StoredPage.Contents contents;
        private final PageReader values;
        private int entriesRead;
        private int valuesRead;

        Page(Chunk chunk, StoredPage.Contents contents) {
            this.contents = contents;
            values = new PageReader(
                    chunk,
                    new StoredPage.Contents(null, null, contents.encoding(), contents.values(), contents.entries()),
                    new PageReader.Scratch());
        }
    }

    NestedLeafCursor(Chunk chunk, int parentDefinition) {
        this.chunk = chunk;
        this.parentDefinition = parentDefinition;
        defined = chunk.leaf().maxDefinition() - parentDefinition;
        held = new NestedEncoding.Entries(
                new IntArrayList(), new IntArrayList(), chunk.leaf().stored().newVector(0));
    }

    long decoded() {
        return decoded + (page == null ? 0 : page.values.decoded());
    }

    /** Adds this leaf's part of a row, unless its first entry is below a definition level. Returns whether it did. */
    boolean addTo(NestedEncoding out, long wanted, int leastDefinition) {
        try {
            seek(wanted);
            if (held.definitions().getInt(entry) < leastDefinition) {
                return false;
            }
            int end = rowEnd();
            int endValue = value + valuesAmong(entry, end);
            out.add(held, entry, end, value, endValue);
            entry = end;
            value = endValue;
            row++;
            return true;
        } catch (MalformedException e) {
            throw e.at(chunk.metadata().place() + ", page " + pageNumber);
        }
    }

    private void seek(long wanted) {
        if (wanted >= pageEnd) {
            PageDirectory directory = requireNonNull(chunk.directory());
            open(directory.pageOf(wanted));
            row = directory.firstRow(pageNumber);
            entry = held.definitions().size();
        }
        // A page may begin with the end of an earlier row, which is passed too.
        for (long starts = wanted - row; ; ) {
            int[] repetitions = held.repetitions().elements();
            int count = held.repetitions().size();
            int at = entry;
            while (at < count && (repetitions[at] != 0 || starts-- > 0)) {
                at++;
            }
            if (at < count) {
                value += value < 0 ? 0 : valuesAmong(entry, at);
                entry = at;
                row = wanted;
                return;
            }
            held.clear();
            entry = 0;
            value = -1;
            readLevels();
        }
    }

    /** Holds all of the current row with its values, and returns where its entries end. */
    private int rowEnd() {
        if (value < 0) {
            value = 0;
            readValues(valuesAmong(entry, held.definitions().size()));
        }
        for (int end = entry + 1; ; ) {
            int[] repetitions = held.repetitions().elements();
            int count = held.repetitions().size();
            while (end < count && repetitions[end] != 0) {
                end++;
            }
            if (end < count || chunk.leaf().maxRepetition() == 0 || !mayGoOn()) {
                return end;
            }
            end -= entry;
            dropEarlierRows();
            readValues(readLevels());
        }
    }

    /** Whether more entries could belong to the last row that is held. If they are in the next page, that is opened. */
    private boolean mayGoOn() {
        while (requireNonNull(page).entriesRead == page.contents.entries()) {
            if (!chunk.rowsMaySpanPages()
                    || pageNumber + 1 == requireNonNull(chunk.directory()).size()) {
                return false;
            }
            open(pageNumber + 1);
        }
        return true;
    }

    private void dropEarlierRows() {
        if (entry > 0) {
            held.repetitions().removeElements(0, entry);
            held.definitions().removeElements(0, entry);
            FlatVector kept = held.values().slice(value, held.values().size() - value);
            held.values().clear();
            held.values().append(kept, 0, kept.size());
            entry = 0;
            value = 0;
        }
    }

    private void open(int number) {
        PageDirectory directory = requireNonNull(chunk.directory());
        decoded = decoded();
        pageNumber = number;
        pageEnd = directory.firstRow(number + 1);
        page = new Page(
                chunk, chunk.page(number).open(chunk.leaf(), chunk.metadata().codec(), decompressor));
        directory.requireRows(number, page.contents.rows());
    }

    /** Adds the page's next entries to those held, and returns how many have a value. */
    private int readLevels() {
        Page from = requireNonNull(page);
        int first = held.definitions().size();
        int count = Math.min(Batch.ROWS, from.contents.entries() - from.entriesRead);
        int[] repetitions = NestedEncoding.extended(held.repetitions(), count);
        int[] definitions = NestedEncoding.extended(held.definitions(), count);
        if (from.contents.repetitions() != null) {
            from.contents.repetitions().range(from.entriesRead, count, repetitions, first);
        }
        if (from.contents.definitions() != null) {
            from.contents.definitions().range(from.entriesRead, count, definitions, first);
        }
        int excess = 0;
        for (int at = first; at < first + count; at++) {
            definitions[at] -= parentDefinition;
            excess |= defined - definitions[at];
        }
        if (excess < 0) {
            throw PageReader.levelAbove(chunk.leaf().maxDefinition());
        }
        int values = valuesAmong(first, first + count);
        from.entriesRead += count;
        from.valuesRead += values;
        return values;
    }

    private int valuesAmong(int from, int to) {
        return NestedEncoding.valuesAmong(held.definitions().elements(), from, to, defined);
    }

    /** Decodes the values of the last entries that were read. */
    private void readValues(int count) {
        Page from = requireNonNull(page);
        PageReader.Wanted wanted = new PageReader.Wanted(null, 0, count, from.valuesRead - count);
        if (count > 0 && from.values.holdsIds()) {
            from.values.readIds(wanted, ids, 0);
            held.values().gatherValues(chunk.dictionary().entries(), ids, count);
        } else {
            from.values.readValues(wanted, held.values());
        }
    }
}
