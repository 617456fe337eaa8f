package dev.pqlab.reader.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.input.Slice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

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
    static Sample of(CsvText text, Slice start, boolean complete, CsvOptions options) {
        int offset = start.length() >= BYTE_ORDER_MARK.length
                        && start.slice(0, BYTE_ORDER_MARK.length).buffer().equals(ByteBuffer.wrap(BYTE_ORDER_MARK))
                ? BYTE_ORDER_MARK.length
                : 0;
        List<Sample> samples = new ArrayList<>();
        DamagedDataException firstFailure = null;
        for (char delimiter :
                (options.delimiter() == null ? DELIMITERS : options.delimiter().toString()).toCharArray()) {
            try {
                samples.add(read(
                        text, start, offset, complete, delimiter, Objects.requireNonNullElse(options.skipLines(), 0)));
            } catch (DamagedDataException e) {
                firstFailure = firstFailure == null ? e : firstFailure;
            }
        }
        Comparator<Sample> fit = Comparator.comparingLong(Sample::agreeing)
                .thenComparing(sample -> sample.delimiter() == '\t')
                .thenComparing(Sample::explainsOtherDelimiters);
        List<Sample> tables = samples.stream()
                .filter(sample -> sample.width() > 1)
                .sorted(fit.reversed())
                .toList();
        if (tables.size() > 1 && fit.compare(tables.get(0), tables.get(1)) == 0) {
            throw new UnsupportedDataException(
                    text.input().location(),
                    "both '%s' and '%s' could be the delimiter; choose with --delimiter"
                            .formatted(tables.get(0).delimiter(), tables.get(1).delimiter()));
        }
        if (tables.isEmpty()
                && (samples.isEmpty()
                        || (firstFailure != null
                                && samples.get(0).delimiter() != ','
                                && options.delimiter() == null))) {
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

    private static Sample read(CsvText text, Slice start, int offset, boolean complete, char delimiter, int skipLines) {
        int[] ends = RecordSplitter.recordEnds(start.from(offset), delimiter, complete);
        List<Row> rows = new ArrayList<>();
        long line = 1;
        for (int index = 0; index < ends.length && rows.size() < RECORDS_SAMPLED; index++) {
            int from = index == 0 ? 0 : ends[index - 1];
            Slice record = start.slice(offset + from, ends[index] - from);
            long nextLine = line + text.decode(record, line).toString().lines().count();
            Row row = new Row(
                    line <= skipLines ? List.of() : fieldsOf(record, delimiter, line, text),
                    offset + from,
                    line,
                    offset + ends[index],
                    nextLine);
            if (row.filled() > 0) {
                rows.add(row);
            }
            line = nextLine;
        }
        Map<Integer, Long> widths = rows.stream()
                .collect(Collectors.groupingBy(record -> record.fields().size(), TreeMap::new, Collectors.counting()));
        Map.Entry<Integer, Long> usual = widths.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(Map.entry(1, 0L));
        return new Sample(delimiter, rows, usual.getKey(), usual.getValue());
    }

    private static List<String> fieldsOf(Slice record, char delimiter, long line, CsvText text) {
        List<String> fields = new ArrayList<>();
        new RecordParser(false) {
            @Override
            void field(int index, Cell field) {
                fields.add(field.toString());
            }

            @Override
            void endRecord(int fieldCount) {}
        }.parse(text, record, delimiter, line);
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
