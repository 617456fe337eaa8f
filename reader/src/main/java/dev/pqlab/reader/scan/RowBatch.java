package dev.pqlab.reader.scan;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A stretch of rows on its way through a filter: who is left, and their columns so far. */
public final class RowBatch {
    private final long firstRow;
    private final int span;
    private final @Nullable Vector[] columns;
    /** Ascending offsets from the first row; null while every row is left. */
    private int @Nullable [] picks;

    private int size;
    /** The picks at one bit a row, while the batch waits. */
    private @Nullable BitSet packed;

    public RowBatch(long firstRow, int span, int width) {
        this.firstRow = firstRow;
        this.span = span;
        columns = new Vector[width];
        size = span;
    }

    /** Buffers that filtering reuses. One thread's own. */
    public static final class Scratch {
        private final byte[] marks;
        private final int[] rows;

        public Scratch(int batchRows) {
            marks = new byte[batchRows];
            rows = new int[batchRows];
        }
    }

    public long firstRow() {
        return firstRow;
    }

    public int size() {
        return size;
    }

    public int @Nullable [] picks() {
        if (packed != null) {
            picks = packed.stream().toArray();
            packed = null;
        }
        return picks;
    }

    /** The table's number for one of the rows that are left. */
    public long row(int index) {
        int[] offsets = picks();
        return firstRow + (offsets == null ? index : offsets[index]);
    }

    /** The index of the first row left whose number is at least the given one. */
    public int indexOf(long row) {
        if (row >= firstRow + span) {
            return size;
        }
        int offset = (int) Math.max(0, row - firstRow);
        int[] offsets = picks();
        int found = offsets == null ? offset : Arrays.binarySearch(offsets, 0, size, offset);
        return found >= 0 ? found : -found - 1;
    }

    boolean has(int slot) {
        return columns[slot] != null;
    }

    /** Gives a column its values for the rows that are left. */
    void set(int slot, Vector values) {
        columns[slot] = values;
    }

    LongVector rowNumbers() {
        LongVector numbers = new LongVector(size);
        for (int index = 0; index < size; index++) {
            numbers.append(row(index));
        }
        return numbers;
    }

    /** Keeps the rows that a condition chooses, and of the columns only those that are still needed. */
    void filter(Condition condition, BitSet stillNeeded, Scratch scratch) {
        new Evaluator(batch()).mark(condition, scratch.marks);
        int count = Marks.toRows(scratch.marks, size, scratch.rows);
        for (int slot = 0; slot < columns.length; slot++) {
            Vector column = columns[slot];
            if (column != null) {
                columns[slot] =
                        !stillNeeded.get(slot) ? null : count == size ? column : column.select(scratch.rows, count);
            }
        }
        if (count < size) {
            int[] kept = Arrays.copyOf(scratch.rows, count);
            int[] before = picks;
            for (int index = 0; before != null && index < count; index++) {
                kept[index] = before[kept[index]];
            }
            picks = kept;
            size = count;
        }
    }

    /**
     * Makes the batch safe to keep while its columns' buffers are reused. A compact batch gives up its columns, and
     * takes about one bit for each row.
     */
    public void detach(boolean compact) {
        for (int slot = 0; slot < columns.length; slot++) {
            Vector column = columns[slot];
            columns[slot] = compact || column == null ? null : column.copy();
        }
        if (compact && picks != null) {
            packed = new BitSet(span);
            Arrays.stream(picks).forEach(packed::set);
            picks = null;
        }
    }

    public Batch batch() {
        return new Batch(columns, size);
    }
}
