package dev.pqlab.core.expression;

/** How many of some rows a condition chooses, as far as their summaries prove. */
public enum Verdict {
    NO_ROWS,
    MAYBE,
    ALL_ROWS;

    public static Verdict of(boolean chosen) {
        return chosen ? ALL_ROWS : NO_ROWS;
    }

    public Verdict and(Verdict other) {
        return compareTo(other) <= 0 ? this : other;
    }

    public Verdict or(Verdict other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** The verdict on this one's rows and the other's together. */
    public Verdict merge(Verdict other) {
        return this == other ? this : MAYBE;
    }
}
