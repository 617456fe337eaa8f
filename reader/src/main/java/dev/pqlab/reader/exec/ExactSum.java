package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongLoops;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Sums integers and decimals exactly: in a long, with whatever would overflow it carried on the side. */
final class ExactSum implements Accumulator {
    private final int scale;
    private final Map<Integer, BigInteger> carried = new HashMap<>();
    private long[] sums = {};

    ExactSum(int scale) {
        this.scale = scale;
    }

    @Override
    public void grow(int groups) {
        sums = LongArrays.grow(sums, groups);
    }

    @Override
    public void add(FlatVector values, int[] groups) {
        LongVector longs = (LongVector) values;
        long[] addends = longs.values();
        int size = values.size();
        if (longs.hasWide()) {
            IntStream.range(0, size).forEach(row -> add(groups[row], longs.big(row)));
            return;
        }
        for (int row = 0; row < size; row++) {
            add(groups[row], addends[row]);
        }
    }

    @Override
    public boolean add(Vector values, Lanes lanes) {
        long[] totals = lanes.sums(values);
        for (int group = 0; totals != null && group < totals.length; group++) {
            add(group, totals[group]);
        }
        return totals != null;
    }

    private void add(int group, long addend) {
        long before = sums[group];
        long sum = before + addend;
        if (((before ^ sum) & (addend ^ sum)) < 0) {
            carried.merge(group, BigInteger.valueOf(before), BigInteger::add);
            sum = addend;
        }
        sums[group] = sum;
    }

    private void add(int group, BigInteger addend) {
        if (addend.bitLength() < Long.SIZE) {
            add(group, addend.longValue());
        } else {
            carried.merge(group, addend, BigInteger::add);
        }
    }

    @Override
    public void addAll(Vector values, int group) {
        if (values instanceof RunVector run) {
            add(group, ((LongVector) run.single()).big(0).multiply(BigInteger.valueOf(run.size())));
            return;
        }
        LongVector longs = (LongVector) values.flat();
        if (longs.hasWide()) {
            add(group, longs.sum());
        } else {
            add(group, LongLoops.sum(longs.values(), longs.size()));
        }
    }

    @Override
    public void merge(Accumulator other, int[] theirs, int[] own) {
        ExactSum those = (ExactSum) other;
        for (int i = 0; i < theirs.length; i++) {
            add(own[i], those.sums[theirs[i]]);
        }
        for (int i = 0; !those.carried.isEmpty() && i < theirs.length; i++) {
            add(own[i], those.carried.getOrDefault(theirs[i], BigInteger.ZERO));
        }
    }

    @Override
    public void appendResult(int group, FlatVector out) {
        if (carried.isEmpty()) {
            ((LongVector) out).append(sums[group]);
        } else {
            ((LongVector) out).append(total(group));
        }
    }

    @Override
    public double mean(int group, long values) {
        return Mean.of(total(group), scale, values);
    }

    private BigInteger total(int group) {
        return carried.getOrDefault(group, BigInteger.ZERO).add(BigInteger.valueOf(sums[group]));
    }
}
