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

    /** Adds all the values to one group. */
    void addAll(Vector values, int group);

    /** Adds the state of another accumulator of this class, whose group i is {@code groups[i]} here. */
    void merge(Accumulator other, int[] groups, int count);

    /** Appends a group's result, given how many values it had, which is at least one. */
    void appendResult(int group, long values, FlatVector out);

    /** Null for a count, which needs no more than the number of values. */
    static @Nullable Accumulator of(Aggregate aggregate) {
        ColumnType input = aggregate.argument().type();
        boolean average = aggregate.kind() == Aggregate.Kind.AVG;
        return switch (aggregate.kind()) {
            case COUNT -> null;
            case SUM, AVG ->
                input.kind() == ColumnType.Kind.FLOAT ? new FloatSum(average) : new ExactSum(average, input.scale());
            case MIN, MAX -> new Extreme(aggregate.kind() == Aggregate.Kind.MAX);
        };
    }
}
