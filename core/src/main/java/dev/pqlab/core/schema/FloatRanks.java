package dev.pqlab.core.schema;

/** Floats as longs that sort as SQL sorts the floats. */
public final class FloatRanks {
    private FloatRanks() {}

    /** A long that orders as SQL orders the number: -0.0 with 0.0, and every NaN together above infinity. */
    public static long rank(double number) {
        long bits = Double.doubleToLongBits(number + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static double ofRank(long rank) {
        return Double.longBitsToDouble(rank ^ ((rank >> 63) >>> 1));
    }
}
