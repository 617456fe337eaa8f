package dev.pqlab.core.expression;

import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongLoops;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Value;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** A {@link ValueSet} laid out in primitive arrays, to test whole vectors against. */
final class SetMatcher {
    private final ValueSet set;
    /** The cuts that fall among the longs; for doubles, their ranks. */
    private final long[] longCuts;
    /** 1 if the least value that the arrays can hold is in the set. */
    private final int leastMark;

    private final BytesVector byteCuts = new BytesVector(0);

    SetMatcher(ValueSet set) {
        this.set = set;
        LongArrayList longs = new LongArrayList();

        int belowAllLongs = 0;
        for (Value cut : set.cuts()) {
            if (cut instanceof Value.Bytes) {
                byteCuts.append(cut);
            } else if (cut instanceof Value.Real real) {
                longs.add(DoubleVector.rank(real.number()));
            } else if (cut.compareTo(Value.of(Long.MIN_VALUE)) <= 0) {
                belowAllLongs++;
            } else if (cut.compareTo(Value.of(Long.MAX_VALUE)) <= 0) {
                longs.add(((Value.Exact) cut).units().longValue());
            }
        }
        longCuts = longs.toLongArray();
        leastMark = set.isInside(belowAllLongs) ? 1 : 0;
    }

    void mark(FlatVector values, byte[] marks) {
        int size = values.size();
        if (values instanceof BytesVector bytes) {
            markBytes(bytes, marks);
        } else if (values instanceof DoubleVector doubles) {
            long[] ranks = new long[size];
            for (int row = 0; row < size; row++) {
                ranks[row] = DoubleVector.rank(doubles.values()[row]);
            }
            markLongs(ranks, size, marks);
        } else if (values instanceof LongVector longs) {
            markLongs(longs.values(), size, marks);
            for (int row = 0; longs.hasWide() && row < size; row++) {
                if (longs.isWide(row)) {
                    marks[row] = (byte) (set.contains(longs.get(row)) ? 1 : 0);
                }
            }
        }
        if (values.hasNulls()) {
            markNulls(values.nullMarks(), size, marks);
        }
    }

    private void markNulls(byte[] nulls, int size, byte[] marks) {
        int ofNull = set.hasNull() ? 1 : 0;
        for (int row = 0; row < size; row++) {
            marks[row] = (byte) (marks[row] ^ ((marks[row] ^ ofNull) & nulls[row]));
        }
    }

    private void markLongs(long[] values, int size, byte[] marks) {
        if (longCuts.length == 0) {
            Arrays.fill(marks, 0, size, (byte) leastMark);
        } else if (longCuts.length <= 2) {
            LongLoops.markRange(
                    values,
                    size,
                    longCuts[0],
                    longCuts.length == 2 ? longCuts[1] : Long.MIN_VALUE,
                    leastMark == 0,
                    marks);
        } else {
            for (int row = 0; row < size; row++) {
                int found = Arrays.binarySearch(longCuts, values[row]);
                marks[row] = (byte) (leastMark ^ ((found >= 0 ? found + 1 : -found - 1) & 1));
            }
        }
    }

    /** The first bytes of most values already show that they lie below or above all the cuts. */
    private void markBytes(BytesVector values, byte[] marks) {
        int cuts = byteCuts.size();
        if (cuts == 0) {
            Arrays.fill(marks, 0, values.size(), (byte) leastMark);
            return;
        }
        long first = byteCuts.prefix(0);
        long span = byteCuts.prefix(cuts - 1) - first;
        boolean endsAlike = cuts % 2 == 0;
        for (int row = 0; row < values.size(); row++) {
            long prefix = values.prefix(row);
            int stretch = Long.compareUnsigned(prefix - first, span) <= 0
                    ? stretchOf(values, row)
                    : endsAlike || Long.compareUnsigned(prefix, first) < 0 ? 0 : cuts;
            marks[row] = (byte) (leastMark ^ (stretch & 1));
        }
    }

    private int stretchOf(BytesVector values, int row) {
        int low = 0;
        int high = byteCuts.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (values.compare(row, byteCuts, middle) >= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
