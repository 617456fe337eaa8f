package dev.pqlab.reader.companion;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Chooses rows by their numbers. The bitmap must not change. */
final class RowSet implements Condition {
    private final ColumnRef rowNumber;
    private final RoaringBitmap rows;

    RowSet(ColumnRef rowNumber, RoaringBitmap rows) {
        this.rowNumber = rowNumber;
        this.rows = rows;
    }

    @Override
    public List<Expression> inputs() {
        return List.of(rowNumber);
    }

    @Override
    public void evaluate(Evaluator batch, byte[] marks) {
        long[] numbers = ((LongVector) batch.valuesOf(rowNumber).flat()).values();
        int size = batch.size();
        if (size > 0 && numbers[size - 1] - numbers[0] == size - 1) {
            int first = (int) numbers[0];
            Arrays.fill(marks, 0, size, (byte) 0);
            rows.forEachInRange(first, size, row -> marks[row - first] = 1);
            return;
        }
        for (int row = 0; row < size; row++) {
            marks[row] = (byte) (rows.contains((int) numbers[row]) ? 1 : 0);
        }
    }

    @Override
    public Verdict judge(Zones zones) {
        Zone zone = rowNumber.zone(zones);
        if (!(zone.min() instanceof Value.Exact first && zone.max() instanceof Value.Exact last)) {
            return Verdict.MAYBE;
        }
        long from = first.units().longValue();
        long to = last.units().longValue() + 1;
        return !rows.intersects(from, to)
                ? Verdict.NO_ROWS
                : rows.contains(from, to) ? Verdict.ALL_ROWS : Verdict.MAYBE;
    }
}
