package dev.pqlab.core.vector;

/** The values of one column for some rows. Code with no shortcut for an encoded form calls {@link #flat}. */
public sealed interface Vector permits FlatVector, DictionaryVector, RunVector {
    int size();

    /** False only if no row is null. */
    boolean mayHaveNulls();

    /** About what the rows occupy. An encoded vector counts an id for each row, and not its dictionary. */
    default long usedBytes() {
        return (long) Integer.BYTES * size();
    }

    /** The same values, one slot for each row. The result may share this vector's arrays. */
    FlatVector flat();

    /** A vector of the given rows, which stays valid when this one is reused. */
    Vector select(int[] rows, int count);

    /** A byte for each row, and perhaps more: 1 if it is null, else 0. Not to be changed. */
    byte[] nullMarks();

    /** Some consecutive rows, in a vector that stays valid when this one is reused. */
    Vector slice(int from, int count);

    /** The same rows in a vector that stays valid when this one is reused. */
    Vector copy();
}
