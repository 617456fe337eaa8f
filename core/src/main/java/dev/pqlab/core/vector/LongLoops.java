package dev.pqlab.core.vector;

import java.math.BigInteger;
import java.util.function.IntPredicate;

/**
 * Loops over longs that never branch on a value. Those for ranges and sums are shaped so that the JIT compiler turns
 * them into vector instructions: every array has one index or a constant distance from it, and no loop both computes
 * and narrows, or adds into one variable.
 */
public final class LongLoops {
    private static final int QUARTER = Batch.ROWS / 4;
    private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[Batch.ROWS]);
    private static final ThreadLocal<long[]> SECOND_SCRATCH = ThreadLocal.withInitial(() -> new long[QUARTER]);

    private LongLoops() {}

    /**
     * Marks the values from {@code first} up to {@code end}, going round past the greatest long, or else the others.
     */
    public static void markRange(long[] values, int size, long first, long end, boolean inside, byte[] marks) {
        // The test works only for a range that spans at most half of all longs. A wider range is tested through its
        // complement.
        boolean small = end - first >= 0;
        long[] signs = size <= Batch.ROWS ? SCRATCH.get() : new long[size];
        compare(values, size, small ? first : end, small ? end - first : first - end, signs);
        narrow(signs, size, small == inside ? 0 : 1, marks);
    }

    /** Leaves a negative number for each value in the range, with no branch to mispredict. */
    private static void compare(long[] values, int size, long first, long span, long[] signs) {
        for (int row = 0; row < size; row++) {
            long offset = values[row] - first;
            signs[row] = ~offset & (offset - span);
        }
    }

    private static void narrow(long[] signs, int size, long flip, byte[] marks) {
        for (int row = 0; row < size; row++) {
            marks[row] = (byte) (flip ^ (signs[row] >>> 63));
        }
    }

    /** The exact sum. It comes from the sum that wraps around, and that of the high halves, which cannot. */
    public static BigInteger sum(long[] values, int size) {
        long high = 0;
        long wrapped = 0;
        int folded = size < Batch.ROWS ? 0 : Batch.ROWS;
        if (folded > 0) {
            long[] highs = SCRATCH.get();
            long[] wholes = SECOND_SCRATCH.get();
            fold(values, highs, wholes);
            for (int i = 0; i < QUARTER; i++) {
                high += highs[i];
                wrapped += wholes[i];
            }
        }
        for (int row = folded; row < size; row++) {
            high += values[row] >> Integer.SIZE;
            wrapped += values[row];
        }
        return BigInteger.valueOf(high)
                .shiftLeft(Integer.SIZE)
                .add(BigInteger.valueOf(wrapped - (high << Integer.SIZE)));
    }

    private static void fold(long[] values, long[] highs, long[] wholes) {
        for (int i = 0; i < QUARTER; i++) {
            long a = values[i];
            long b = values[i + QUARTER];
            long c = values[i + 2 * QUARTER];
            long d = values[i + 3 * QUARTER];
            highs[i] = (a >> Integer.SIZE) + (b >> Integer.SIZE) + (c >> Integer.SIZE) + (d >> Integer.SIZE);
            wholes[i] = a + b + c + d;
        }
    }

    /** Marks the rows for which a test accepts the sign of comparing the left value with the right. */
    public static void markOrder(long[] lefts, long[] rights, int size, IntPredicate accepts, byte[] marks) {
        int ofEqual = accepts.test(0) ? 1 : 0;
        int ifLess = ofEqual ^ (accepts.test(-1) ? 1 : 0);
        int ifGreater = ofEqual ^ (accepts.test(1) ? 1 : 0);
        for (int row = 0; row < size; row++) {
            marks[row] = (byte) (ofEqual
                    ^ (isLess(lefts[row], rights[row]) & ifLess)
                    ^ (isLess(rights[row], lefts[row]) & ifGreater));
        }
    }

    /** 1 or 0, with no branch to mispredict. */
    public static int isLess(long a, long b) {
        return (int) (((a & ~b) | ((a | ~b) & (a - b))) >>> 63);
    }
}
