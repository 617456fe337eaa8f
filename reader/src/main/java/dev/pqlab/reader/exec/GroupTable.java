package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some groups, with the state of every aggregate for each. One thread changes it at a time. */
final class GroupTable {
    private final Query.Grouping grouping;
    private final @Nullable GroupIds ids;
    private final List<AggregateState> states = new ArrayList<>();

    /** The keys, and then the argument of each state. */
    private final List<Expression> inputs;

    private final boolean anyDistinct;
    private final Lanes lanes = new Lanes();
    private long[] rowsOfGroup = {};
    private int[] groupOfRow = {};

    GroupTable(Query.Grouping grouping) {
        this.grouping = grouping;
        ids = grouping.keys().isEmpty()
                ? null
                : new GroupIds(grouping.keys().stream().map(Expression::type).toList());
        inputs = new ArrayList<>(grouping.keys());
        anyDistinct = grouping.aggregates().stream().anyMatch(Aggregate::distinct);
        // A count can share any state of its argument, so it comes last.
        for (boolean counts : new boolean[] {false, true}) {
            for (Aggregate aggregate : grouping.aggregates()) {
                if ((aggregate.kind() == Aggregate.Kind.COUNT) == counts
                        && stateOf(aggregate).isEmpty()) {
                    states.add(new AggregateState(aggregate, ids != null));
                    inputs.add(aggregate.argument());
                }
            }
        }
        grow();
    }

    private Optional<AggregateState> stateOf(Aggregate aggregate) {
        return states.stream().filter(state -> state.serves(aggregate)).findFirst();
    }

    int groups() {
        return ids == null ? 1 : ids.size();
    }

    /** Ascending keys need no hash table, and the values of a DISTINCT are not kept group by group. */
    boolean gainsFromPartitions() {
        return ids != null && !ids.isAscending() && !anyDistinct;
    }

    long roughBytes() {
        return (ids == null ? 0 : ids.keyBytes()) + (long) groups() * Long.BYTES * (inputs.size() + 4);
    }

    private void grow() {
        rowsOfGroup = LongArrays.grow(rowsOfGroup, groups());
        states.forEach(state -> state.grow(groups()));
    }

    /** What {@link #add} takes for some of the scan's rows. */
    Batch inputsOf(Batch rows) {
        return new Evaluator(rows).project(inputs);
    }

    int keyCount() {
        return grouping.keys().size();
    }

    /** Returns the group of each row, or only of the first if all the keys are runs. The array is reused. */
    int[] add(Batch values) {
        int size = values.size();
        if (size == 0) {
            return groupOfRow;
        }
        Batch keys = values.firstColumns(keyCount());
        boolean oneGroup = true;
        for (int index = 0; index < keys.width(); index++) {
            oneGroup &= keys.column(index) instanceof RunVector;
        }
        int[] groups = assign(oneGroup ? keys.slice(0, 1) : keys);
        boolean few = !oneGroup && lanes.take(groups, size, groups());
        if (oneGroup) {
            rowsOfGroup[groups[0]] += size;
        } else if (few) {
            long[] counts = lanes.counts();
            for (int group = 0; group < counts.length; group++) {
                rowsOfGroup[group] += counts[group];
            }
        } else {
            countRows(groups, size);
        }
        for (int index = 0; index < states.size(); index++) {
            states.get(index)
                    .add(values.column(keys.width() + index), oneGroup ? null : groups, groups[0], few ? lanes : null);
        }
        return groups;
    }

    private void countRows(int[] groups, int size) {
        long[] counts = rowsOfGroup;
        for (int row = 0; row < size; row++) {
            counts[groups[row]]++;
        }
    }

    private int[] assign(Batch keys) {
        groupOfRow = IntArrays.ensureCapacity(groupOfRow, keys.size(), 0);
        if (ids != null) {
            ids.assign(keys, groupOfRow);
            grow();
        }
        return groupOfRow;
    }

    Batch keys() {
        return ids == null ? Batch.of(List.of(), 1) : ids.keys();
    }

    void merge(GroupTable other) {
        merge(other, other.keys(), Marks.allRows(other.groups()));
    }

    /**
     * Adds some of another table's groups, which have the given keys, and returns their numbers here in an array that
     * is reused. With a DISTINCT, they must be all of them.
     */
    int[] merge(GroupTable other, Batch keys, int[] theirs) {
        int[] own = assign(keys);
        for (int i = 0; i < theirs.length; i++) {
            rowsOfGroup[own[i]] += other.rowsOfGroup[theirs[i]];
        }
        for (int index = 0; index < states.size(); index++) {
            states.get(index).merge(other.states.get(index), theirs, own);
        }
        return own;
    }

    /** Some expressions, and then any extra column, for the groups that HAVING keeps, in order of first appearance. */
    Batch results(List<Expression> projections, @Nullable Vector extra) {
        List<Expression> known = new ArrayList<>(grouping.keys());
        known.addAll(grouping.aggregates());
        Batch results = keys();
        for (Aggregate aggregate : grouping.aggregates()) {
            results = results.withColumn(stateOf(aggregate).orElseThrow().results(aggregate, rowsOfGroup, groups()));
        }
        Evaluator taken = Evaluator.knowing(known, results);
        for (Map.Entry<Aggregate, Expression> derived : grouping.derived().entrySet()) {
            known.add(derived.getKey());
            results = results.withColumn(taken.valuesOf(derived.getValue()));
        }
        Evaluator all = Evaluator.knowing(known, results);
        if (grouping.having().equals(Junction.TRUE)) {
            return extra == null
                    ? all.project(projections)
                    : all.project(projections).withColumn(extra);
        }
        int[] kept = new int[groups()];
        int count = Marks.toRows(all.marksOf(grouping.having()), groups(), kept);
        Batch chosen = all.select(kept, count).project(projections);
        return extra == null ? chosen : chosen.withColumn(extra.select(kept, count));
    }
}
