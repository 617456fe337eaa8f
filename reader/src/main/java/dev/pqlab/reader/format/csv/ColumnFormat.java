package dev.pqlab.reader.format.csv;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.format.csv.ColumnEvidence.Seen;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one column's fields are read.
 *
 * @param doubt why the column cannot be read without guessing, if it cannot; the type is then only a likely one
 */
record ColumnFormat(
        ColumnType type,
        char decimalMark,
        boolean dayFirst,
        @Nullable String doubt) {
    private static ColumnFormat of(ColumnType type) {
        return new ColumnFormat(type, '.', false, null);
    }

    /** What holds for a whole file. Its mark is the one given, or the one that its columns prove, if they agree. */
    record Context(CsvOptions options, @Nullable Character mark, boolean semicolons) {}

    /** Decisions go to the notes. */
    static ColumnFormat decide(ColumnEvidence evidence, Context file, Consumer<String> notes) {
        ColumnFormat format = typed(evidence, file, notes);
        if (format.type.equals(ColumnType.TEXT)) {
            if (evidence.saw(Seen.TEXT_BY_QUOTES)) {
                notes.accept("read as text, because every value is quoted (--column-type)");
            }
            evidence.oddOneOut()
                    .ifPresent(odd -> notes.accept("read as text, because of " + odd + " (--null, --column-type)"));
        } else if (evidence.saw(Seen.NULL_WORD)) {
            notes.accept("words such as NA and NULL are read as null (--null)");
        }
        return format;
    }

    private static ColumnFormat typed(ColumnEvidence evidence, Context file, Consumer<String> notes) {
        if (!evidence.saw(Seen.VALUE)) {
            return of(ColumnType.TEXT);
        }
        int scale = evidence.saw(Seen.NANOSECONDS) ? 9 : 6;
        if (!evidence.saw(Seen.NOT_BOOLEAN) || !evidence.saw(Seen.NOT_TIME)) {
            return of(evidence.saw(Seen.NOT_BOOLEAN) ? ColumnType.time(scale, false) : ColumnType.BOOLEAN);
        }
        if (evidence.saw(Seen.NOT_MOMENT)) {
            return numbers(evidence, file, notes);
        }
        ColumnType timestamp = ColumnType.timestamp(scale, evidence.saw(Seen.ZONE));
        return moments(evidence, evidence.saw(Seen.TIME_OF_DAY) ? timestamp : ColumnType.DATE, file.options(), notes);
    }

    private static ColumnFormat moments(
            ColumnEvidence evidence, ColumnType type, CsvOptions options, Consumer<String> notes) {
        boolean dayFirst = options.dayFirst() != null ? options.dayFirst() : evidence.saw(Seen.NOT_MONTH_FIRST);
        String doubt = null;
        if (evidence.saw(dayFirst ? Seen.NOT_DAY_FIRST : Seen.NOT_MONTH_FIRST)) {
            doubt = options.dayFirst() != null
                    ? "some of its dates do not exist in the order given by --date-order"
                    : "some of its dates have the day first and some the month; correct them";
        } else if (evidence.saw(Seen.ZONE) && evidence.saw(Seen.NO_ZONE)) {
            doubt = "some of its times have a zone and some do not; give them all one";
        } else if (options.dayFirst() == null && evidence.saw(Seen.SHORT_YEAR)) {
            doubt = "its years have two digits; pass --date-order dmy or mdy to read them as 1969 to 2068";
        } else if (options.dayFirst() == null
                && evidence.saw(Seen.ORDER_MATTERS)
                && !dayFirst
                && !evidence.saw(Seen.NOT_DAY_FIRST)) {
            doubt = "its dates fit both day/month and month/day; pass --date-order dmy or mdy";
        } else if (options.dayFirst() == null && evidence.saw(Seen.OTHER_SPELLING)) {
            String order = " with the " + (dayFirst ? "day" : "month") + " first (--date-order)";
            notes.accept("read as dates" + (evidence.saw(Seen.ORDER_MATTERS) ? order : " (--column-type)"));
        }
        return new ColumnFormat(type, '.', dayFirst, doubt);
    }

    private static ColumnFormat numbers(ColumnEvidence evidence, Context file, Consumer<String> notes) {
        boolean markGiven = file.options().decimalMark() != null;
        boolean commaFile = file.mark() != null && file.mark() == ',';
        boolean point = evidence.withPoint.possible && !(markGiven && commaFile);
        // Without a decimal comma anywhere, 192.168.100.200 is no number.
        boolean comma =
                evidence.withComma.possible && (commaFile || (!markGiven && evidence.withComma.mostDecimals > 0));
        char mark = comma && (!point || commaFile) ? ',' : '.';
        ColumnEvidence.Numbers numbers = evidence.under(mark);
        if (!point && !comma) {
            return of(ColumnType.TEXT);
        }
        // Semicolons are what the locales that write 1.200 for twelve hundred put between fields.
        boolean eitherMark = point && evidence.withComma.possible && file.mark() == null && numbers.usesMarks();
        if (eitherMark && (comma || file.semicolons())) {
            String doubt = "its %s could mark decimals or thousands; pass --decimal-mark";
            return new ColumnFormat(ColumnType.DOUBLE, mark, false, doubt.formatted(comma ? "commas" : "points"));
        }
        if (!markGiven && (numbers.grouped || (mark == ',' && numbers.usesMarks()))) {
            String marks = mark == ',' ? "a decimal comma" : "marks between thousands";
            notes.accept("read with " + marks + " (--decimal-mark)");
        }
        int digits = numbers.wholeDigits + numbers.mostDecimals;
        boolean fitsDouble = !numbers.tooLongForDouble && numbers.wholeDigits <= NumberCell.DIGITS_EXACT_IN_DOUBLE;
        if (numbers.floating || (numbers.fewestDecimals != numbers.mostDecimals && fitsDouble)) {
            return new ColumnFormat(ColumnType.DOUBLE, mark, false, null);
        }
        ColumnType exact = numbers.mostDecimals == 0 && digits <= NumberCell.DIGITS_IN_LONG
                ? ColumnType.BIGINT
                : ColumnType.decimal(digits, numbers.mostDecimals);
        ColumnType tooLong = numbers.mostDecimals == 0 ? ColumnType.TEXT : ColumnType.DOUBLE;
        return new ColumnFormat(digits <= ColumnType.WIDEST_DECIMAL ? exact : tooLong, mark, false, null);
    }

    /** This format for a column whose type nobody gave, which must not lose a digit or make text of a null. */
    ColumnFormat inferred(ColumnEvidence evidence, boolean everyFieldQuoted) {
        String loss = null;
        if (type.equals(ColumnType.DOUBLE) && evidence.under(decimalMark).tooLongForDouble) {
            loss =
                    "it needs a DOUBLE, which could round its longest numbers; pass --null NaN if NaN is the cause, or give its type with --column-type";
        } else if (everyFieldQuoted && evidence.saw(Seen.TEXT_BY_QUOTES)) {
            loss =
                    "every field is quoted but no name is, so the quotes may or may not mean text; give its type with --column-type";
        } else if (evidence.saw(Seen.LONE_QUOTES) && !evidence.saw(Seen.VALUE)) {
            loss = "it has no values to show whether \"\" is empty text or a null; give its type with --column-type";
        }
        return new ColumnFormat(type, decimalMark, dayFirst, doubt == null ? loss : doubt);
    }

    /**
     * This format with the user's type. The user's decimal mark and date order hold even if the values suggest text,
     * and a doubt remains only if that type needs it settled.
     */
    ColumnFormat declared(ColumnType declared, CsvOptions options) {
        return new ColumnFormat(
                declared,
                requireNonNullElse(options.decimalMark(), decimalMark),
                requireNonNullElse(options.dayFirst(), dayFirst),
                declared.isBytes() ? null : doubt);
    }
}
