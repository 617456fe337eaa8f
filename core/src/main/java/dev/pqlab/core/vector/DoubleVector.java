package dev.pqlab.core.vector;

import dev.pqlab.core.schema.FloatRanks;
import dev.pqlab.core.schema.Value;
import java.util.Arrays;

/** Floating-point values of any width, held as doubles. */
public final class DoubleVector extends FlatVector {
    private double[] values;

    public DoubleVector(int capacity) {
        values = new double[capacity];
    }

    /** The live slots; growth replaces the array. */
    public double[] values() {
        return values;
    }

    /** Adds rows whose slots the caller then fills, and returns the first one. */
    public int extend(int count) {
        if (count > values.length - size) {
            values = Arrays.copyOf(values, grown(values.length, (long) size + count));
        }
        size += count;
        return size - count;
    }

    public void append(double value) {
        int row = extend(1);
        values[row] = value;
    }

    /** Makes rows null wherever another vector of the same size is null. */
    public void copyNulls(FlatVector source) {
        if (!source.hasNulls()) {
            return;
        }
        byte[] marks = source.nullMarks();
        for (int row = 0; row < size; row++) {
            values[row] = Double.longBitsToDouble(Double.doubleToRawLongBits(values[row]) & (marks[row] - 1));
        }
        markLike(source);
    }

    @Override
    public DoubleVector empty(int capacity) {
        return new DoubleVector(capacity);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        return Long.compare(FloatRanks.rank(values[row]), FloatRanks.rank(((DoubleVector) other).values[otherRow]));
    }

    @Override
    public long[] ranks() {
        long[] ranks = new long[size];
        for (int row = 0; row < size; row++) {
            ranks[row] = FloatRanks.rank(values[row]);
        }
        return ranks;
    }

    @Override
    long hash(int row) {
        return FloatRanks.rank(values[row]);
    }

    @Override
    public long usedBytes() {
        return (long) size * Double.BYTES;
    }

    @Override
    Value valueAt(int row) {
        return new Value.Real(values[row]);
    }

    @Override
    void appendValue(Value value) {
        append(((Value.Real) value).number());
    }

    @Override
    void appendZero() {
        append(0.0);
    }

    @Override
    void appendValues(FlatVector source, int from, int count) {
        int start = extend(count);
        System.arraycopy(((DoubleVector) source).values, from, values, start, count);
    }

    @Override
    void overwriteValues(int from, FlatVector source) {
        System.arraycopy(((DoubleVector) source).values, 0, values, from, source.size);
    }

    @Override
    public void gatherValues(FlatVector source, int[] rows, int count) {
        int start = extend(count);
        double[] from = ((DoubleVector) source).values;
        double[] to = values;
        for (int i = 0; i < count; i++) {
            to[start + i] = from[rows[i]];
        }
    }
}
