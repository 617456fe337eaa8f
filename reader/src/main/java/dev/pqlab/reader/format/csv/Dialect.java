package dev.pqlab.reader.format.csv;

import static dev.pqlab.core.text.Plurals.counted;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.format.csv.Sample.Row;
import dev.pqlab.reader.input.ByteView;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a CSV file is laid out, as worked out from its first records.
 *
 * @param dataOffset where in the text the first record after the header starts
 * @param names one for each field; empty where the header gives none
 * @param spaced whether a space follows every delimiter
 * @param quoted whether the first row has quotes as a matter of course, and not only where a field needs them
 */
record Dialect(char delimiter, int dataOffset, long dataLine, List<String> names, boolean spaced, boolean quoted) {
    /** Values that are neither numbers nor dates, and hardly ever the names of columns. */
    private static final Pattern CODE_OR_TRUTH = Pattern.compile("(?i)\\+?\\d+|true|false");

    private static final Predicate<String> NEEDS_NO_QUOTES =
            Pattern.compile("[^,;|\t\r\n\"#=\uFEFF]*").asMatchPredicate();

    /** The start is the text's first bytes, or all of it if complete. */
    static Dialect of(CsvText text, ByteView start, boolean complete, CsvOptions options, Consumer<String> notes) {
        Sample sample = Sample.of(text, start, complete, options);
        char delimiter = sample.delimiter();
        if (delimiter != ',' && options.delimiter() == null) {
            notes.accept("fields are separated by " + (delimiter == '\t' ? "tabs" : "'" + delimiter + "'")
                    + " (--delimiter)");
        }
        if (sample.rows().isEmpty()) {
            throw new DamagedDataException(
                    text.input.location(),
                    complete
                            ? "the file has no header and no rows"
                            : "no record ends within the first 16 MiB; is a quote left open?");
        }
        List<Row> table = options.skipLines() == null ? belowTitle(text, sample, options, notes) : sample.rows();
        Row first = table.get(0);
        List<String> fields = first.fields();
        String written =
                new String(start.array(), start.start() + first.offset(), first.nextOffset() - first.offset(), UTF_8);
        boolean quoted = written.startsWith("\"")
                && fields.stream().filter(NEEDS_NO_QUOTES).anyMatch(name -> written.contains('"' + name + '"'));
        if (Boolean.FALSE.equals(options.header())) {
            List<String> numbered = IntStream.rangeClosed(1, fields.size())
                    .mapToObj(number -> "column" + number)
                    .toList();
            return new Dialect(delimiter, first.offset(), first.line(), numbered, false, quoted);
        }
        if (options.header() == null && startsWithData(table, options)) {
            throw new UnsupportedDataException(
                    text.place(first.line()),
                    "cannot tell whether this line is a header or data; pass --header or --no-header");
        }
        boolean spaced = fields.size() > 1
                && options.delimiter() == null
                && fields.stream().skip(1).allMatch(name -> name.startsWith(" "));
        if (spaced) {
            notes.accept("dropped the spaces around fields (--delimiter keeps them)");
        }
        Row last = lastBeforeData(text, table, options);
        List<String> names = fields.stream().map(field -> nameIn(field, spaced)).toList();
        return new Dialect(delimiter, last.nextOffset(), last.nextLine(), names, spaced, quoted);
    }

    private static String nameIn(String field, boolean spaced) {
        Cell cell = Cell.of(field);
        return (spaced && cell.dropPadding() ? cell.toString() : field).strip();
    }

    /** Drops a title only if a blank line, a header above values, or its own shape shows where the table starts. */
    private static List<Row> belowTitle(CsvText text, Sample sample, CsvOptions options, Consumer<String> notes) {
        List<Row> rows = sample.rows();
        Predicate<Row> titleLike = titleLike(sample, options);
        int first = 0;
        while (first < rows.size() - 1 && titleLike.test(rows.get(first))) {
            first++;
        }
        if (first == 0) {
            return rows;
        }
        List<Row> table = rows.subList(first, rows.size());
        Row above = rows.get(first - 1);
        long line = table.get(0).line();
        boolean setApart = above.nextLine() < line;
        boolean startsWithNames = !aboveValues(table, options).stream().allMatch(Dialect::isValue);
        if (titleLike.test(table.get(0)) || !(setApart || startsWithNames || isNoHeader(above, table.get(0)))) {
            throw new UnsupportedDataException(
                    text.place(above.line()),
                    "cannot tell whether this line is a title (--skip-lines %d) or starts the table (--skip-lines %d, and for a single column a --delimiter that does not occur)"
                            .formatted(line - 1, above.line() - 1));
        }
        notes.accept("took " + counted(line - 1, "line") + " above the table for a title (--skip-lines)");
        return table;
    }

    /** A title fills few of the table's columns. A header may leave its first name out, but a title starts there. */
    private static Predicate<Row> titleLike(Sample sample, CsvOptions options) {
        long columns = sample.filledColumns();
        boolean headless = Boolean.FALSE.equals(options.header());
        return row -> columns > 1
                && !(headless && row.fields().size() == sample.width())
                && row.filled() <= Math.max(1, (columns - 1) / 2)
                && (row.fields().size() < sample.width() || !row.field(0).isEmpty());
    }

    /**
     * Whether a line above three or more names cannot be the header itself: not of one column of prose, whose commas
     * have spaces after them, nor a single name with the others left out.
     */
    private static boolean isNoHeader(Row above, Row next) {
        return next.filled() > 2
                && next.fields().stream().noneMatch(field -> field.startsWith(" "))
                && (above.fields().size() < next.fields().size()
                        || above.field(0).contains(" "));
    }

    /** Whether the first row has a value above every column of values, and there is such a column. */
    private static boolean startsWithData(List<Row> table, CsvOptions options) {
        if (table.size() == 1) {
            return table.get(0).fields().stream().anyMatch(Dialect::isValue);
        }
        List<String> above = aboveValues(table, options);
        return !above.isEmpty() && above.stream().allMatch(Dialect::isValue);
    }

    /** What the first row has, other than nulls, in the columns that below it hold mostly values. */
    private static List<String> aboveValues(List<Row> table, CsvOptions options) {
        Row first = table.get(0);
        return IntStream.range(0, first.fields().size())
                .filter(index -> {
                    List<String> below = column(table.subList(1, table.size()), index, options);
                    return 2 * below.stream().filter(Dialect::isValue).count() >= Math.max(1, below.size());
                })
                .mapToObj(first::field)
                .filter(field -> !isNull(field, options))
                .toList();
    }

    /** The header, or the last of the rows to skip after it. */
    private static Row lastBeforeData(CsvText text, List<Row> table, CsvOptions options) {
        Integer skipped = options.skipAfterHeader();
        if (skipped == null && table.size() > 3) {
            boolean dashes = isOnlyDashes(table.get(1)) && !isOnlyDashes(table.get(2));
            if (dashes || looksLikeUnits(table.get(1), table.subList(2, table.size()), options)) {
                throw new UnsupportedDataException(
                        text.place(table.get(1).line()),
                        "this row has only %s; if it gives units or underlines the header, pass --skip-after-header 1, and if it is data, 0"
                                .formatted(dashes ? "dashes" : "text, above columns of numbers or dates"));
            }
        }
        if (skipped != null && skipped >= table.size()) {
            throw new BadRequestException(
                    "--skip-after-header " + skipped + " is beyond the " + (table.size() - 1) + " rows looked at");
        }
        return table.get(skipped == null ? 0 : skipped);
    }

    private static boolean isOnlyDashes(Row row) {
        return row.fields().size() > 1
                && row.fields().stream().allMatch(field -> field.strip().matches("-*"));
    }

    /** One odd cell in a full row is more likely a column of codes that are mostly numbers. */
    private static boolean looksLikeUnits(Row row, List<Row> rest, CsvOptions options) {
        long spoiled = IntStream.range(0, row.fields().size())
                .filter(index -> !isNull(row.field(index), options))
                .mapToObj(index -> column(rest, index, options))
                .filter(below -> !below.isEmpty() && below.stream().allMatch(Sample::isNumberOrDate))
                .count();
        return row.fields().stream()
                        .noneMatch(
                                field -> Sample.isNumberOrDate(field) || Casts.parse(field, ColumnType.DOUBLE) != null)
                && spoiled >= (row.filled() < row.fields().size() ? 1 : 2);
    }

    /** The fields of one column, without its nulls. */
    private static List<String> column(List<Row> rows, int index, CsvOptions options) {
        return rows.stream()
                .map(row -> row.field(index))
                .filter(field -> !isNull(field, options))
                .toList();
    }

    private static boolean isNull(String field, CsvOptions options) {
        return field.isEmpty() || options.nullWords().contains(field);
    }

    /** Whether a field is something other than free text. */
    private static boolean isValue(String field) {
        return Sample.isNumberOrDate(field)
                || CODE_OR_TRUTH.matcher(field.strip()).matches()
                || new MomentCell().parseTime(Cell.of(field.strip()));
    }
}
