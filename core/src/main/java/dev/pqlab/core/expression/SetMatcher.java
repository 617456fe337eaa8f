package dev.pqlab.core.expression;

import dev.pqlab.core.schema.FloatRanks;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongLoops;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Marks;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A {@link ValueSet} laid out in primitive arrays, to test whole vectors against. */
final class SetMatcher {
    private static final long MOST_BITS_PER_CUT = 1 << 10;
    private static final long MOST_BITS = 1 << 26;

    private final ValueSet set;
    /** The cuts that fall among the longs; for doubles, their ranks. */
    private final long[] longCuts;
    /** 1 if the least value that the arrays can hold is in the set. */
    private final int leastMark;

    /** A bit for each long from just below the first cut to the last, if they are few enough. */
    private final long @Nullable [] members;

    private final BytesVector byteCuts = new BytesVector(0);

    SetMatcher(ValueSet set) {
        this.set = set;
        LongArrayList longs = new LongArrayList();
        int belowAllLongs = 0;
        for (Value cut : set.cuts()) {
            if (cut instanceof Value.Bytes) {
                byteCuts.append(cut);
            } else if (cut instanceof Value.Real real) {
                longs.add(FloatRanks.rank(real.number()));
            } else if (cut.compareTo(Value.of(Long.MIN_VALUE)) <= 0) {
                belowAllLongs++;
            } else if (cut.compareTo(Value.of(Long.MAX_VALUE)) <= 0) {
                longs.add(((Value.Exact) cut).units().longValue());
            }
        }
        longCuts = longs.toLongArray();
        leastMark = set.isInside(belowAllLongs) ? 1 : 0;
        members = longCuts.length > 2 ? membersOf(longCuts, leastMark == 1) : null;
    }

    private static long @Nullable [] membersOf(long[] cuts, boolean startsInside) {
        long span = cuts[cuts.length - 1] - cuts[0];
        if (span < 0 || span > Math.min(MOST_BITS, MOST_BITS_PER_CUT * cuts.length)) {
            return null;
        }
        BitSet bits = new BitSet();
        for (int cut = 0, from = 0; cut <= cuts.length; cut++) {
            int to = (int) (cut < cuts.length ? cuts[cut] - cuts[0] + 1 : span + 2);
            bits.set(from, to, startsInside == (cut % 2 == 0));
            from = to;
        }
        return Arrays.copyOf(bits.toLongArray(), (int) ((span + 1) >>> 6) + 1);
    }

    void mark(FlatVector values, byte[] marks) {
        int size = values.size();
        if (values instanceof BytesVector bytes) {
            markBytes(bytes, marks);
        } else if (values instanceof DoubleVector doubles) {
            markLongs(doubles.ranks(), size, marks);
        } else if (values instanceof LongVector longs) {
            markLongs(longs.values(), size, marks);
            for (int row = 0; longs.hasWide() && row < size; row++) {
                if (longs.isWide(row)) {
                    marks[row] = (byte) (set.contains(longs.get(row)) ? 1 : 0);
                }
            }
        }
        Marks.setNulls(values, set.hasNull(), marks);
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
        } else if (members != null) {
            lookUp(members, values, size, marks);
        } else {
            for (int row = 0; row < size; row++) {
                marks[row] = (byte) (leastMark ^ (cutsUpTo(values[row]) & 1));
            }
        }
    }

    private void lookUp(long[] bits, long[] values, int size, byte[] marks) {
        long first = longCuts[0];
        long last = longCuts[longCuts.length - 1];
        for (int row = 0; row < size; row++) {
            long below = LongLoops.isLess(values[row], first);
            long above = LongLoops.isLess(last, values[row]);
            long place = ((values[row] - first + 1) & ((below | above) - 1)) | ((last - first + 1) & -above);
            marks[row] = (byte) ((bits[(int) (place >>> 6)] >>> place) & 1);
        }
    }

    /** A binary search that has no branch to mispredict. */
    private int cutsUpTo(long value) {
        int low = 0;
        for (int left = longCuts.length; left > 1; left -= left >>> 1) {
            low += (left >>> 1) & (LongLoops.isLess(value, longCuts[low + (left >>> 1)]) - 1);
        }
        return low + 1 - LongLoops.isLess(value, longCuts[low]);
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
