package dev.pqlab.testkit;

import java.util.Random;
import java.util.stream.LongStream;

/** The seeds of a random test. {@code -Dpqlab.seed} sets the first, and {@code -Dpqlab.count} how many. */
public final class Seeds {
    private Seeds() {}

    /** So many by default, and so many in the slow profile. */
    public static LongStream of(int usual, int slow) {
        long first = Long.getLong("pqlab.seed", 1);
        return LongStream.range(
                first, first + Long.getLong("pqlab.count", Boolean.getBoolean("pqlab.slow") ? slow : usual));
    }

    /** Neighbouring seeds would give {@link Random} like first numbers, so they are spread out. */
    public static Random random(long seed) {
        return new Random(seed * 0x9E3779B97F4A7C15L);
    }
}
