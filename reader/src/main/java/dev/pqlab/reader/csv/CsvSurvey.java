package dev.pqlab.reader.csv;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.input.Slice;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The first pass over a whole CSV file, on all cores: its dialect, its blocks and the format of each column. */
final class CsvSurvey {
    private final Dialect dialect;
    private final List<Block> blocks = new ArrayList<>();
    private final List<ColumnEvidence> evidence;
    /** The type that the options give each column, if any. */
    private final List<Optional<ColumnType>> declared;

    private final List<ColumnFormat> formats = new ArrayList<>();
    private final Schema schema;
    private final BitSet surveyed = new BitSet();
    private boolean needsOtherColumns;
    private long rows;
    private long totalRows;
    private boolean endsWithTotal;
    private long firstBlankLine = Long.MAX_VALUE;
    private long lastRowLine;
    private boolean sawUnquoted;

    /** Records that can be parsed on their own. The blank ones among them are no rows. */
    record Block(long offset, int length, long firstLine, long firstRow, int rows, BitSet blankRecords) {}

    /** Columns that do not pass the test are not looked at, and count as text. */
    CsvSurvey(
            CsvText text,
            CsvOptions options,
            Predicate<String> used,
            Workers workers,
            Ledger ledger,
            Consumer<String> notes) {
        InputStream in = text.open(ledger);
        Slice start = readStart(text, in);
        dialect = Dialect.of(
                text, start, start.length() % RecordSplitter.BLOCK_BYTES != 0 || start.length() == 0, options, notes);
        List<String> names = uniqueNames(dialect.names());
        declared =
                names.stream().map(name -> declaredType(name, names, options)).toList();
        IntStream.range(0, names.size())
                .filter(index -> used.test(names.get(index))
                        || dialect.names().get(index).isEmpty())
                .forEach(surveyed::set);
        evidence = List.of(noEvidence(options));
        RecordSplitter splitter = new RecordSplitter(
                text,
                new SequenceInputStream(start.from(dialect.dataOffset()).stream(), in),
                dialect.delimiter(),
                dialect.dataOffset(),
                dialect.dataLine());
        workers.map(
                        splitter.blocksWithout(Objects.requireNonNullElse(options.skipFooter(), 0)),
                        2 * workers.threads(),
                        block -> new BlockSurvey(text, dialect, options, noEvidence(options), block))
                .forEachRemaining(this::add);
        requireCertainRows(text, options);
        long blanks = blocks.stream()
                .mapToLong(block -> block.blankRecords().cardinality())
                .sum();
        if (blanks > 0 && !options.keepBlankRows()) {
            notes.accept("skipped " + blanks + " blank row(s) (--keep-blank-rows)");
        }
        schema = decide(withoutEmptyTail(names), options, notes);
    }

    /** A folder gives its columns' types under one spelling, and a file may have a name in another letter case. */
    private static Optional<ColumnType> declaredType(String name, List<String> names, CsvOptions options) {
        return Optional.ofNullable(options.types().get(name))
                .or(() -> options.types().entrySet().stream()
                        .filter(typed -> typed.getKey().equalsIgnoreCase(name) && !names.contains(typed.getKey()))
                        .min(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue));
    }

    private ColumnEvidence[] noEvidence(CsvOptions options) {
        ColumnEvidence[] columns = new ColumnEvidence[declared.size()];
        for (int index = 0; index < columns.length; index++) {
            columns[index] = new ColumnEvidence(
                    options, declared.get(index).filter(ColumnType::isNumber).isPresent());
            if (!surveyed.get(index)) {
                columns[index].ignore();
            }
        }
        return columns;
    }

    private void requireCertainRows(CsvText text, CsvOptions options) {
        if (options.skipFooter() == null && totalRows == 1 && endsWithTotal && rows > 1) {
            throw new UnsupportedDataException(
                    text.place(lastRowLine),
                    "the last row looks like a total of the others; pass --skip-footer 1 to drop it, or 0 to keep it");
        }
        if (dialect.names().size() == 1 && firstBlankLine < lastRowLine) {
            throw new UnsupportedDataException(
                    text.place(firstBlankLine),
                    "in a file of one column, a blank line may be a null; pass --keep-blank-rows to read it so, or remove it");
        }
    }

    /** Whole blocks, until they hold a few lines or the text ends. */
    private static Slice readStart(CsvText text, InputStream in) {
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        try {
            byte[] block;
            long lines = 0;
            do {
                block = in.readNBytes(RecordSplitter.BLOCK_BYTES);
                start.write(block);
                for (int at = 0; at < block.length && lines < 8; at++) {
                    lines += block[at] == '\n' || block[at] == '\r' ? 1 : 0;
                }
            } while (block.length == RecordSplitter.BLOCK_BYTES
                    && lines < 8
                    && start.size() < RecordSplitter.LONGEST_RECORD_BYTES);
        } catch (IOException e) {
            throw text.damaged(e);
        }
        int length = start.size();
        start.writeBytes(new byte[Slice.PADDING]);
        return new Slice(start.toByteArray(), 0, length);
    }

    private void add(BlockSurvey block) {
        int blockRows = block.records - block.blankRecords.cardinality();
        blocks.add(new Block(block.offset, block.length, block.firstLine, rows, blockRows, block.blankRecords));
        rows += blockRows;
        totalRows += block.totalRows;
        endsWithTotal = blockRows > 0 ? block.endsWithTotal : endsWithTotal;
        firstBlankLine = Math.min(firstBlankLine, block.firstBlankLine);
        lastRowLine = Math.max(lastRowLine, block.lastRowLine);
        sawUnquoted |= block.sawUnquoted;
        for (int index = 0; index < evidence.size(); index++) {
            evidence.get(index).merge(block.columns[index]);
        }
    }

    private Schema decide(List<String> names, CsvOptions options, Consumer<String> notes) {
        boolean point = evidence.stream().anyMatch(column -> column.proves('.'));
        boolean comma = evidence.stream().anyMatch(column -> column.proves(','));
        Character mark = options.decimalMark() != null || point == comma
                ? options.decimalMark()
                : Character.valueOf(point ? '.' : ',');
        needsOtherColumns = options.decimalMark() == null
                && surveyed.cardinality() < evidence.size()
                && evidence.stream().anyMatch(ColumnEvidence::dependsOnFileMark);
        Map<String, List<String>> columnsOfNote = new LinkedHashMap<>();
        List<Column> columns = new ArrayList<>();
        for (String name : names) {
            ColumnType given = declared.get(columns.size()).orElse(null);
            ColumnEvidence seen = evidence.get(columns.size());
            ColumnFormat found = ColumnFormat.decide(seen, mark, dialect.delimiter() == ';', options, note -> {
                if (given == null || !given.isBytes()) {
                    columnsOfNote
                            .computeIfAbsent(note, unused -> new ArrayList<>())
                            .add(name);
                }
            });
            ColumnFormat format = given == null ? found.inferred(seen) : found.declared(given, options);
            formats.add(format);
            columns.add(new Column(name, format.type(), true));
        }
        columnsOfNote.forEach((note, noted) -> notes.accept(String.join(", ", noted) + ": " + note));
        return new Schema(columns);
    }

    /**
     * Columns at the end with neither a name nor a value come from a delimiter that ends each line, and are dropped.
     */
    private List<String> withoutEmptyTail(List<String> names) {
        int count = names.size();
        while (count > 1 && dialect.names().get(count - 1).isEmpty() && isUntyped(count - 1)) {
            count--;
        }
        return names.subList(0, count);
    }

    private static List<String> uniqueNames(List<String> written) {
        Set<String> names = new LinkedHashSet<>();
        for (int index = 0; index < written.size(); index++) {
            String base = written.get(index).isEmpty() ? "column" + (index + 1) : written.get(index);
            String name = base;
            for (int copy = 2;
                    names.contains(name) || (!name.equals(written.get(index)) && written.contains(name));
                    copy++) {
                name = base + "_" + copy;
            }
            names.add(name);
        }
        return List.copyOf(names);
    }

    /** Whether a column holds nothing that says what its type is. */
    private boolean isUntyped(int column) {
        return !evidence.get(column).saw(ColumnEvidence.Seen.VALUE);
    }

    /** Whether a column that was looked at could read otherwise in the light of those that were not. */
    boolean needsOtherColumns() {
        return needsOtherColumns;
    }

    Table.Inference inference(int column) {
        ColumnEvidence seen = evidence.get(column);
        char mark = format(column).decimalMark();
        if (isUntyped(column)) {
            return Table.Inference.NO_VALUES;
        }
        if (!format(column).type().isNumber()) {
            return Table.Inference.FROM_VALUES;
        }
        if (mark == ',' && seen.withComma.usesMarks()) {
            return Table.Inference.DECIMAL_COMMA;
        }
        if (mark == '.' && seen.dependsOnFileMark()) {
            return Table.Inference.DECIMAL_POINT_ASSUMED;
        }
        return declared.get(column).isEmpty() && seen.under(mark).longIntegers
                ? Table.Inference.LONG_INTEGERS
                : Table.Inference.FROM_VALUES;
    }

    Dialect dialect() {
        return dialect;
    }

    List<Block> blocks() {
        return blocks;
    }

    ColumnFormat format(int column) {
        return formats.get(column);
    }

    Schema schema() {
        return schema;
    }

    long rows() {
        return rows;
    }

    /** False for a file that quotes every field, where {@code ""} is the only way to write a null. */
    boolean quotesMeanText() {
        return sawUnquoted;
    }
}
