package dev.pqlab.reader.log;

/**
 * A fingerprint of an answer. It leaves out sums and averages of floats, whose last digits depend on the row order.
 *
 * @param rowsDigest the same for the same rows in any order
 * @param orderDigest the same for the same rows in the same order
 */
public record AnswerDigest(long rows, String rowsDigest, String orderDigest, Determinacy determinacy) {
    /** Whether two comparable answers are the same, in their order too if the query decides it. */
    public boolean agreesWith(AnswerDigest other) {
        boolean ordered = determinacy == Determinacy.ORDERED || other.determinacy == Determinacy.ORDERED;
        return rows == other.rows
                && rowsDigest.equals(other.rowsDigest)
                && (!ordered || orderDigest.equals(other.orderDigest));
    }

    /** Whether two answers to one query on the same rows have to agree. */
    public boolean isComparableWith(AnswerDigest other, boolean sameLayout) {
        return sameLayout
                || determinacy != Determinacy.LAYOUT_DEPENDENT
                || other.determinacy != Determinacy.LAYOUT_DEPENDENT;
    }
}
