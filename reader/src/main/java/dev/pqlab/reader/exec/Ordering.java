package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.reader.log.AnswerFingerprint;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects rows to sort stably. Under a LIMIT it keeps little more than the rows that can still make the cut. */
final class Ordering {
    private final List<SortKey> keys;
    private final List<ColumnType> types;
    private final BitSet approximate = new BitSet();
    /** One more than the result needs, to show whether the cut falls between equal rows. */
    private final long keep;

    private BatchBuilder rows;
    /** The last row kept at the latest pruning. A later row matters only if it sorts before this one. */
    private @Nullable Batch threshold;

    Ordering(Query query) {
        keys = query.order();
        keys.forEach(key -> approximate.set(key.column(), query.isApproximate(key.column())));
        types = query.projections().stream().map(Expression::type).toList();
        keep = Math.min(query.rowsNeeded(), Integer.MAX_VALUE) + 1;
        rows = new BatchBuilder(types);
    }

    void add(Batch batch) {
        rows.append(threshold == null ? batch : before(threshold, batch.flat()));
        if (rows.size() >= 2 * keep + Batch.ROWS) {
            Batch kept = sorted();
            rows = new BatchBuilder(types);
            rows.append(kept);
            threshold = kept.slice(kept.size() - 1, 1);
        }
    }

    private Batch before(Batch limit, Batch batch) {
        int[] chosen = IntStream.range(0, batch.size())
                .filter(row -> SortKey.compare(keys, batch, row, limit, 0) < 0)
                .toArray();
        return batch.select(chosen, chosen.length);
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
