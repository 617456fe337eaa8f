package dev.pqlab.core.vector;

import dev.pqlab.core.schema.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A growable column with one slot for each row. The slot of a null row holds zero or no bytes, so sums and copies need
 * not look at nulls. Methods that take another vector need one of the same class.
 */
public abstract sealed class FlatVector implements Vector permits LongVector, DoubleVector, BytesVector {
    int size;
    /** May be shorter than the vector; rows beyond it are not null. */
    private boolean @Nullable [] nulls;

    public static FlatVector of(ColumnType type, int capacity) {
        if (type.isHeldAsBytes()) {
            return new BytesVector(capacity);
        }
        return type.kind() == ColumnType.Kind.FLOAT ? new DoubleVector(capacity) : new LongVector(capacity);
    }

    /** A new, empty vector of this class. */
    public abstract FlatVector empty(int capacity);

    /** Compares two rows that are not null. */
    public abstract int compare(int row, FlatVector other, int otherRow);

    /** Equal for rows that compare equal; not mixed. */
    abstract long hash(int row);

    /** Bytes that the rows occupy, without spare capacity. */
    public abstract long usedBytes();

    abstract Value valueAt(int row);

    abstract void appendValue(Value value);

    abstract void appendZero();

    abstract void appendValues(FlatVector source, int from, int count);

    /** Like {@link #gather}, for rows known not to be null. */
    public abstract void gatherValues(FlatVector source, int[] rows, int count);

    @Override
    public final int size() {
        return size;
    }

    public void clear() {
        size = 0;
        nulls = null;
    }

    public final boolean hasNulls() {
        return nulls != null;
    }

    public final boolean isNull(int row) {
        return nulls != null && row < nulls.length && nulls[row];
    }

    /** Marks a row whose slot already holds zero or no bytes. */
    public final void markNull(int row) {
        if (nulls == null) {
            nulls = new boolean[Math.max(size, row + 1)];
        } else if (row >= nulls.length) {
            nulls = Arrays.copyOf(nulls, grown(nulls.length, Math.max(size, row + 1)));
        }
        nulls[row] = true;
    }

    public final @Nullable Value get(int row) {
        return isNull(row) ? null : valueAt(row);
    }

    public final void append(@Nullable Value value) {
        if (value == null) {
            appendNull();
        } else {
            appendValue(value);
        }
    }

    public final void appendNull() {
        appendZero();
        markNull(size - 1);
    }

    /** Appends consecutive rows of another vector. */
    public final void append(FlatVector source, int from, int count) {
        int start = size;
        appendValues(source, from, count);
        for (int i = 0; source.hasNulls() && i < count; i++) {
            if (source.isNull(from + i)) {
                markNull(start + i);
            }
        }
    }

    /** Appends the given rows of another vector, in the given order. */
    public final void gather(FlatVector source, int[] rows, int count) {
        int start = size;
        gatherValues(source, rows, count);
        for (int i = 0; source.hasNulls() && i < count; i++) {
            if (source.isNull(rows[i])) {
                markNull(start + i);
            }
        }
    }

    @Override
    public final FlatVector flat() {
        return this;
    }

    @Override
    public final FlatVector select(int[] rows, int count) {
        FlatVector selected = empty(count);
        selected.gather(this, rows, count);
        return selected;
    }

    @Override
    public final FlatVector copy() {
        FlatVector copy = empty(size);
        copy.append(this, 0, size);
        return copy;
    }

    /** A capacity that holds {@code needed} and keeps repeated growth linear. */
    static int grown(int capacity, long needed) {
        int largestArray = Integer.MAX_VALUE - 16;
        if (needed > largestArray) {
            throw new OutOfMemoryError("one column in memory is limited to 2 GiB of text or 2 billion rows");
        }
        return (int) Math.min(largestArray, Math.max(needed, capacity + (capacity >> 1) + 16L));
    }

    @Override
    public final boolean mayHaveNulls() {
        return hasNulls();
    }
}
