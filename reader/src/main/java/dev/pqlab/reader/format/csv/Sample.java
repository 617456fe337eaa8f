package dev.pqlab.reader.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.input.ByteView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The first records of a CSV file as one delimiter cuts them, without the blank ones.
 *
 * @param width the usual number of fields
 * @param agreeing how many of the rows have that many
 */
record Sample(char delimiter, List<Row> rows, int width, long agreeing) {
    private static final String DELIMITERS = ",;\t|";
    private static final int RECORDS_SAMPLED = 200;
    /** Excel's first line that names the delimiter. A spreadsheet may have padded it like any row. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\uFEFF?sep=(.)\\1*+(?![^\r\n])");

    /** One record, with its offset and line in the text, and those of the next. */
    record Row(List<String> fields, int offset, long line, int nextOffset, long nextLine) {
        /** Empty beyond the last field. */
        String field(int index) {
            return index < fields.size() ? fields.get(index).strip() : "";
        }

        long filled() {
            return fields.stream().filter(field -> !field.isBlank()).count();
        }
    }

    /** The columns in which any row has something. Spreadsheets pad rows with others. */
    long filledColumns() {
        return IntStream.range(0, width)
                .filter(index -> rows.stream().anyMatch(row -> !row.field(index).isEmpty()))
                .count();
    }

    /**
     * Under the delimiter that gives most records the same number of fields. The start is the text's first bytes, or
     * all of it if complete.
     */
    static Sample of(CsvText text, ByteView start, boolean complete, CsvOptions options) {
        String opening = new String(start.array(), start.start(), Math.min(start.length(), 1024), UTF_8);
        int offset = opening.startsWith("\uFEFF") ? "\uFEFF".getBytes(UTF_8).length : 0;
        Matcher separatorLine = SEPARATOR_LINE.matcher(opening);
        int skipLines = requireNonNullElse(options.skipLines(), separatorLine.lookingAt() ? 1 : 0);
        String candidates = options.delimiter() != null
                ? options.delimiter().toString()
                : skipLines > 0 && separatorLine.lookingAt() ? separatorLine.group(1) : DELIMITERS;
        if (!CsvOptions.canDelimit(candidates.charAt(0))) {
            throw new UnsupportedDataException(
                    text.place(1), "cannot separate fields by " + candidates + "; save the file with commas");
        }
        List<Sample> samples = new ArrayList<>();
        DamagedDataException firstFailure = null;
        for (int index = 0; index < candidates.length(); index++) {
            try {
                samples.add(read(text, start, offset, complete, candidates.charAt(index), skipLines));
            } catch (DamagedDataException e) {
                firstFailure = firstFailure == null ? e : firstFailure;
            }
        }
        Comparator<Sample> fit = Comparator.comparingLong(Sample::agreeing)
                // A delimiter that cuts through a quoted name leaves its quotes behind.
                .thenComparing(sample -> -sample.rows.get(0).fields.toString().split("\"", -1).length)
                .thenComparing(sample -> sample.delimiter() == '\t')
                .thenComparing(Sample::explainsOtherDelimiters);
        List<Sample> tables = samples.stream()
                .filter(sample -> sample.width() > 1)
                .sorted(fit.reversed())
                .toList();
        if (tables.size() > 1 && fit.compare(tables.get(0), tables.get(1)) == 0) {
            String both = "both '%s' and '%s' could be the delimiter; choose with --delimiter";
            throw new UnsupportedDataException(
                    text.input.location(), both.formatted(tables.get(0).delimiter, tables.get(1).delimiter));
        }
        // With a single candidate, a failure leaves no sample.
        if (tables.isEmpty()
                && (samples.isEmpty() || (firstFailure != null && samples.get(0).delimiter() != ','))) {
            throw requireNonNull(firstFailure);
        }
        return (tables.isEmpty() ? samples : tables).get(0);
    }

    /** Whether the last record's fields hold other delimiters only as part of numbers and dates, as 1,5 does. */
    private static boolean explainsOtherDelimiters(Sample sample) {
        return sample.rows().get(sample.rows().size() - 1).fields().stream()
                .allMatch(field ->
                        field.chars().noneMatch(letter -> DELIMITERS.indexOf(letter) >= 0) || isNumberOrDate(field));
    }

    private static Sample read(
            CsvText text, ByteView start, int offset, boolean complete, char delimiter, int skipLines) {
        int[] ends = RecordSplitter.recordEnds(start.from(offset), delimiter, complete);
        List<Row> rows = new ArrayList<>();
        Map<Integer, Long> widths = new TreeMap<>();
        long line = 1;
        for (int index = 0; index < ends.length && rows.size() < RECORDS_SAMPLED; index++) {
            int from = index == 0 ? 0 : ends[index - 1];
            ByteView record = start.slice(offset + from, ends[index] - from);
            long nextLine = line + text.decode(record, line).toString().lines().count();
            List<String> fields = line <= skipLines ? List.of() : fieldsOf(record, delimiter, line, text);
            Row row = new Row(fields, offset + from, line, offset + ends[index], nextLine);
            if (row.filled() > 0) {
                rows.add(row);
                widths.merge(row.fields().size(), 1L, Long::sum);
            }
            line = nextLine;
        }
        Map.Entry<Integer, Long> usual = widths.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(Map.entry(1, 0L));
        return new Sample(delimiter, rows, usual.getKey(), usual.getValue());
    }

    private static List<String> fieldsOf(ByteView record, char delimiter, long line, CsvText text) {
        List<String> fields = new ArrayList<>();
        new RecordParser(text, delimiter, false) {
            @Override
            void field(int index, Cell field) {
                fields.add(field.toString());
            }

            @Override
            void endRecord(int fieldCount) {}
        }.parse(record, line);
        return fields;
    }

    static boolean isNumberOrDate(String field) {
        Cell cell = Cell.of(field.strip());
        return !cell.isEmpty()
                && (new NumberCell(false).parse(cell, '.')
                        || new NumberCell(false).parse(cell, ',')
                        || new MomentCell().parse(cell));
    }
}
