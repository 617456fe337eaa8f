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
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The first pass over a whole CSV file, on all cores: its dialect, its blocks and the format of each column. */
final class CsvSurvey {
    private final Dialect dialect;
    private final List<Block> blocks = new ArrayList<>();
    private final List<ColumnEvidence> evidence;
    private final List<ColumnFormat> formats = new ArrayList<>();
    private final Schema schema;
    private final BitSet surveyed = new BitSet();
    private boolean needsOtherColumns;
    private long rows;
    private long totalRows;
    /** The line of the last row if it is labelled as a total, else 0. */
    private long totalLine;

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
        evidence = dialect.names().stream()
                .map(unused -> new ColumnEvidence(options))
                .toList();
        List<String> names = uniqueNames(dialect.names());
        IntStream.range(0, names.size())
                .filter(index -> used.test(names.get(index))
                        || dialect.names().get(index).isEmpty())
                .forEach(surveyed::set);
        RecordSplitter splitter = new RecordSplitter(
                text,
                new SequenceInputStream(start.from(dialect.dataOffset()).stream(), in),
                dialect.delimiter(),
                dialect.dataOffset(),
                dialect.dataLine());
        workers.map(
                        splitter.blocksWithout(Objects.requireNonNullElse(options.skipFooter(), 0)),
                        2 * workers.threads(),
                        block -> new BlockSurvey(text, dialect, options, surveyed, block))
                .forEachRemaining(this::add);
        if (options.skipFooter() == null && totalRows == 1 && totalLine > 0 && rows > 1) {
            throw new UnsupportedDataException(
                    text.place(totalLine),
                    "the last row looks like a total of the others; pass --skip-footer 1 to drop it, or 0 to keep it");
        }
        long blanks = blocks.stream()
                .mapToLong(block -> block.blankRecords().cardinality())
                .sum();
        if (blanks > 0 && !options.keepBlankRows()) {
            notes.accept("skipped " + blanks + " blank row(s) (--keep-blank-rows)");
        }
        schema = decide(withoutEmptyTail(names), options, notes);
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
        totalLine = blockRows > 0 ? block.totalLine : totalLine;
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
            ColumnType declared = options.types().get(name);
            ColumnFormat format = ColumnFormat.decide(
                    evidence.get(columns.size()), mark, dialect.delimiter() == ';', options, note -> {
                        if (declared == null || !declared.isBytes()) {
                            columnsOfNote
                                    .computeIfAbsent(note, unused -> new ArrayList<>())
                                    .add(name);
                        }
                    });
            formats.add(declared == null ? format : format.declared(declared));
            columns.add(new Column(name, formats.get(columns.size()).type(), true));
        }
        columnsOfNote.forEach((note, noted) -> notes.accept(String.join(", ", noted) + ": " + note));
        return new Schema(columns);
    }

    /** Columns at the end with neither a name nor a value come from a delimiter that ends each line, and are dropped. */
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
        if (isUntyped(column) || !format(column).type().isNumber()) {
            return isUntyped(column) ? Table.Inference.NO_VALUES : Table.Inference.FROM_VALUES;
        }
        if (format(column).decimalMark() == ',') {
            return seen.withComma.usesMarks() ? Table.Inference.DECIMAL_COMMA : Table.Inference.FROM_VALUES;
        }
        return seen.dependsOnFileMark() ? Table.Inference.DECIMAL_POINT_ASSUMED : Table.Inference.FROM_VALUES;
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
