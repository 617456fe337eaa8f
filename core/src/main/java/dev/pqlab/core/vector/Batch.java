package dev.pqlab.core.vector;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of some columns. A batch that is handed to a callback is valid only during the call. */
public final class Batch {
    /** The usual number of rows: enough to hide the cost of a call, few enough to stay in the processor's cache. */
    public static final int ROWS = 4096;

    /** The most that a reader may be set to take at a time. */
    public static final int MOST_ROWS = 1 << 16;

    private static final int VALUES_PER_STRIP = 1 << 12;
    private static final int FEWEST_ROWS_PER_STRIP = 32;

    private final @Nullable Vector[] columns;
    private final int size;

    /** Whether nothing will change or reuse the vectors. */
    private final boolean lasting;

    /** Takes the array without copying it. A null stands for a column that has not been read. */
    public Batch(@Nullable Vector[] columns, int size) {
        this(columns, size, false);
    }

    private Batch(@Nullable Vector[] columns, int size, boolean lasting) {
        this.lasting = lasting;
        this.columns = columns;
        this.size = size;
    }

    public static Batch of(List<? extends Vector> columns, int size) {
        return new Batch(columns.toArray(new Vector[0]), size);
    }

    public int size() {
        return size;
    }

    public int width() {
        return columns.length;
    }

    /** Whether a column has been read. */
    public boolean has(int index) {
        return index < columns.length && columns[index] != null;
    }

    public Vector column(int index) {
        return requireNonNull(columns[index], "the column was not read");
    }

    public Batch select(int[] rows, int count) {
        return map(column -> column.select(rows, count), count).lasting();
    }

    public Batch slice(int from, int count) {
        return count == size
                ? this
                : map(column -> column.slice(from, count), count).lasting();
    }

    /**
     * Flat slices, each so small that visiting it row by row stays in the processor's cache. They are cut when they are
     * got.
     */
    public List<Supplier<Batch>> strips() {
        int rows = Math.max(FEWEST_ROWS_PER_STRIP, VALUES_PER_STRIP / Math.max(1, width()));
        return IntStream.iterate(0, from -> from < size, from -> from + rows)
                .<Supplier<Batch>>mapToObj(from ->
                        () -> slice(from, Math.min(rows, size - from)).flat())
                .toList();
    }

    /** The same rows in a batch that may be kept. */
    public Batch copy() {
        return lasting ? this : map(Vector::copy, size).lasting();
    }

    private Batch lasting() {
        return new Batch(columns, size, true);
    }

    /** The same rows without encoded vectors, for code that visits single rows. */
    public Batch flat() {
        return map(Vector::flat, size);
    }

    public Batch firstColumns(int count) {
        return new Batch(Arrays.copyOf(columns, count), size, lasting);
    }

    public Batch withColumn(Vector added) {
        @Nullable Vector[] wider = Arrays.copyOf(columns, columns.length + 1);
        wider[columns.length] = added;
        return new Batch(wider, size);
    }

    /** About what the rows occupy, without their dictionaries. */
    public long usedBytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column == null ? 0 : column.usedBytes();
        }
        return bytes;
    }

    /** How many of its rows take about so many bytes, but at least one and at most a limit. */
    public int rowsIn(long bytes, int most) {
        return (int) Math.max(1, Math.min(most, bytes * Math.max(1, size) / Math.max(1, usedBytes())));
    }

    /** Without the columns at other places than some. */
    public Batch only(BitSet kept) {
        @Nullable Vector[] left = new Vector[columns.length];
        for (int index = kept.nextSetBit(0); index >= 0; index = kept.nextSetBit(index + 1)) {
            left[index] = columns[index];
        }
        return new Batch(left, size);
    }

    /** With the columns that it lacks taken from another batch of its size, which may be wider. */
    public Batch filledFrom(Batch other) {
        @Nullable Vector[] both = Arrays.copyOf(columns, other.width());
        for (int index = 0; index < both.length; index++) {
            both[index] = both[index] == null ? other.columns[index] : both[index];
        }
        return new Batch(both, size);
    }

    public Batch map(UnaryOperator<Vector> change, int newSize) {
        @Nullable Vector[] changed = new Vector[columns.length];
        for (int index = 0; index < columns.length; index++) {
            Vector column = columns[index];
            changed[index] = column == null ? null : change.apply(column);
        }
        return new Batch(changed, newSize);
    }
}
