package dev.pqlab.reader.format.csv;

import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.log.Ledger;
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
import org.jspecify.annotations.Nullable;

/** The first pass over a whole CSV file, on all cores: its dialect, its blocks and the format of each column. */
final class CsvSurvey {
    /** The dialect is worked out from at least so many, however long they are. */
    private static final int FIRST_RECORDS = 8;

    final Dialect dialect;
    final List<Block> blocks = new ArrayList<>();
    final List<ColumnFormat> formats = new ArrayList<>();
    final Schema schema;
    /** Each decision that the options did not make. */
    final List<String> notes = new ArrayList<>();

    long rows;
    /** Whether what was found could be otherwise in the light of the columns that were not looked at. */
    boolean needsOtherColumns;

    private final CsvText text;
    private final CsvOptions options;
    private final List<ColumnEvidence> evidence;
    /** The type that the options give each column, if any. */
    private final List<Optional<ColumnType>> declared;

    private final BitSet surveyed = new BitSet();
    private long blanks;
    private long totals;
    private long firstNullsLine = Long.MAX_VALUE;
    private long firstTotalLine = Long.MAX_VALUE;
    private long lastRowLine;
    private boolean sawUnquoted;
    private boolean sawQuotedWords;

    private long roomForPlaces = Runtime.getRuntime().maxMemory() / 8;

    /**
     * Records that can be parsed on their own. The skipped ones among them are no rows.
     *
     * @param places of the fields that were looked at; null if they are not known
     */
    record Block(
            long offset,
            int length,
            long firstLine,
            long firstRow,
            int rows,
            BitSet skipped,
            @Nullable FieldPlaces places) {}

    /** Columns that do not pass the test are not looked at, and count as text. */
    CsvSurvey(CsvText text, CsvOptions options, Predicate<String> used, Workers workers, Ledger ledger) {
        this.text = text;
        this.options = options;
        InputStream in = text.open(ledger);
        ByteView start = ByteView.allocate(0);
        int size = 0;
        while (start.length() == size
                && size < RecordSplitter.LONGEST_RECORD_BYTES
                && RecordSplitter.recordEnds(start, ',', false).length < FIRST_RECORDS) {
            size = Math.max(RecordSplitter.BLOCK_BYTES, 2 * size);
            start = text.read(in, start, size);
        }
        dialect = Dialect.of(text, start, start.length() < size, options, notes::add);
        List<String> names = uniqueNames(dialect.names());
        declared = names.stream().map(name -> declaredType(name, names)).toList();
        for (int index = 0; index < names.size(); index++) {
            boolean unnamed = dialect.names().get(index).isEmpty();
            surveyed.set(index, unnamed || used.test(names.get(index)));
        }
        evidence = List.of(noEvidence());
        InputStream data = new SequenceInputStream(start.from(dialect.dataOffset()).stream(), in);
        RecordSplitter splitter = new RecordSplitter(text, data, dialect);
        int footer = requireNonNullElse(options.skipFooter(), 0);
        workers.map(splitter.blocksWithout(footer), 2 * workers.threads(), this::survey)
                .forEachRemaining(this::add);
        if (blanks > 0 && options.keepBlankRows() == null) {
            notes.add("skipped " + counted(blanks, "blank row") + " (--keep-blank-rows)");
        }
        if (totals > 0 && dropsTotals()) {
            notes.add("dropped " + counted(totals, "row") + " labelled as totals");
        }
        schema = decide(withoutEmptyTail(names));
        requireCertainRows();
    }

    /** A label may follow other fields of its row, so the evidence is gathered again without the rows to drop. */
    private BlockSurvey survey(RecordSplitter.Block block) {
        BlockSurvey all = new BlockSurvey(text, dialect, options, noEvidence(), surveyed, block, new BitSet());
        boolean again = dropsTotals() && !all.totals.isEmpty();
        return again ? new BlockSurvey(text, dialect, options, noEvidence(), surveyed, block, all.totals) : all;
    }

    private boolean dropsTotals() {
        return Boolean.FALSE.equals(options.keepTotalRows());
    }

    /** A folder gives its columns' types under one spelling, and a file may have a name in another letter case. */
    private Optional<ColumnType> declaredType(String name, List<String> names) {
        return Optional.ofNullable(options.types().get(name))
                .or(() -> options.types().entrySet().stream()
                        .filter(typed -> typed.getKey().equalsIgnoreCase(name) && !names.contains(typed.getKey()))
                        .min(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue));
    }

    private ColumnEvidence[] noEvidence() {
        ColumnEvidence[] columns = new ColumnEvidence[declared.size()];
        for (int index = 0; index < columns.length; index++) {
            boolean number = declared.get(index).filter(ColumnType::isNumber).isPresent();
            columns[index] = new ColumnEvidence(options, number, !surveyed.get(index));
        }
        return columns;
    }

    private void requireCertainRows() {
        boolean keptAsLastRow = Objects.equals(options.skipFooter(), 0) && firstTotalLine == lastRowLine;
        if (options.keepTotalRows() == null && totals > 0 && !keptAsLastRow) {
            throw new UnsupportedDataException(
                    text.place(firstTotalLine),
                    "this row is labelled as a total, one of %d; pass --total-rows drop to leave them out, or --total-rows keep if they are data"
                            .formatted(totals));
        }
        // Only among text has a row of nulls no other spelling than a blank row.
        boolean onlyText = schema.types().stream().allMatch(ColumnType.TEXT::equals);
        if (options.keepBlankRows() == null && firstNullsLine < Long.MAX_VALUE && (onlyText || evidence.size() == 1)) {
            needsOtherColumns = surveyed.cardinality() < evidence.size();
            if (!needsOtherColumns) {
                throw new UnsupportedDataException(
                        text.place(firstNullsLine),
                        "in a file of one column or of only text, a blank row may be a row of nulls; pass --keep-blank-rows or --no-keep-blank-rows");
            }
        }
    }

    private void add(BlockSurvey found) {
        BitSet skipped = dropsTotals() ? (BitSet) found.totals.clone() : new BitSet();
        skipped.or(found.blanks);
        int blockRows = found.records - skipped.cardinality();
        RecordSplitter.Block block = found.block;
        FieldPlaces places = dialect.spaced() || roomForPlaces <= 0 ? null : found.places.finish();
        roomForPlaces -= places == null ? 0 : places.bytes();
        blocks.add(
                new Block(block.offset(), block.bytes().length(), block.firstLine(), rows, blockRows, skipped, places));
        rows += blockRows;
        blanks += found.blanks.cardinality();
        totals += found.totals.cardinality();
        firstNullsLine = Math.min(firstNullsLine, found.firstNullsLine);
        firstTotalLine = Math.min(firstTotalLine, found.firstTotalLine);
        lastRowLine = Math.max(lastRowLine, found.lastRowLine);
        sawUnquoted |= found.sawUnquoted;
        sawQuotedWords |= found.sawQuotedWords;
        for (int index = 0; index < evidence.size(); index++) {
            evidence.get(index).merge(found.columns[index]);
        }
    }

    private Schema decide(List<String> names) {
        for (int index = 0; quotesAreRare() && index < evidence.size(); index++) {
            if (declared.get(index).map(ColumnType::isBytes).orElse(true)) {
                evidence.get(index).takeQuotesForText();
            }
        }
        boolean point = evidence.stream().anyMatch(column -> column.proves('.'));
        boolean comma = evidence.stream().anyMatch(column -> column.proves(','));
        Character mark = options.decimalMark() != null || point == comma
                ? options.decimalMark()
                : Character.valueOf(point ? '.' : ',');
        needsOtherColumns = options.decimalMark() == null
                && surveyed.cardinality() < evidence.size()
                && evidence.stream().anyMatch(ColumnEvidence::dependsOnFileMark);
        ColumnFormat.Context file = new ColumnFormat.Context(options, mark, dialect.delimiter() == ';');
        Map<String, String> columnsOfNote = new LinkedHashMap<>();
        List<Column> columns = new ArrayList<>();
        for (String name : names) {
            ColumnType given = declared.get(columns.size()).orElse(null);
            ColumnEvidence seen = evidence.get(columns.size());
            Consumer<String> noted = note -> columnsOfNote.merge(note, name, (others, last) -> others + ", " + last);
            ColumnFormat found = ColumnFormat.decide(seen, file, given != null && given.isBytes() ? note -> {} : noted);
            ColumnFormat format = given == null
                    ? found.inferred(seen, !sawUnquoted && names.size() > 1)
                    : found.declared(given, options);
            formats.add(format);
            columns.add(new Column(name, format.type(), true));
        }
        columnsOfNote.forEach((note, noted) -> notes.add(noted + ": " + note));
        return new Schema(columns);
    }

    /** Drops the last columns that have neither a name nor a value: a delimiter that ends each line made them. */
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
            int copy = 1;
            while (names.contains(name) || (!name.equals(written.get(index)) && written.contains(name))) {
                name = base + "_" + ++copy;
            }
            names.add(name);
        }
        return List.copyOf(names);
    }

    /** Whether the type was worked out from all the column's fields, so that each is known to be of it. */
    boolean isInferred(int column) {
        return declared.get(column).isEmpty();
    }

    /** Whether a column holds nothing that says what its type is. */
    private boolean isUntyped(int column) {
        return !evidence.get(column).saw(ColumnEvidence.Seen.VALUE);
    }

    Inference.Basis inference(int column) {
        ColumnEvidence seen = evidence.get(column);
        char mark = formats.get(column).decimalMark();
        if (!formats.get(column).type().isNumber() || isUntyped(column)) {
            return isUntyped(column) ? Inference.Basis.NO_VALUES : Inference.Basis.FROM_VALUES;
        }

        if (mark == ',' && seen.withComma.usesMarks()) {
            return Inference.Basis.DECIMAL_COMMA;
        }
        boolean assumed = mark == '.' && seen.dependsOnFileMark();
        return assumed ? Inference.Basis.DECIMAL_POINT_ASSUMED : Inference.Basis.FROM_VALUES;
    }

    boolean isTooLongForDouble(int column) {
        ColumnFormat format = formats.get(column);
        return format.type().isNumber()
                && declared.get(column).isEmpty()
                && evidence.get(column).under(format.decimalMark()).tooLongForDouble;
    }

    /** Whether the file quotes only where it must, as pqlab does. Then a quoted number or date is meant as text. */
    private boolean quotesAreRare() {
        return !dialect.quoted() && !sawQuotedWords && !Boolean.FALSE.equals(options.header());
    }

    /** False for a file that quotes every field, where {@code ""} is the only way to write a null. */
    boolean hasEmptyText() {
        return sawUnquoted || quotesAreRare() || schema.size() == 1 || Boolean.TRUE.equals(options.keepBlankRows());
    }
}
