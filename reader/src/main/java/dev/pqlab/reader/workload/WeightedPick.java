package dev.pqlab.reader.workload;

import java.util.Arrays;

/** Picks items at even steps along their sizes, so that each one's chance is in proportion to its size. */
public final class WeightedPick {
    private WeightedPick() {}

    /**
     * Gives each item the number of items that it represents. That is 0 if it is not picked, and 1 if it is so large
     * that it is always picked. A sum over the picked items, each times that number, estimates the sum over all whose
     * size is above zero.
     */
    public static double[] inflations(double[] sizes, int count) {
        double[] ascending = Arrays.stream(sizes).sorted().toArray();
        double rest = Arrays.stream(sizes).sum();
        int left = count;
        for (int index = ascending.length - 1; index >= 0 && left > 1 && ascending[index] * left >= rest; index--) {
            rest -= ascending[index];
            left--;
        }
        double step = Math.max(0, rest) / left;
        double[] inflations = new double[sizes.length];
        double passed = step / 2;
        for (int index = 0; index < sizes.length; index++) {
            if (sizes[index] >= step) {
                inflations[index] = sizes[index] > 0 ? 1 : 0;
            } else {
                passed += sizes[index];
                if (passed >= step) {
                    passed -= step;
                    inflations[index] = step / sizes[index];
                }
            }
        }
        return inflations;
    }
}
