package dev.pqlab.core.expression;

import java.util.Arrays;

/** The six comparisons, by which of less, equal and greater each accepts. */
public enum Relation {
    LESS(true, false, false),
    AT_MOST(true, true, false),
    EQUAL(false, true, false),
    NOT_EQUAL(true, false, true),
    AT_LEAST(false, true, true),
    GREATER(false, false, true);

    private final boolean less;
    private final boolean equal;
    private final boolean greater;

    Relation(boolean less, boolean equal, boolean greater) {
        this.less = less;
        this.equal = equal;
        this.greater = greater;
    }

    /** Whether the relation holds, given the sign of a comparison. */
    public boolean accepts(int order) {
        return order < 0 ? less : order == 0 ? equal : greater;
    }

    public Relation negated() {
        return accepting(!less, !equal, !greater);
    }

    /** The relation with its two sides exchanged. */
    public Relation mirrored() {
        return accepting(/* less= */ greater, equal, /* greater= */ less);
    }

    private static Relation accepting(boolean less, boolean equal, boolean greater) {
        return Arrays.stream(values())
                .filter(relation -> relation.less == less && relation.equal == equal && relation.greater == greater)
                .findFirst()
                .orElseThrow();
    }
}
