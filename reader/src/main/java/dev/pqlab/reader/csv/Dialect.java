package dev.pqlab.reader.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.input.Slice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a CSV file is laid out, as worked out from its first records.
 *
 * @param dataOffset where in the text the first record after the header starts
 * @param names one for each field; empty where the header gives none
 * @param spaced whether a space follows every delimiter
 */
record Dialect(char delimiter, int dataOffset, long dataLine, List<String> names, boolean spaced) {
    private static final String DELIMITERS = ",;\t|";
    private static final int RECORDS_SAMPLED = 200;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** One sampled record, and where the next starts. */
    private record Sample(long line, List<String> fields, int end, long nextLine) {
        long filled() {
            return fields.stream().filter(field -> !field.isBlank()).count();
        }
    }

    /** The records as one delimiter would cut them, without blank ones. */
    private record Reading(char delimiter, List<Sample> records, int width, long agreeing) {}

    /** The start is the text's first bytes, or all of it if complete. */
    static Dialect of(CsvText text, Slice start, boolean complete, CsvOptions options, Consumer<String> notes) {
        int offset = start.length() >= BYTE_ORDER_MARK.length
                        && start.slice(0, BYTE_ORDER_MARK.length).buffer().equals(ByteBuffer.wrap(BYTE_ORDER_MARK))
                ? BYTE_ORDER_MARK.length
                : 0;
        Reading reading = choose(text, start, offset, complete, options);
        if (reading.delimiter() != ',' && options.delimiter() == null) {
            notes.accept("fields are separated by "
                    + (reading.delimiter() == '\t' ? "tabs" : "'" + reading.delimiter() + "'") + " (--delimiter)");
        }
        List<Sample> records = reading.records();
        if (records.isEmpty()) {
            throw new DamagedDataException(
                    text.input().location(),
                    complete
                            ? "the file has no header and no rows"
                            : "no record ends within the first 16 MiB; is a quote left open?");
        }
        int first = 0;
        while (options.skipLines() == null
                && first < records.size() - 1
                && isTitle(records.get(first), reading.width(), options)) {
            first++;
        }
        Sample header = records.get(first);
        if (first > 0
                && reading.width() == 2
                && records.get(first - 1).nextLine() == header.line()
                && !isNamesAboveValues(records.subList(first, records.size()))) {
            throw new UnsupportedDataException(
                    text.place(header.line() - 1),
                    "cannot tell whether this line is a title (--skip-lines %d) or the header (--skip-lines %d, and for a single column a --delimiter that does not occur)"
                            .formatted(header.line() - 1, header.line() - 2));
        }
        if (first > 0) {
            notes.accept("took the " + (header.line() - 1) + " line(s) above the table for a title (--skip-lines)");
        }
        if (Boolean.FALSE.equals(options.header())) {
            int headerStart =
                    header.line() == 1 ? offset : startOf(header, start, offset, reading.delimiter(), complete);
            return new Dialect(
                    reading.delimiter(),
                    headerStart,
                    header.line(),
                    IntStream.rangeClosed(1, header.fields().size())
                            .mapToObj(number -> "column" + number)
                            .toList(),
                    false);
        }
        if (options.header() == null && looksLikeData(header, records.subList(first + 1, records.size()))) {
            throw new UnsupportedDataException(
                    text.place(header.line()),
                    "cannot tell whether this line is a header or data; pass --header or --no-header");
        }
        List<String> fields = header.fields();
        boolean spaced = fields.size() > 1
                && options.delimiter() == null
                && fields.stream().skip(1).allMatch(name -> name.startsWith(" "));
        if (spaced) {
            notes.accept("dropped the spaces around fields (--delimiter keeps them)");
        }
        Sample last = lastBeforeData(text, records.subList(first, records.size()), options);
        return new Dialect(
                reading.delimiter(),
                last.end(),
                last.nextLine(),
                fields.stream().map(String::strip).toList(),
                spaced);
    }

    /** The header, or the last of the rows to skip after it. */
    private static Sample lastBeforeData(CsvText text, List<Sample> fromHeader, CsvOptions options) {
        Integer skipped = options.skipAfterHeader();
        if (skipped == null
                && fromHeader.size() > 3
                && looksLikeUnits(fromHeader.get(1), fromHeader.subList(2, fromHeader.size()), options)) {
            throw new UnsupportedDataException(
                    text.place(fromHeader.get(1).line()),
                    "this row has only text, above columns of numbers or dates; if it gives units, pass --skip-after-header 1, and if it is data, 0");
        }
        if (skipped != null && skipped >= fromHeader.size()) {
            throw new BadRequestException(
                    "--skip-after-header " + skipped + " is beyond the " + (fromHeader.size() - 1) + " rows looked at");
        }
        return fromHeader.get(skipped == null ? 0 : skipped);
    }

    /** One odd cell in a full row is more likely a column of codes that are mostly numbers. */
    private static boolean looksLikeUnits(Sample row, List<Sample> rest, CsvOptions options) {
        long spoiled = IntStream.range(0, row.fields().size())
                .filter(index -> !row.fields().get(index).isBlank()
                        && !options.nullWords().contains(row.fields().get(index).strip()))
                .filter(index -> {
                    List<String> below = rest.stream()
                            .filter(other -> index < other.fields().size())
                            .map(other -> other.fields().get(index))
                            .filter(field -> !field.isBlank())
                            .toList();
                    return !below.isEmpty() && below.stream().allMatch(Dialect::isNumberOrDate);
                })
                .count();
        return row.fields().stream()
                        .noneMatch(field -> isNumberOrDate(field) || Casts.parse(field, ColumnType.DOUBLE) != null)
                && spoiled >= (row.filled() < row.fields().size() ? 1 : 2);
    }

    private static int startOf(Sample record, Slice start, int offset, char delimiter, boolean complete) {
        return Arrays.stream(RecordSplitter.recordEnds(start.from(offset), delimiter, complete))
                .map(end -> end + offset)
                .filter(end -> end < record.end())
                .max()
                .orElse(offset);
    }

    /** The delimiter under which most records have the same number of fields. */
    private static Reading choose(CsvText text, Slice start, int offset, boolean complete, CsvOptions options) {
        List<Reading> readings = new ArrayList<>();
        DamagedDataException firstFailure = null;
        for (char delimiter :
                (options.delimiter() == null ? DELIMITERS : options.delimiter().toString()).toCharArray()) {
            try {
                readings.add(read(
                        text, start, offset, complete, delimiter, Objects.requireNonNullElse(options.skipLines(), 0)));
            } catch (DamagedDataException e) {
                firstFailure = firstFailure == null ? e : firstFailure;
            }
        }
        Comparator<Reading> fit = Comparator.comparingLong(Reading::agreeing)
                .thenComparing(reading -> reading.delimiter() == '\t')
                .thenComparing(Dialect::explainsOtherDelimiters);
        List<Reading> tables = readings.stream()
                .filter(reading -> reading.width() > 1)
                .sorted(fit.reversed())
                .toList();
        if (tables.size() > 1 && fit.compare(tables.get(0), tables.get(1)) == 0) {
            throw new UnsupportedDataException(
                    text.input().location(),
                    "both '%s' and '%s' could be the delimiter; choose with --delimiter"
                            .formatted(tables.get(0).delimiter(), tables.get(1).delimiter()));
        }
        if (tables.isEmpty()
                && (readings.isEmpty()
                        || (firstFailure != null
                                && readings.get(0).delimiter() != ','
                                && options.delimiter() == null))) {
            throw requireNonNull(firstFailure);
        }
        return (tables.isEmpty() ? readings : tables).get(0);
    }

    /** Whether the last record's fields hold other delimiters only as part of numbers and dates, as 1,5 does. */
    private static boolean explainsOtherDelimiters(Reading reading) {
        return reading.records().get(reading.records().size() - 1).fields().stream()
                .allMatch(field ->
                        field.chars().noneMatch(letter -> DELIMITERS.indexOf(letter) >= 0) || isNumberOrDate(field));
    }

    private static Reading read(
            CsvText text, Slice start, int offset, boolean complete, char delimiter, int skipLines) {
        int[] ends = RecordSplitter.recordEnds(start.from(offset), delimiter, complete);
        List<Sample> records = new ArrayList<>();
        long line = 1;
        for (int index = 0; index < ends.length && records.size() < RECORDS_SAMPLED; index++) {
            int from = index == 0 ? 0 : ends[index - 1];
            Slice record = start.slice(offset + from, ends[index] - from);
            long nextLine = line + text.decode(record, line).toString().lines().count();
            Sample sample = new Sample(
                    line,
                    line <= skipLines ? List.of() : fieldsOf(record, delimiter, line, text),
                    offset + ends[index],
                    nextLine);
            if (sample.filled() > 0) {
                records.add(sample);
            }
            line = nextLine;
        }
        Map<Integer, Long> widths = records.stream()
                .collect(Collectors.groupingBy(record -> record.fields().size(), TreeMap::new, Collectors.counting()));
        Map.Entry<Integer, Long> usual = widths.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(Map.entry(1, 0L));
        return new Reading(delimiter, records, usual.getKey(), usual.getValue());
    }

    private static List<String> fieldsOf(Slice record, char delimiter, long line, CsvText text) {
        List<String> fields = new ArrayList<>();
        new RecordParser() {
            @Override
            void field(int index, Cell field) {
                fields.add(field.toString());
            }

            @Override
            void endRecord(int fieldCount) {}
        }.parse(text, record, delimiter, line);
        return fields;
    }

    /** A title fills few of the table's columns. A header may leave its first name out, but a title starts there. */
    private static boolean isTitle(Sample record, int width, CsvOptions options) {
        boolean couldBeData =
                Boolean.FALSE.equals(options.header()) && record.fields().size() == width;
        return !couldBeData
                && width > 1
                && record.filled() <= Math.max(1, (width - 1) / 2)
                && (record.fields().size() < width || !record.fields().get(0).isBlank());
    }

    private static boolean isNamesAboveValues(List<Sample> table) {
        return table.size() > 1
                && table.get(1).fields().stream().anyMatch(Dialect::isNumberOrDate)
                && !looksLikeData(table.get(0), table.subList(1, table.size()));
    }

    /** Whether a line has a number or date above every column that starts with one, and there is such a column. */
    private static boolean looksLikeData(Sample first, List<Sample> rest) {
        if (rest.isEmpty()) {
            return first.fields().stream().anyMatch(Dialect::isNumberOrDate);
        }
        List<String> next = rest.get(0).fields();
        List<String> above = IntStream.range(
                        0, Math.min(next.size(), first.fields().size()))
                .filter(index -> isNumberOrDate(next.get(index)))
                .mapToObj(first.fields()::get)
                .filter(field -> !field.isBlank() && !CsvOptions.USUAL_NULL_WORDS.contains(field))
                .toList();
        return !above.isEmpty() && above.stream().allMatch(Dialect::isNumberOrDate);
    }

    private static boolean isNumberOrDate(String field) {
        Cell cell = Cell.of(field.strip());
        return !cell.isEmpty()
                && (new NumberCell().parse(cell, '.')
                        || new NumberCell().parse(cell, ',')
                        || new MomentCell().parse(cell));
    }
}
