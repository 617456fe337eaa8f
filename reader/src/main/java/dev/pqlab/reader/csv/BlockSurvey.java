package dev.pqlab.reader.csv;

import dev.pqlab.core.error.DamagedDataException;
import java.nio.CharBuffer;
import java.util.BitSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The first pass over one block: checks its shape, counts its rows and gathers evidence of types. */
final class BlockSurvey extends RecordParser {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");

    private static final int LONGEST_LABEL = "grand totals:".length();

    private final CsvText text;
    private final boolean keepBlankRows;
    final ColumnEvidence[] columns;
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

    BlockSurvey(CsvText text, Dialect dialect, CsvOptions options, BitSet surveyed, RecordSplitter.Block block) {
        this.text = text;
        keepBlankRows = options.keepBlankRows();
        columns = dialect.names().stream()
                .map(unused -> new ColumnEvidence(options))
                .toArray(ColumnEvidence[]::new);
        IntStream.range(0, columns.length)
                .filter(index -> !surveyed.get(index))
                .forEach(index -> columns[index].ignore());
        offset = block.offset();
        length = block.bytes().length();
        firstLine = block.firstLine();
        parse(text, block.bytes(), dialect.delimiter(), firstLine);
    }

    @Override
    void field(int index, Cell field) {
        unquoted |= !field.quoted;
        if (field.isBlank()) {
            // Quotes are how a lone empty text differs from a blank line.
            filled |= field.quoted && columns.length == 1;
            return;
        }
        labelledTotal |= !filled && isTotal(field);
        filled = true;
        lastFilled = index;
        if (index < columns.length) {
            columns[index].add(field, line());
        }
    }

    private boolean isTotal(Cell field) {
        int first = field.chars[field.start] | ' ';
        return columns.length > 1
                && (first == 't' || first == 's' || first == 'g')
                && Character.isLetter(field.chars[Math.min(field.start + 2, field.end - 1)])
                && field.end - field.start <= LONGEST_LABEL
                && TOTAL.matcher(CharBuffer.wrap(field.chars, field.start, field.end - field.start))
                        .matches();
    }

    @Override
    void endRecord(int fieldCount) {
        if (!filled && !(keepBlankRows && fieldCount == columns.length)) {
            blankRecords.set(records);
        } else if (fieldCount < columns.length || lastFilled >= columns.length) {
            throw new DamagedDataException(
                    text.place(line()),
                    "the row has %d field(s), but the header has %d; see --delimiter, --skip-lines for a title and --skip-footer for notes at the end"
                            .formatted(fieldCount, columns.length));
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
