package dev.pqlab.core.expression;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates terms over one batch. An expression that occurs twice is computed once, and a term over a single encoded
 * column once for each dictionary entry or run.
 */
public final class Evaluator {
    private final Batch batch;
    private final Map<Expression, Vector> known = new HashMap<>();

    public Evaluator(Batch batch) {
        this.batch = batch;
    }

    /** An evaluator for rows that have no columns, only the given results: the groups of an aggregation, say. */
    public static Evaluator knowing(List<? extends Expression> expressions, Batch results) {
        Evaluator evaluator = new Evaluator(Batch.of(List.of(), results.size()));
        for (int index = 0; index < expressions.size(); index++) {
            evaluator.known.put(expressions.get(index), results.column(index));
        }
        return evaluator;
    }

    public int size() {
        return batch.size();
    }

    Vector column(int slot) {
        return batch.column(slot);
    }

    public Evaluator select(int[] rows, int count) {
        Evaluator selected = new Evaluator(batch.select(rows, count));
        known.forEach((expression, values) -> selected.known.put(expression, values.select(rows, count)));
        return selected;
    }

    public Batch project(List<Expression> expressions) {
        Vector[] columns = new Vector[expressions.size()];
        Arrays.setAll(columns, index -> valuesOf(expressions.get(index)));
        return new Batch(columns, size());
    }

    public Vector valuesOf(Expression expression) {
        if (expression instanceof ColumnRef column && batch.width() > 0) {
            return column(column.slot());
        }
        Vector values = known.get(expression);
        if (values == null) {
            values = compute(expression);
            known.put(expression, values);
        }
        return values;
    }

    private Vector compute(Expression expression) {
        int slot = onlySlot(expression);
        Vector input = slot < 0 ? null : column(slot);
        if (input instanceof RunVector run) {
            return new RunVector(over(slot, run.single()).valuesOf(expression).flat(), size());
        }
        if (input instanceof DictionaryVector encoded
                && encoded.dictionary().entries().size() <= Batch.ROWS) {
            Dictionary results = encoded.dictionary()
                    .derive(
                            expression,
                            Dictionary.class,
                            entries -> new Dictionary(
                                    over(slot, entries).valuesOf(expression).flat()));
            return new DictionaryVector(results, encoded.ids(), size(), usesNull(results, encoded.ids()));
        }
        return expression.evaluate(this);
    }

    private boolean usesNull(Dictionary dictionary, int[] ids) {
        FlatVector entries = dictionary.entries();
        for (int row = 0; entries.hasNulls() && row < size(); row++) {
            if (entries.isNull(ids[row])) {
                return true;
            }
        }
        return false;
    }

    /** Sets each row's byte to 1 if the condition chooses it and 0 if not. */
    public void mark(Condition condition, byte[] marks) {
        int slot = onlySlot(condition);
        Vector input = slot < 0 ? null : column(slot);
        if (input instanceof RunVector run) {
            Arrays.fill(marks, 0, size(), over(slot, run.single()).marksOf(condition)[0]);
        } else if (input instanceof DictionaryVector encoded) {
            lookUp(marksOfEntries(condition, slot, encoded.dictionary()), encoded.ids(), marks, size());
        } else {
            condition.evaluate(this, marks);
        }
    }

    /** A condition on one column, for each entry of that column's dictionary. */
    public static byte[] marksOfEntries(Condition condition, int slot, Dictionary dictionary) {
        return dictionary.derive(
                condition, byte[].class, entries -> over(slot, entries).marksOf(condition));
    }

    private static void lookUp(byte[] markOfEntry, int[] ids, byte[] marks, int size) {
        for (int row = 0; row < size; row++) {
            marks[row] = markOfEntry[ids[row]];
        }
    }

    public byte[] marksOf(Condition condition) {
        byte[] marks = new byte[size()];
        mark(condition, marks);
        return marks;
    }

    /** The slot that alone decides a term's result, if the term is safe on values that no row has; else -1. */
    private int onlySlot(Term term) {
        BitSet slots = term.slots();
        return batch.width() > 0 && slots.cardinality() == 1 && !term.canFail() ? slots.nextSetBit(0) : -1;
    }

    /** An evaluator for rows that have just one column. */
    public static Evaluator over(int slot, FlatVector values) {
        @Nullable Vector[] columns = new Vector[slot + 1];
        columns[slot] = values;
        return new Evaluator(new Batch(columns, values.size()));
    }
}
