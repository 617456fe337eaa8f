package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;

/** Sums floats, keeping what each addition rounds away, so that the order of the rows hardly shows in the result. */
final class FloatSum implements Accumulator {
    private double[] sums = {};
    private double[] roundedAway = {};

    @Override
    public void grow(int groups) {
        sums = DoubleArrays.grow(sums, groups);
        roundedAway = DoubleArrays.grow(roundedAway, groups);
    }

    @Override
    public void add(FlatVector values, int[] groups) {
        double[] addends = ((DoubleVector) values).values();
        for (int row = 0; row < values.size(); row++) {
            add(groups[row], addends[row]);
        }
    }

    private void add(int group, double addend) {
        double sum = sums[group] + addend;
        roundedAway[group] += errorOf(sum, sums[group], addend);
        sums[group] = sum;
    }

    /** Exactly {@code a + b - sum}, where sum is the rounded {@code a + b}. */
    private static double errorOf(double sum, double a, double b) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    @Override
    public void addAll(Vector values, int group) {
        if (values instanceof RunVector run) {
            double value = ((DoubleVector) run.single()).values()[0];
            double product = value * run.size();
            add(group, product);
            roundedAway[group] += Math.fma(value, run.size(), -product);
            return;
        }
        double[] addends = ((DoubleVector) values.flat()).values();
        double sum = sums[group];
        double error = roundedAway[group];
        for (int row = 0; row < values.size(); row++) {
            double next = sum + addends[row];
            error += errorOf(next, sum, addends[row]);
            sum = next;
        }
        sums[group] = sum;
        roundedAway[group] = error;
    }

    @Override
    public void merge(Accumulator other, int[] theirs, int[] own) {
        FloatSum those = (FloatSum) other;
        for (int i = 0; i < theirs.length; i++) {
            add(own[i], those.sums[theirs[i]]);
            roundedAway[own[i]] += those.roundedAway[theirs[i]];
        }
    }

    @Override
    public void appendResult(int group, FlatVector out) {
        ((DoubleVector) out).append(total(group));
    }

    @Override
    public double mean(int group, long values) {
        return total(group) / (double) values;
    }

    private double total(int group) {
        return Double.isFinite(sums[group]) ? sums[group] + roundedAway[group] : sums[group];
    }
}
