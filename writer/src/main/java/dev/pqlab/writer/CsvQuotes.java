package dev.pqlab.writer;

import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.pqlab.core.schema.ColumnType;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * Quotes the fields that a reader would misread, beyond those that CSV's own rules quote. Plain words are never quoted:
 * that is how a reader tells these quotes from those of a program that quotes all text, or every field.
 */
final class CsvQuotes implements QuoteStrategy {
    /** A first name could also be taken for a byte order mark, or for Excel's line that names the delimiter. */
    static final CsvQuotes OF_NAMES = new CsvQuotes(
            (index, name) -> hasOtherDelimiter(name) || name.startsWith("\uFEFF") || name.matches("(?i)sep=.*"));

    /** Codes, such as 00501 and +4915112345, are read as text anyway. */
    private static final String NUMBER =
            "(?!0\\d|\\+\\d{8,}$)[+\\-\u2212]?[.,]?\\d[\\d.,\u00A0\u202F\u2019]*+(e[+-]?\\d++)?";

    private static final String DATE = "\\d{1,4}(?<mark>[-/. ])\\w++\\k<mark>\\d{1,4}([T ,].*)?";
    private static final String TIME = "\\d\\d?:\\d\\d.{2,}";
    private static final String WORD = "true|false|[+-]?(nan|inf|infinity)";

    /** Somewhat more than the reader takes for values, since quotes around other text do no harm. */
    private static final Pattern LIKE_A_VALUE =
            Pattern.compile(String.join("|", NUMBER, DATE, TIME, WORD), Pattern.CASE_INSENSITIVE);

    private static final int LONGEST_WORD = "infinity".length();

    private final BiPredicate<Integer, String> misread;

    private CsvQuotes(BiPredicate<Integer, String> misread) {
        this.misread = misread;
    }

    /** With several columns, the commas of every row show which the delimiter is. A single column has none. */
    static CsvQuotes ofRows(List<ColumnType> types) {
        return new CsvQuotes((index, value) -> types.get(index).isHeldAsBytes()
                && (isBlankOrLikeAValue(value.trim()) || (types.size() == 1 && hasOtherDelimiter(value))));
    }

    private static boolean isBlankOrLikeAValue(String text) {
        if (text.isBlank()) {
            return true;
        }
        // Most text is ruled out here, without the pattern.
        char first = text.charAt(0);
        boolean possible =
                !Character.isLetter(first) || (text.length() <= LONGEST_WORD && "tTfFnNiI".indexOf(first) >= 0);
        return possible && LIKE_A_VALUE.matcher(text).matches();
    }

    private static boolean hasOtherDelimiter(String text) {
        return text.indexOf(';') >= 0 || text.indexOf('|') >= 0 || text.indexOf('\t') >= 0;
    }

    @Override
    public boolean quoteEmpty(int line, int field) {
        return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
        return misread.test(field, value);
    }
}
