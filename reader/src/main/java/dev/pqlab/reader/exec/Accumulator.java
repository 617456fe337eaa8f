package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The state of one aggregate for every group. Nulls change nothing. */
interface Accumulator {
    /** Makes room for groups numbered below this. */
    void grow(int groups);

    /** Adds each value to its row's group. */
    void add(FlatVector values, int[] groups);

    /** Does the same through lanes, or does nothing and returns false. */
    default boolean add(Vector values, Lanes lanes) {
        return false;
    }

    /** Adds all the values to one group. */
    void addAll(Vector values, int group);

    /** Adds the state of another accumulator of this class, whose group {@code theirs[i]} is {@code own[i]} here. */
    void merge(Accumulator other, int[] theirs, int[] own);

    /** Appends the result of a group that has had a value. */
    void appendResult(int group, FlatVector out);

    /** The mean of a group that has had this many values, and at least one. Only sums have one. */
    default double mean(int group, long values) {
        throw new IllegalStateException("only a sum has a mean");
    }

    /** Null for a count, which needs no more than the number of values. */
    static @Nullable Accumulator of(Aggregate aggregate) {
        ColumnType input = aggregate.argument().type();
        return switch (aggregate.kind()) {
            case COUNT -> null;
            case SUM, AVG -> input.kind() == ColumnType.Kind.FLOAT ? new FloatSum() : new ExactSum(input.scale());
            case MIN, MAX -> new Extreme(aggregate.kind() == Aggregate.Kind.MAX);
        };
    }
}
