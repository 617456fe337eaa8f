package dev.pqlab.core.expression;

import dev.pqlab.core.schema.Value;
import org.jspecify.annotations.Nullable;

/**
 * What is certain of some values. The bounds need not be values that occur.
 *
 * @param min at or below every value but NaN; null if unknown
 * @param max at or above every value but NaN; null if unknown
 * @param mayHaveValues false only if every row is null
 */
public record Zone(
        @Nullable Value min, @Nullable Value max, boolean mayHaveNulls, boolean mayHaveValues, boolean mayHaveNaN) {
    public static final Zone UNKNOWN = new Zone(null, null, true, true, true);
    public static final Zone ONLY_NULLS = new Zone(null, null, true, false, false);

    public static Zone between(Value min, Value max) {
        return new Zone(min, max, false, true, false);
    }

    public static Zone of(@Nullable Value value) {
        return value == null ? ONLY_NULLS : between(value, value);
    }
}
