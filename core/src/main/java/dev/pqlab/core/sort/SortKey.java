package dev.pqlab.core.sort;

import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of a batch to order by. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }

    /** Compares two rows of flat batches by each key in turn. */
    public static int compare(List<SortKey> keys, Batch left, int leftRow, Batch right, int rightRow) {
        for (SortKey key : keys) {
            int order = key.compare(
                    left.column(key.column).flat(),
                    leftRow,
                    right.column(key.column).flat(),
                    rightRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    public int compare(FlatVector left, int leftRow, FlatVector right, int rightRow) {
        boolean leftNull = left.isNull(leftRow);
        boolean rightNull = right.isNull(rightRow);
        if (leftNull || rightNull) {
            return compareNulls(leftNull, rightNull);
        }
        return descending ? right.compare(rightRow, left, leftRow) : left.compare(leftRow, right, rightRow);
    }

    public int compare(@Nullable Value left, @Nullable Value right) {
        if (left == null || right == null) {
            return compareNulls(left == null, right == null);
        }
        return descending ? right.compareTo(left) : left.compareTo(right);
    }

    private int compareNulls(boolean leftNull, boolean rightNull) {
        return nullsFirst ? Boolean.compare(rightNull, leftNull) : Boolean.compare(leftNull, rightNull);
    }
}
