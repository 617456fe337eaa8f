package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.reader.log.AnswerFingerprint;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects rows to sort stably. Under a LIMIT it keeps little more than the rows that can still make the cut. */
final class Ordering {
    /** About how much is taken in at a time, and held beyond what the LIMIT needs. */
    private static final long SPARE_BYTES = 1 << 19;

    private final List<SortKey> keys;
    private final List<ColumnType> types;
    private final BitSet approximate = new BitSet();
    /** One more than the result needs, to show whether the cut falls between equal rows. */
    private final long keep;

    private BatchBuilder rows;
    /** The last row kept at the latest pruning. A later row matters only if it sorts before this one. */
    private @Nullable Threshold threshold;

    Ordering(Query query) {
        this(query, query.projections().stream().map(Expression::type).toList());
    }

    /** The rows may have further columns, after the query's own. */
    Ordering(Query query, List<ColumnType> types) {
        this.types = types;
        keys = query.order();
        keys.forEach(key -> approximate.set(key.column(), query.isApproximate(key.column())));
        keep = Math.min(query.rowsNeeded(), Integer.MAX_VALUE) + 1;
        rows = new BatchBuilder(types);
    }

    void add(Batch batch) {
        int step = (int) Math.max(1, Math.min(Batch.ROWS, SPARE_BYTES * batch.size() / Math.max(1, batch.usedBytes())));
        for (int from = 0; from < batch.size(); from += step) {
            Batch next = batch.slice(from, Math.min(step, batch.size() - from));
            rows.append(threshold == null ? next : threshold.before(next));
            if (rows.size() >= 2 * keep + (rows.usedBytes() > SPARE_BYTES ? 0 : Batch.ROWS)) {
                Batch kept = sorted();
                rows = new BatchBuilder(types);
                rows.append(kept);
                threshold = thresholdAt(kept.slice(kept.size() - 1, 1));
            }
        }
    }

    private Threshold thresholdAt(Batch row) {
        SortKey first = keys.get(0);
        Value limit = row.column(first.column()).flat().get(0);
        ValueSet values = limit == null
                ? first.nullsFirst() ? ValueSet.EMPTY : ValueSet.ANY_VALUE
                : first.descending()
                        ? ValueSet.from(limit)
                        : ValueSet.from(limit.next()).otherValues();
        return new Threshold(
                keys,
                row,
                new InSet(
                        new ColumnRef(first.column(), types.get(first.column())),
                        first.nullsFirst() || limit == null ? values.or(ValueSet.ONLY_NULL) : values));
    }

    /** A row, and a test of the first key alone that all the rows before it pass. */
    private record Threshold(List<SortKey> keys, Batch row, Condition notAfter) {
        Batch before(Batch batch) {
            int[] chosen = new int[batch.size()];
            Batch near = batch.select(
                            chosen, Marks.toRows(new Evaluator(batch).marksOf(notAfter), batch.size(), chosen))
                    .flat();
            int count = 0;
            for (int index = 0; index < near.size(); index++) {
                if (SortKey.compare(keys, near, index, row, 0) < 0) {
                    chosen[count++] = index;
                }
            }
            return near.select(chosen, count);
        }
    }

    void merge(Ordering later) {
        add(later.rows.view());
    }

    Batch sorted() {
        Batch all = rows.view();
        return all.select(RowSorter.order(all, keys), (int) Math.min(keep, all.size()));
    }

    /** Whether a sorted row has the same keys as the one before it, or sums of floats that rounding could swap. */
    boolean tiesWithPrevious(Batch sorted, long row) {
        if (row <= 0 || row >= sorted.size()) {
            return false;
        }
        int at = (int) row;
        for (SortKey key : keys) {
            if (approximate.get(key.column())
                    && sorted.column(key.column()) instanceof DoubleVector sums
                    && !sums.isNull(at)
                    && !sums.isNull(at - 1)) {
                return AnswerFingerprint.isClose(sums.values()[at - 1], sums.values()[at]);
            }
            if (SortKey.compare(List.of(key), sorted, at - 1, sorted, at) != 0) {
                return false;
            }
        }
        return true;
    }
}
