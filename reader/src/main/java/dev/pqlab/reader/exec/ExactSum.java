package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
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
    private final boolean average;
    private final int scale;
    private final Map<Integer, BigInteger> carried = new HashMap<>();
    private long[] sums = {};

    ExactSum(boolean average, int scale) {
        this.average = average;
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
        int size = longs.size();
        if (longs.hasWide()) {
            IntStream.range(0, size).forEach(row -> add(group, longs.big(row)));
            return;
        }
        // The halves of 2^31 longs cannot overflow, so this loop needs no check.
        long[] addends = longs.values();
        long high = 0;
        long low = 0;
        for (int row = 0; row < size; row++) {
            high += addends[row] >> Integer.SIZE;
            low += addends[row] & 0xFFFF_FFFFL;
        }
        add(group, BigInteger.valueOf(high).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(low)));
    }

    @Override
    public void merge(Accumulator other, int[] groups, int count) {
        ExactSum those = (ExactSum) other;
        for (int group = 0; group < count; group++) {
            add(groups[group], those.sums[group]);
        }
        those.carried.forEach((group, amount) -> add(groups[group], amount));
    }

    @Override
    public void appendResult(int group, long values, FlatVector out) {
        if (!average && carried.isEmpty()) {
            ((LongVector) out).append(sums[group]);
            return;
        }
        BigInteger sum = carried.getOrDefault(group, BigInteger.ZERO).add(BigInteger.valueOf(sums[group]));
        if (average) {
            ((DoubleVector) out).append(Mean.of(sum, scale, values));
        } else {
            ((LongVector) out).append(sum);
        }
    }
}
