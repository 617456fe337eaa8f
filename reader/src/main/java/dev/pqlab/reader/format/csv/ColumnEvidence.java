package dev.pqlab.reader.format.csv;

import dev.pqlab.reader.csv.CsvOptions;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the fields of one column have ruled out so far. Blocks gather their own, and are then merged. */
final class ColumnEvidence {
    /** The column as numbers under one decimal mark. */
    static final class Numbers {
        boolean possible = true;
        int wholeDigits;
        int fewestDecimals = Integer.MAX_VALUE;
        int mostDecimals;
        boolean grouped;
        boolean floating;
        /** Whether a DOUBLE could lose a digit of any. */
        boolean tooLongForDouble;

        private void add(NumberCell number, Cell cell, char mark) {
            wholeDigits = Math.max(wholeDigits, number.wholeDigits);
            fewestDecimals = Math.min(fewestDecimals, number.decimals);
            mostDecimals = Math.max(mostDecimals, number.decimals);
            grouped |= number.grouped;
            floating |= number.exponent;
            tooLongForDouble = tooLongForDouble || !number.fitsDouble(cell, mark);
        }

        private void merge(Numbers other) {
            possible &= other.possible;
            wholeDigits = Math.max(wholeDigits, other.wholeDigits);
            fewestDecimals = Math.min(fewestDecimals, other.fewestDecimals);
            mostDecimals = Math.max(mostDecimals, other.mostDecimals);
            grouped |= other.grouped;
            floating |= other.floating;
            tooLongForDouble |= other.tooLongForDouble;
        }

        boolean usesMarks() {
            return grouped || mostDecimals > 0;
        }
    }

    /** Things that at least one field showed. */
    enum Seen {
        VALUE,
        /** A value with no quotes, or with quotes that it may need. */
        PLAIN_VALUE,
        /** The only quotes of a row of empty fields, which is how pqlab writes a row of nulls. */
        LONE_QUOTES,
        TEXT_BY_QUOTES,
        NULL_WORD,
        NOT_BOOLEAN,
        NOT_TIME,
        NOT_MOMENT,
        NOT_DAY_FIRST,
        NOT_MONTH_FIRST,
        ORDER_MATTERS,
        SHORT_YEAR,
        OTHER_SPELLING,
        TIME_OF_DAY,
        NANOSECONDS,
        ZONE,
        NO_ZONE;

        @SuppressWarnings("EnumOrdinal") // The bits never leave this class.
        private final int bit = 1 << ordinal();
    }

    private static final int LONGEST_WORD = 16;
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(nan|inf|infinity)");
    private static final int MOST_ODD_VALUES = 10;

    final Numbers withPoint = new Numbers();
    final Numbers withComma = new Numbers();
    /** One bit for each {@link Seen}. */
    private int seen;

    private final Set<String> nullWords;
    private final boolean ownNullWords;
    private final NumberCell number;
    private final MomentCell moment = new MomentCell();
    private boolean onlyText;
    private boolean settled;
    /** Fields that are numbers or dates, and fields that are not, counted until the column is plainly text. */
    private long typedValues;

    private long oddValues;
    private String firstOdd = "";

    /** A column that is ignored takes no notice of any field. */
    ColumnEvidence(CsvOptions options, boolean declaredNumber, boolean ignored) {
        settled = ignored;
        number = new NumberCell(declaredNumber);
        nullWords = options.nullWords();
        ownNullWords = options.hasOwnNullWords();
    }

    boolean saw(Seen fact) {
        return (seen & fact.bit) != 0;
    }

    /** Whether no further field can change it. */
    boolean isSettled() {
        return settled;
    }

    /** The cell is trimmed, and not empty. */
    void add(Cell cell, long line) {
        if (!settled) {
            examine(cell, line);
            settled = onlyText && oddValues > MOST_ODD_VALUES;
        }
    }

    /** Settles the column as text if all its values have quotes that they do not need. */
    void takeQuotesForText() {
        if (saw(Seen.VALUE) && !saw(Seen.PLAIN_VALUE)) {
            note(Seen.TEXT_BY_QUOTES, !onlyText);
            rule(false, false, false, false);
        }
    }

    private void examine(Cell cell, long line) {
        if (addNumber(cell)
                || addMoment(cell)
                || (onlyText && (number.parse(cell, '.') || number.parse(cell, ',') || moment.parse(cell)))) {
            typedValues++;
            note(Seen.PLAIN_VALUE, !cell.hasNeedlessQuotes());
            return;
        }
        String word = cell.end - cell.start > LONGEST_WORD && !ownNullWords ? "" : cell.toString();
        if (nullWords.contains(word)) {
            note(Seen.NULL_WORD, true);
            return;
        }
        note(Seen.PLAIN_VALUE, !cell.hasNeedlessQuotes());
        if (oddValues++ == 0) {
            firstOdd = "'" + (word.isEmpty() ? cell.toString().substring(0, LONGEST_WORD) + "..." : word) + "' on line "
                    + line;
        }
        boolean notFinite = NOT_FINITE.matcher(word).matches();
        withPoint.floating |= notFinite;
        withComma.floating |= notFinite;
        boolean isTime = moment.parseTime(cell);
        rule(notFinite, word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false"), isTime, false);
        note(Seen.NANOSECONDS, isTime && moment.fractionDigits > 6);
    }

    private boolean addNumber(Cell cell) {
        if (!withPoint.possible && !withComma.possible) {
            return false;
        }
        boolean point = withPoint.possible && number.parse(cell, '.');
        boolean plain = point && !number.grouped && number.decimals == 0;
        if (point && !isNullWord(cell)) {
            withPoint.add(number, cell, '.');
        }
        boolean comma = withComma.possible && (plain || number.parse(cell, ','));
        if ((!point && !comma) || isNullWord(cell)) {
            return false;
        }
        if (comma) {
            withComma.add(number, cell, ',');
        }
        withPoint.possible = point;
        withComma.possible = comma;
        rule(true, false, false, false);
        return true;
    }

    private boolean isNullWord(Cell cell) {
        return ownNullWords && nullWords.contains(cell.toString());
    }

    private boolean addMoment(Cell cell) {
        if (saw(Seen.NOT_MOMENT) || !moment.parse(cell) || isNullWord(cell)) {
            return false;
        }
        long monthFirst = moment.epochDay(false);
        long dayFirst = moment.orderOpen ? moment.epochDay(true) : monthFirst;
        note(Seen.NOT_MONTH_FIRST, monthFirst == MomentCell.NO_DAY);
        note(Seen.NOT_DAY_FIRST, dayFirst == MomentCell.NO_DAY);
        note(Seen.ORDER_MATTERS, dayFirst != monthFirst);
        note(Seen.SHORT_YEAR, moment.shortYear);
        note(Seen.OTHER_SPELLING, !moment.isoSpelling);
        note(Seen.TIME_OF_DAY, moment.hasTime);
        note(Seen.NANOSECONDS, moment.fractionDigits > 6);
        note(moment.zoned ? Seen.ZONE : Seen.NO_ZONE, true);
        rule(false, false, false, monthFirst != MomentCell.NO_DAY || dayFirst != MomentCell.NO_DAY);
        return true;
    }

    /** Records a value, and which kinds it could be. */
    private void rule(boolean isNumber, boolean isBoolean, boolean isTime, boolean isMoment) {
        withPoint.possible &= isNumber;
        withComma.possible &= isNumber;
        note(Seen.VALUE, true);
        note(Seen.NOT_BOOLEAN, !isBoolean);
        note(Seen.NOT_TIME, !isTime);
        note(Seen.NOT_MOMENT, !isMoment);
        onlyText = !withPoint.possible
                && !withComma.possible
                && saw(Seen.NOT_BOOLEAN)
                && saw(Seen.NOT_TIME)
                && saw(Seen.NOT_MOMENT);
    }

    void note(Seen fact, boolean holds) {
        seen |= holds ? fact.bit : 0;
    }

    void merge(ColumnEvidence other) {
        withPoint.merge(other.withPoint);
        withComma.merge(other.withComma);
        seen |= other.seen;
        firstOdd = oddValues == 0 ? other.firstOdd : firstOdd;
        typedValues += other.typedValues;
        oddValues += other.oddValues;
    }

    /** The first of a few fields that stand among many numbers or dates, if the column is like that. */
    Optional<String> oddOneOut() {
        return oddValues > 0 && oddValues <= MOST_ODD_VALUES && typedValues > oddValues
                ? Optional.of(firstOdd)
                : Optional.empty();
    }

    Numbers under(char mark) {
        return mark == '.' ? withPoint : withComma;
    }

    /** Whether the column's numbers make sense under this decimal mark alone. */
    boolean proves(char mark) {
        Numbers own = under(mark);
        return own.possible && own.mostDecimals > 0 && !(mark == '.' ? withComma : withPoint).possible;
    }

    /** Whether the column's own numbers leave the decimal mark open, as 1,234 does. */
    boolean dependsOnFileMark() {
        return withComma.possible && withComma.usesMarks() && !proves(',');
    }
}
