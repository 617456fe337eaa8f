package dev.pqlab.analysis.document;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a table.
 *
 * @param value for programs and for sorting: text, a number, or null for what is not known
 * @param text for people
 * @param figure whether it lines up on the right
 * @param flagged whether a page draws the eye to its row
 */
public record Cell(
        @Nullable Object value,
        String text,
        boolean figure,
        boolean flagged,
        @Nullable Bar bar) {
    /** A length in percent, which a page draws, and some words beside it. */
    public record Bar(BigDecimal percent, String hint) {
        public static Bar of(double part, double whole, String hint) {
            return new Bar(BigDecimal.valueOf(whole == 0 ? 0 : Math.round(1000 * part / whole), 1), hint);
        }
    }

    public static Cell figure(@Nullable Number value, String text) {
        return new Cell(value, text, true, false, null);
    }

    /** A whole number is a count, and a null is a dash. */
    static Cell of(@Nullable Object content, boolean figure) {
        if (content instanceof Cell cell) {
            return cell;
        }
        String text =
                content == null || content instanceof Long ? NumberText.count((Long) content) : content.toString();
        return new Cell(content, text, figure, false, null);
    }

    public Object sortKey() {
        return value instanceof Number ? value : -1;
    }
}
