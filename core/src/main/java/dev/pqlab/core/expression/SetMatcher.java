package dev.pqlab.core.expression;

import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Value;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A {@link ValueSet} laid out in primitive arrays, to test whole vectors against. */
final class SetMatcher {
    private final ValueSet set;
    /** The cuts that fall among the longs; for doubles, their ranks. */
    private final long[] longCuts;
    /** 1 if the least long is in the set. */
    private final int leastLongMark;

    private final byte[][] byteCuts;

    SetMatcher(ValueSet set) {
        this.set = set;
        LongArrayList longs = new LongArrayList();
        List<byte[]> bytes = new ArrayList<>();
        int belowAllLongs = 0;
        for (Value cut : set.cuts()) {
            if (cut instanceof Value.Bytes text) {
                bytes.add(text.bytes());
            } else if (cut instanceof Value.Real real) {
                longs.add(DoubleVector.rank(real.number()));
            } else if (cut.compareTo(Value.of(Long.MIN_VALUE)) <= 0) {
                belowAllLongs++;
            } else if (cut.compareTo(Value.of(Long.MAX_VALUE)) <= 0) {
                longs.add(((Value.Exact) cut).units().longValue());
            }
        }
        longCuts = longs.toLongArray();
        leastLongMark = set.isInside(belowAllLongs) ? 1 : 0;
        byteCuts = bytes.toArray(new byte[0][]);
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
        for (int row = 0; values.hasNulls() && row < size; row++) {
            if (values.isNull(row)) {
                marks[row] = (byte) (set.hasNull() ? 1 : 0);
            }
        }
    }

    private void markLongs(long[] values, int size, byte[] marks) {
        if (longCuts.length == 0) {
            Arrays.fill(marks, 0, size, (byte) leastLongMark);
        } else if (longCuts.length <= 2) {
            markRange(values, size, marks);
        } else {
            for (int row = 0; row < size; row++) {
                int found = Arrays.binarySearch(longCuts, values[row]);
                marks[row] = (byte) (leastLongMark ^ ((found >= 0 ? found + 1 : -found - 1) & 1));
            }
        }
    }

    /** Tests {@code value - first < span}, unsigned, by the borrow of a subtraction: no branch to mispredict. */
    private void markRange(long[] values, int size, byte[] marks) {
        long first = longCuts[0];
        long span = (longCuts.length == 2 ? longCuts[1] : Long.MIN_VALUE) - first;
        int outside = leastLongMark;
        for (int row = 0; row < size; row++) {
            long offset = values[row] - first;
            long borrow = (~offset & span) | ((~offset | span) & (offset - span));
            marks[row] = (byte) (outside ^ (int) (borrow >>> 63));
        }
    }

    private void markBytes(BytesVector values, byte[] marks) {
        for (int row = 0; row < values.size(); row++) {
            int low = 0;
            int high = byteCuts.length;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (values.compare(row, byteCuts[middle], 0, byteCuts[middle].length) >= 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            marks[row] = (byte) (set.isInside(low) ? 1 : 0);
        }
    }
}
