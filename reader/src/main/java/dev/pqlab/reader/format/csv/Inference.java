package dev.pqlab.reader.format.csv;

/**
 * How a CSV file's column came by its type, which says how far other files of the same table may overrule it.
 *
 * @param tooLongForDouble whether it has numbers that a DOUBLE could round
 */
public record Inference(Basis basis, boolean tooLongForDouble) {
    /** Every column of the other formats. */
    public static final Inference DECLARED = new Inference(Basis.DECLARED, false);

    /** What the type rests on. */
    public enum Basis {
        DECLARED,
        NO_VALUES,
        FROM_VALUES,
        DECIMAL_COMMA,
        /** Its numbers, such as 1.200, would read otherwise under a decimal comma. */
        DECIMAL_POINT_ASSUMED
    }
}
