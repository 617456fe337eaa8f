package dev.pqlab.reader.format.csv;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.format.RecordFile;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.RowCollector;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file. Opening it reads it once, as setup, to learn its types; a scan reads it again. */
public final class CsvTable extends RecordFile {
    private final CsvText text;
    private final CsvOptions options;
    private final CsvSurvey survey;

    /** Each decision about the file that the options did not make goes to the notes. */
    public CsvTable(
            CountedInput input,
            CsvOptions options,
            Predicate<String> used,
            Workers workers,
            Ledger ledger,
            Consumer<String> notes) {
        super(input);
        this.options = options;
        text = new CsvText(input, options.encoding());
        Ledger setup = ledger.setup("infer_types");
        CsvSurvey first = new CsvSurvey(text, options, used, workers, setup);
        survey = first.needsOtherColumns ? new CsvSurvey(text, options, column -> true, workers, setup) : first;
        survey.notes.forEach(note -> notes.accept(input.location() + ": " + note));
    }

    @Override
    public Schema schema() {
        return survey.schema;
    }

    @Override
    public long rows(Ledger ledger) {
        return survey.rows;
    }

    /** For each column. */
    public List<Inference> inferences() {
        return IntStream.range(0, schema().size())
                .mapToObj(column -> new Inference(survey.inference(column), survey.isTooLongForDouble(column)))
                .toList();
    }

    @Override
    protected void requireReadable(int source) {
        String doubt = survey.formats.get(source).doubt();
        if (doubt != null) {
            String name = schema().column(source).name();
            throw new UnsupportedDataException(
                    input().location() + ", column " + name,
                    doubt + ", or keep it as text with --column-type " + name + "=text");
        }
    }

    @Override
    protected Iterator<Records> readAll(Ledger ledger) {
        InputStream in = text.open(ledger);
        read(in, survey.dialect.dataOffset());
        return Iterators.map(survey.blocks.iterator(), block -> {
            ByteView bytes = read(in, block.length());
            return out -> parse(block, bytes, out);
        });
    }

    /** A field of a declared type is converted even in a row that does not match, since it may be wrong. */
    private void parse(CsvSurvey.Block block, ByteView bytes, RowCollector out) {
        FieldPlaces places = block.places();
        if (places == null
                || !IntStream.range(0, schema().size())
                        .allMatch(column ->
                                out.field(column) == null || (places.has(column) && survey.isInferred(column)))) {
            new Rows(block.firstRow(), block.skipped(), out).parse(bytes, block.firstLine());
            return;
        }
        Cell field = new Cell();
        field.chars = text.string(bytes, block.firstLine()).toCharArray();
        out.moveTo(block.firstRow());
        out.addRows(block.rows(), (column, rows, values) -> {
            FieldReader reader = readerOf(column);
            for (int index = 0; index < rows.size(); index++) {
                places.find((int) (rows.row(index) - block.firstRow()), column, field);
                if (!reader.append(field, values)) {
                    throw notOfType(input().location(), column, field);
                }
            }
        });
    }

    private FieldReader readerOf(int column) {
        return new FieldReader(survey.formats.get(column), options, survey.hasEmptyText());
    }

    private DamagedDataException notOfType(String place, int index, Cell field) {
        Column column = schema().column(index);
        return new DamagedDataException(
                place + ", column " + column.name(), "'" + field + "' is not a " + column.type());
    }

    private ByteView read(InputStream in, int length) {
        ByteView bytes = text.read(in, ByteView.allocate(0), length);
        if (bytes.length() < length) {
            throw new StorageException(input().location(), "the file changed while it was being read");
        }
        return bytes;
    }

    @Override
    protected boolean isAddressable() {
        return text.isVerbatim();
    }

    @Override
    protected List<Span> locate(List<Segment> wanted, Ledger ledger) {
        List<Span> spans = new ArrayList<>();
        for (CsvSurvey.Block block : survey.blocks) {
            List<Segment> inBlock = Segment.within(wanted, block.firstRow(), block.firstRow() + block.rows());
            if (inBlock.isEmpty()) {
                continue;
            }
            int[] ends = RecordSplitter.recordEnds(
                    input().fetch(Part.ofFile(block.offset(), block.length(), Purpose.DATA), ledger),
                    survey.dialect.delimiter(),
                    true);
            int[] recordOfRow = IntStream.range(0, ends.length)
                    .filter(record -> !block.skipped().get(record))
                    .toArray();
            for (Segment rows : inBlock) {
                for (long row = rows.from(); row < rows.to(); ) {
                    int first = recordOfRow[(int) (row - block.firstRow())];
                    int gap = block.skipped().nextSetBit(first);
                    int count = (int) Math.min(rows.to() - row, gap < 0 ? Integer.MAX_VALUE : gap - first);
                    int start = first == 0 ? 0 : ends[first - 1];
                    spans.add(new Span(block.offset() + start, ends[first + count - 1] - start, row, count));
                    row += count;
                }
            }
        }
        return spans;
    }

    @Override
    protected Records records(Span span, ByteView bytes) {
        return out ->
                new Rows(span.firstRow(), new BitSet(), out).parse(bytes, survey.dialect.dataLine() + span.firstRow());
    }

    /** The second pass over some records. */
    private final class Rows extends RecordParser {
        private final BitSet skipped;
        private final RowCollector out;
        private final @Nullable FieldReader[] readers = new FieldReader[schema().size()];
        private int record;
        private boolean skipping;

        Rows(long firstRow, BitSet skipped, RowCollector out) {
            super(CsvTable.this.text, survey.dialect.delimiter(), survey.dialect.spaced());
            this.skipped = skipped;
            this.out = out;
            skipping = skipped.get(0);
            out.moveTo(firstRow);
            for (int index = 0; index < readers.length; index++) {
                if (out.field(index) != null) {
                    readers[index] = readerOf(index);
                }
            }
        }

        @Override
        boolean takesAsItIs(int index, char[] chars, int offset, int length, boolean quoted) {
            return skipping || index >= readers.length || readers[index] == null;
        }

        @Override
        void field(int index, Cell field) {
            FieldReader reader = skipping || index >= readers.length ? null : readers[index];
            if (reader != null && !reader.append(field, requireNonNull(out.field(index)))) {
                throw notOfType(text.place(line()), index, field);
            }
        }

        @Override
        void endRecord(int fieldCount) {
            if (!skipping) {
                out.endRow();
            }
            skipping = skipped.get(++record);
        }
    }
}
