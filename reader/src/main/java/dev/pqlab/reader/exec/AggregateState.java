package dev.pqlab.reader.exec;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Value;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One aggregate's progress over all groups: its accumulator, the nulls that it met and, for DISTINCT, its values. */
final class AggregateState {
    private final Aggregate aggregate;
    private final @Nullable Accumulator accumulator;
    private final @Nullable GroupIds distinct;
    private long[] nulls = {};

    AggregateState(Aggregate aggregate) {
        this.aggregate = aggregate;
        accumulator = Accumulator.of(aggregate);
        distinct = aggregate.distinct()
                ? new GroupIds(List.of(ColumnType.INT, aggregate.argument().type()))
                : null;
    }

    void grow(int groups) {
        nulls = LongArrays.grow(nulls, groups);
        if (accumulator != null) {
            accumulator.grow(groups);
        }
    }

    /** With no array of groups, every row belongs to {@code onlyGroup}. */
    void add(Vector values, int @Nullable [] groups, int onlyGroup) {
        int size = values.size();
        if (distinct != null) {
            Vector owners = groups == null
                    ? RunVector.of(ColumnType.INT, Value.of(onlyGroup), size)
                    : asVector(size, row -> groups[row]);
            distinct.assign(Batch.of(List.of(owners, values), size), new int[size]);
            return;
        }
        if (values.mayHaveNulls()) {
            FlatVector flat = values.flat();
            for (int row = 0; row < size; row++) {
                nulls[groups == null ? onlyGroup : groups[row]] += flat.isNull(row) ? 1 : 0;
            }
        }
        if (accumulator != null && groups == null) {
            accumulator.addAll(values, onlyGroup);
        } else if (accumulator != null && groups != null) {
            accumulator.add(values.flat(), groups);
        }
    }

    private static LongVector asVector(int size, IntUnaryOperator groupOfRow) {
        LongVector owners = new LongVector(size);
        IntStream.range(0, size).forEach(row -> owners.append(groupOfRow.applyAsInt(row)));
        return owners;
    }

    /** Adds another state, whose group i is {@code groups[i]} here. */
    void merge(AggregateState other, int[] groups, int count) {
        if (other.distinct != null) {
            Batch pairs = other.distinct.keys();
            add(
                    pairs.column(1),
                    Arrays.stream(ownersOf(pairs)).map(owner -> groups[owner]).toArray(),
                    0);
            return;
        }
        for (int group = 0; group < count; group++) {
            nulls[groups[group]] += other.nulls[group];
        }
        if (accumulator != null) {
            accumulator.merge(requireNonNull(other.accumulator), groups, count);
        }
    }

    private static int[] ownersOf(Batch pairs) {
        return Arrays.stream(((LongVector) pairs.column(0).flat()).values(), 0, pairs.size())
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    FlatVector results(long[] rowsOfGroup, int groups) {
        if (distinct != null) {
            Batch pairs = distinct.keys();
            int[] owners = ownersOf(pairs);
            long[] valuesOfGroup = new long[groups];
            Arrays.stream(owners).forEach(owner -> valuesOfGroup[owner]++);
            AggregateState plain = new AggregateState(new Aggregate(aggregate.kind(), aggregate.argument(), false));
            plain.grow(groups);
            plain.add(pairs.column(1), owners, 0);
            return plain.results(valuesOfGroup, groups);
        }
        FlatVector results = FlatVector.of(aggregate.type(), groups);
        for (int group = 0; group < groups; group++) {
            long values = rowsOfGroup[group] - nulls[group];
            if (accumulator == null) {
                ((LongVector) results).append(values);
            } else if (values == 0) {
                results.appendNull();
            } else {
                accumulator.appendResult(group, values, results);
            }
        }
        return results;
    }
}
