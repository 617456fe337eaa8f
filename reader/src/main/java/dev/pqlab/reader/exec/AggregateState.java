package dev.pqlab.reader.exec;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate's progress over all groups: its accumulator, the nulls that it met and, for DISTINCT, its values.
 */
final class AggregateState {
    private final Aggregate aggregate;
    private final boolean keyed;
    private final @Nullable Accumulator accumulator;
    private final @Nullable GroupIds distinct;
    private int groupCount;

    /** May be shorter than the groups. */
    private long[] nulls = {};

    /** Without keys there is one group, and a DISTINCT need not say whose each value is. */
    AggregateState(Aggregate aggregate, boolean keyed) {
        this.keyed = keyed;
        this.aggregate = aggregate;
        accumulator = Accumulator.of(aggregate);
        distinct = aggregate.distinct()
                ? new GroupIds(
                        List.of(aggregate.argument().type(), ColumnType.INT).subList(0, keyed ? 2 : 1))
                : null;
    }

    /** Whether this state also has all that another aggregate needs. */
    boolean serves(Aggregate other) {
        return other.argument().equals(aggregate.argument())
                && other.distinct() == aggregate.distinct()
                && (other.kind() == Aggregate.Kind.COUNT
                        || other.kind() == aggregate.kind()
                        || (isSum(other) && isSum(aggregate)));
    }

    private static boolean isSum(Aggregate aggregate) {
        return aggregate.kind() == Aggregate.Kind.SUM || aggregate.kind() == Aggregate.Kind.AVG;
    }

    void grow(int groups) {
        groupCount = groups;
        if (accumulator != null) {
            accumulator.grow(groups);
        }
    }

    /** With no array of groups, every row belongs to {@code onlyGroup}. */
    void add(Vector values, int @Nullable [] groups, int onlyGroup, @Nullable Lanes lanes) {
        int size = values.size();
        if (distinct != null) {
            Vector owners = groups == null || !keyed
                    ? RunVector.of(ColumnType.INT, Value.of(onlyGroup), size)
                    : asVector(size, row -> groups[row]);
            distinct.assign(Batch.of(List.of(values, owners), size), new int[size]);
            return;
        }
        if (values.mayHaveNulls()) {
            nulls = LongArrays.grow(nulls, groupCount);
            byte[] marks = values.nullMarks();
            if (groups == null) {
                nulls[onlyGroup] += Marks.count(marks, size);
            } else {
                for (int row = 0; row < size; row++) {
                    nulls[groups[row]] += marks[row];
                }
            }
        }
        if (accumulator != null && groups == null) {
            accumulator.addAll(values, onlyGroup);
        } else if (accumulator != null && groups != null && (lanes == null || !accumulator.add(values, lanes))) {
            accumulator.add(values.flat(), groups);
        }
    }

    private static LongVector asVector(int size, IntUnaryOperator groupOfRow) {
        LongVector owners = new LongVector(size);
        IntStream.range(0, size).forEach(row -> owners.append(groupOfRow.applyAsInt(row)));
        return owners;
    }

    /**
     * Adds another state, whose group {@code theirs[i]} is {@code own[i]} here. A DISTINCT takes all its groups, in
     * order.
     */
    void merge(AggregateState other, int[] theirs, int[] own) {
        if (other.distinct != null) {
            Batch pairs = other.distinct.keys();
            add(
                    pairs.column(0).flat(),
                    Arrays.stream(ownersOf(pairs)).map(owner -> own[owner]).toArray(),
                    0,
                    null);
            return;
        }
        if (other.nulls.length > 0) {
            nulls = LongArrays.grow(nulls, groupCount);
            for (int i = 0; i < theirs.length; i++) {
                nulls[own[i]] += other.nullsOf(theirs[i]);
            }
        }
        if (accumulator != null) {
            accumulator.merge(requireNonNull(other.accumulator), theirs, own);
        }
    }

    private long nullsOf(int group) {
        return group < nulls.length ? nulls[group] : 0;
    }

    private int[] ownersOf(Batch pairs) {
        return !keyed
                ? new int[pairs.size()]
                : Arrays.stream(((LongVector) pairs.column(1).flat()).values(), 0, pairs.size())
                        .mapToInt(Math::toIntExact)
                        .toArray();
    }

    /** The results of an aggregate that this state serves. */
    FlatVector results(Aggregate wanted, long[] rowsOfGroup, int groups) {
        if (distinct != null) {
            Batch pairs = distinct.keys();
            int[] owners = ownersOf(pairs);
            long[] valuesOfGroup = new long[groups];
            Arrays.stream(owners).forEach(owner -> valuesOfGroup[owner]++);
            AggregateState plain =
                    new AggregateState(new Aggregate(aggregate.kind(), aggregate.argument(), false), keyed);
            plain.grow(groups);
            plain.add(pairs.column(0), owners, 0, null);
            return plain.results(wanted, valuesOfGroup, groups);
        }
        FlatVector results = FlatVector.of(wanted.type(), groups);
        for (int group = 0; group < groups; group++) {
            long values = rowsOfGroup[group] - nullsOf(group);
            if (accumulator == null || wanted.kind() == Aggregate.Kind.COUNT) {
                ((LongVector) results).append(values);
            } else if (values == 0) {
                results.appendNull();
            } else if (wanted.kind() == Aggregate.Kind.AVG) {
                ((DoubleVector) results).append(accumulator.mean(group, values));
            } else {
                accumulator.appendResult(group, results);
            }
        }
        return results;
    }
}
