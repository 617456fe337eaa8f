package dev.pqlab.reader.log;

/**
 * A fingerprint of an answer. The last digits of sums and averages of floats depend on the order of the rows, so those
 * values are kept out of the digests and go into a check that is compared with a tolerance.
 *
 * @param rowsDigest the same for the same rows in any order
 * @param orderDigest the same for the same rows in the same order
 * @param floats the number of values in the check
 */
public record AnswerDigest(
        long rows, String rowsDigest, String orderDigest, long floats, double floatCheck, Determinacy determinacy) {
    /** Whether two answers are the same, in their order too if the query decides it. */
    public boolean agreesWith(AnswerDigest other) {
        boolean ordered = determinacy == Determinacy.ORDERED || other.determinacy == Determinacy.ORDERED;
        return rows == other.rows
                && rowsDigest.equals(other.rowsDigest)
                && (!ordered || orderDigest.equals(other.orderDigest))
                && Math.abs(floatCheck - other.floatCheck) <= 2 * AnswerFingerprint.TOLERANCE * (double) floats;
    }

    /** Whether two answers to one query have to agree even if the same rows are laid out differently. */
    public boolean isComparableAcrossLayouts(AnswerDigest other) {
        return determinacy != Determinacy.LAYOUT_DEPENDENT || other.determinacy != Determinacy.LAYOUT_DEPENDENT;
    }
}
