package dev.pqlab.writer.order;

/** A linear congruential generator, simple enough for any other tool to reproduce its datasets and shuffles. */
public final class SeededRandom {
    private static final long MODULUS = 1L << 32;

    private long state;

    public SeededRandom(long seed) {
        state = seed;
    }

    /** A number from 0 to 2^32 - 1. None repeats within 2^32 draws. */
    long nextState() {
        state = (1_103_515_245L * state + 12_345) & (MODULUS - 1);
        return state;
    }

    /** A number from 0 up to but not including 1. */
    public double nextFraction() {
        return (double) nextState() / MODULUS;
    }
}
