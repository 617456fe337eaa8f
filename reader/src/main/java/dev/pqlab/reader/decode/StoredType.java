package dev.pqlab.reader.decode;

import dev.pqlab.core.convention.Rebase;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/**
 * A column's type together with the way its values are stored.
 *
 * @param width bytes of each value, or {@link #VARIABLE}
 * @param rebase null unless the values are in Spark's legacy calendar
 */
public record StoredType(
        ColumnType type,
        ValueFormat format,
        int width,
        @Nullable Rebase rebase) {
    public static final int VARIABLE = -1;

    public StoredType(ColumnType type, ValueFormat format, int width) {
        this(type, format, width, null);
    }

    public FlatVector newVector(int capacity) {
        return FlatVector.of(type, capacity);
    }

    /** A bound from statistics, in its stored calendar. Null if it is unusable: of the wrong length, or NaN. */
    public @Nullable Value bound(byte[] plain) {
        if (format != ValueFormat.BYTES && (width == VARIABLE ? plain.length == 0 : plain.length != width)) {
            return null;
        }
        FlatVector one = newVector(1);
        format.append(plain, 0, plain.length, one);
        Value value = one.get(0);
        return value instanceof Value.Real real && Double.isNaN(real.number()) ? null : value;
    }
}
