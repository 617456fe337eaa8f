package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.NestedEncoding;
import dev.pqlab.reader.decode.Decompressor;
import dev.pqlab.reader.decode.RleDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A page of one leaf of a nested column, cut into {@link NestedEncoding}: one for each row that starts in it. */
final class SlicedPage {
    private final Chunk chunk;
    private final int parentDefinition;
    private final Decompressor decompressor = new Decompressor();
    private final NestedEncoding slice = new NestedEncoding();
    private final BytesVector rows = new BytesVector(0);
    private boolean rowOpen;
    private long decoded;

    /** Levels are counted from the column; where the struct around it is null, they are -1. */
    SlicedPage(Chunk chunk, int page, int parentDefinition) {
        this.chunk = chunk;
        this.parentDefinition = parentDefinition;
        add(page, false);
        int pages = requireNonNull(chunk.directory()).size();
        boolean goesOn = chunk.rowsMaySpanPages();
        for (int next = page + 1; goesOn && next < pages; next++) {
            goesOn = add(next, true);
        }
        if (rowOpen) {
            slice.moveTo(rows);
        }
    }

    static long rowsStartingIn(StoredPage.Contents page) {
        int[] levels = new int[Math.min(Batch.ROWS, page.entries())];
        long rows = 0;
        for (int first = 0; first < page.entries(); first += levels.length) {
            int count = Math.min(levels.length, page.entries() - first);
            requireNonNull(page.repetitions()).range(first, count, levels, 0);
            rows += Arrays.stream(levels, 0, count).filter(level -> level == 0).count();
        }
        return rows;
    }

    BytesVector rows() {
        return rows;
    }

    long decoded() {
        return decoded;
    }

    /** Adds a page's entries, or only those that finish the open row. Returns whether it took them all. */
    private boolean add(int page, boolean onlyToFinish) {
        Leaf leaf = chunk.leaf();
        StoredPage.Contents contents =
                chunk.page(page).open(leaf, chunk.metadata().codec(), decompressor);
        PageReader reader = new PageReader(chunk, contents, new PageReader.Scratch());
        int[] repetitions = new int[Math.min(Batch.ROWS, contents.entries())];
        int[] definitions = new int[repetitions.length];
        RleDecoder repetitionLevels = contents.repetitions();
        RleDecoder definitionLevels =
                contents.definitions() == null ? null : contents.definitions().restarted();
        int[] ids = new int[repetitions.length];
        for (int first = 0; first < contents.entries(); first += repetitions.length) {
            int count = Math.min(repetitions.length, contents.entries() - first);
            read(repetitionLevels, first, count, repetitions);
            if (onlyToFinish && first == 0 && repetitions[0] == 0) {
                return false;
            }
            read(definitionLevels, first, count, definitions);
            PageReader.Wanted wanted = new PageReader.Wanted(null, 0, count, first);
            FlatVector values = leaf.stored().newVector(count);
            if (reader.holdsIds()) {
                reader.readIds(wanted, ids, 0);
                values.gather(chunk.dictionary().entries(), ids, count);
            } else {
                reader.readValues(wanted, values);
            }
            decoded += count;
            for (int i = 0; i < count; i++) {
                if (onlyToFinish && repetitions[i] == 0) {
                    return false;
                }
                addEntry(repetitions[i], definitions[i], values, i);
            }
        }
        return true;
    }

    private static void read(@Nullable RleDecoder levels, int first, int count, int[] out) {
        if (levels != null) {
            levels.range(first, count, out, 0);
        }
    }

    private void addEntry(int repetition, int definition, FlatVector values, int index) {
        if (repetition == 0 && rowOpen) {
            slice.moveTo(rows);
        }
        rowOpen |= repetition == 0;
        if (!rowOpen) {
            // The end of a row that started in an earlier page.
            return;
        }
        if (values.isNull(index)) {
            slice.add(repetition, Math.max(-1, definition - parentDefinition));
        } else {
            slice.add(repetition, definition - parentDefinition, values, index);
        }
    }
}
