package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.RunVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups rows and aggregates them. Each morsel has its own, and they are merged in the table's order. */
final class Aggregation {
    private final Query.Grouping grouping;
    private final @Nullable GroupIds ids;
    private final List<AggregateState> states;
    private long[] rowsOfGroup = {};
    private int[] groupOfRow = {};

    Aggregation(Query.Grouping grouping) {
        this.grouping = grouping;
        ids = grouping.keys().isEmpty()
                ? null
                : new GroupIds(grouping.keys().stream().map(Expression::type).toList());
        states = grouping.aggregates().stream().map(AggregateState::new).toList();
        grow();
    }

    private int groups() {
        return ids == null ? 1 : ids.size();
    }

    private void grow() {
        rowsOfGroup = LongArrays.grow(rowsOfGroup, groups());
        states.forEach(state -> state.grow(groups()));
    }

    void add(Batch batch) {
        Evaluator rows = new Evaluator(batch);
        Batch keys = rows.project(grouping.keys());
        boolean oneGroup = IntStream.range(0, keys.width()).allMatch(index -> keys.column(index) instanceof RunVector);
        int[] groups = assign(oneGroup ? keys.slice(0, 1) : keys);
        if (oneGroup) {
            rowsOfGroup[groups[0]] += batch.size();
        } else {
            countRows(groups, batch.size());
        }
        for (int index = 0; index < states.size(); index++) {
            states.get(index)
                    .add(
                            rows.valuesOf(grouping.aggregates().get(index).argument()),
                            oneGroup ? null : groups,
                            groups[0]);
        }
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

    private Batch keys() {
        return ids == null ? Batch.of(List.of(), 1) : ids.keys();
    }

    void merge(Aggregation other) {
        int[] groups = assign(other.keys());
        for (int group = 0; group < other.groups(); group++) {
            rowsOfGroup[groups[group]] += other.rowsOfGroup[group];
        }
        for (int index = 0; index < states.size(); index++) {
            states.get(index).merge(other.states.get(index), groups, other.groups());
        }
    }

    /** The groups that HAVING keeps, in order of first appearance. */
    Evaluator results() {
        List<Expression> known = new ArrayList<>(grouping.keys());
        known.addAll(grouping.aggregates());
        Batch results = keys();
        for (AggregateState state : states) {
            results = results.withColumn(state.results(rowsOfGroup, groups()));
        }
        Evaluator taken = Evaluator.knowing(known, results);
        for (Map.Entry<Aggregate, Expression> derived : grouping.derived().entrySet()) {
            known.add(derived.getKey());
            results = results.withColumn(taken.valuesOf(derived.getValue()));
        }
        return Evaluator.knowing(known, results).where(grouping.having());
    }
}
