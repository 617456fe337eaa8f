package dev.pqlab.core.vector;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One value, or null, repeated.
 *
 * @param single a vector of one row, which never changes
 */
public record RunVector(FlatVector single, int size) implements Vector {
    public static RunVector of(ColumnType type, @Nullable Value value, int size) {
        FlatVector single = FlatVector.of(type, 1);
        single.append(value);
        return new RunVector(single, size);
    }

    @Override
    public FlatVector flat() {
        if (single instanceof LongVector number && number.isPlain()) {
            LongVector filled = new LongVector(size);
            filled.extend(size);
            Arrays.fill(filled.values(), number.values()[0]);
            return filled;
        }
        return single.select(new int[size], size);
    }

    @Override
    public Vector select(int[] rows, int count) {
        return new RunVector(single, count);
    }

    @Override
    public Vector copy() {
        return this;
    }

    @Override
    public boolean mayHaveNulls() {
        return single.hasNulls();
    }

    @Override
    public Vector slice(int from, int count) {
        return new RunVector(single, count);
    }

    @Override
    public byte[] nullMarks() {
        byte[] marks = new byte[size];
        Arrays.fill(marks, single.nullMarks()[0]);
        return marks;
    }
}
