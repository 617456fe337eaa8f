package dev.pqlab.reader.csv;

import dev.pqlab.core.error.DamagedDataException;
import java.nio.CharBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** The first pass over one block: checks its shape, counts its rows and gathers evidence of types. */
final class BlockSurvey extends RecordParser {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");

    private final CsvText text;
    private final boolean keepBlankRows;
    final List<ColumnEvidence> columns;
    /** The numbers within the block of the records that are not rows. */
    final BitSet blankRecords = new BitSet();

    final long offset;
    final int length;
    final long firstLine;
    int records;
    int totalRows;
    /** The line of the last row if it is labelled as a total, else 0. */
    long totalLine;

    private boolean labelledTotal;
    boolean sawUnquoted;
    private boolean filled;
    private int lastFilled;
    private boolean unquoted;

    BlockSurvey(CsvText text, Dialect dialect, CsvOptions options, RecordSplitter.Block block) {
        this.text = text;
        keepBlankRows = options.keepBlankRows();
        columns = dialect.names().stream()
                .map(unused -> new ColumnEvidence(options.nullWords()))
                .toList();
        offset = block.offset();
        length = block.bytes().length();
        firstLine = block.firstLine();
        parse(text.decode(block.bytes(), firstLine), dialect.delimiter(), firstLine, text::place);
    }

    @Override
    void field(int index, Cell field) {
        unquoted |= !field.quoted;
        if (field.isBlank()) {
            // Quotes are how a lone empty text differs from a blank line.
            filled |= field.quoted && columns.size() == 1;
            return;
        }
        labelledTotal |= !filled && isTotal(field);
        filled = true;
        lastFilled = index;
        if (index < columns.size()) {
            columns.get(index).add(field, line());
        }
    }

    private boolean isTotal(Cell field) {
        int first = field.chars[field.start] | ' ';
        return columns.size() > 1
                && (first == 't' || first == 's' || first == 'g')
                && TOTAL.matcher(CharBuffer.wrap(field.chars, field.start, field.end - field.start))
                        .matches();
    }

    @Override
    void endRecord(int fieldCount) {
        if (!filled && !(keepBlankRows && fieldCount == columns.size())) {
            blankRecords.set(records);
        } else if (fieldCount < columns.size() || lastFilled >= columns.size()) {
            throw new DamagedDataException(
                    text.place(line()),
                    "the row has %d field(s), but the header has %d; see --delimiter, --skip-lines for a title and --skip-footer for notes at the end"
                            .formatted(fieldCount, columns.size()));
        } else {
            sawUnquoted |= unquoted;
            totalRows += labelledTotal ? 1 : 0;
            totalLine = labelledTotal ? line() : 0;
        }
        records++;
        labelledTotal = false;
        filled = false;
        unquoted = false;
        lastFilled = 0;
    }
}
