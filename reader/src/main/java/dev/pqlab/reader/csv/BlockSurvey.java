package dev.pqlab.reader.csv;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import java.nio.CharBuffer;
import java.util.BitSet;
import java.util.regex.Pattern;

/** The first pass over one block: checks its shape, counts its rows and gathers evidence of types. */
final class BlockSurvey extends RecordParser {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");

    private static final int LONGEST_LABEL = "grand totals:".length();

    private final CsvText text;
    private final boolean keepBlankRows;
    private final boolean quotedHeader;
    private final String[] names;
    /** Whether a row that repeats the header is an error. */
    private final boolean headerInferred;

    final ColumnEvidence[] columns;
    /** The numbers within the block of the records that are not rows. */
    final BitSet blankRecords = new BitSet();

    final long offset;
    final int length;
    final long firstLine;
    int records;
    long firstBlankLine = Long.MAX_VALUE;
    long lastRowLine;
    /** How many rows are labelled as totals. */
    int totalRows;

    boolean endsWithTotal;
    boolean sawUnquoted;

    // What the fields of the current record have shown.
    private boolean labelledTotal;
    private boolean unlikeHeader;
    private boolean filled;
    private int lastFilled;
    private boolean unquoted;
    private boolean quotedBlank;

    BlockSurvey(
            CsvText text, Dialect dialect, CsvOptions options, ColumnEvidence[] columns, RecordSplitter.Block block) {
        super(dialect.spaced());
        this.text = text;
        this.columns = columns;
        keepBlankRows = options.keepBlankRows();
        names = dialect.names().toArray(String[]::new);
        quotedHeader = dialect.quoted();
        headerInferred = options.header() == null;
        offset = block.offset();
        length = block.bytes().length();
        firstLine = block.firstLine();
        parse(text, block.bytes(), dialect.delimiter(), firstLine);
    }

    @Override
    void field(int index, Cell field) {
        unquoted |= !field.quoted;
        unlikeHeader = unlikeHeader || (index < names.length && !field.spells(names[index]));
        if (field.isBlank()) {
            quotedBlank |= field.quoted;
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
        // Quotes are how a row of empty values differs from a blank one, unless the file quotes every field.
        boolean meant = keepBlankRows || (quotedBlank && (unquoted || !quotedHeader || columns.length == 1));
        if (!filled && !(meant && fieldCount == columns.length)) {
            blankRecords.set(records);
            firstBlankLine = Math.min(firstBlankLine, line());
        } else if (fieldCount < columns.length || lastFilled >= columns.length) {
            throw new DamagedDataException(
                    text.place(line()),
                    "the row has %d field(s), but the header has %d; see --delimiter, --skip-lines for a title and --skip-footer for notes at the end"
                            .formatted(fieldCount, columns.length));
        } else if (!unlikeHeader && headerInferred && columns.length > 1) {
            throw new UnsupportedDataException(
                    text.place(line()),
                    "this row repeats the header, as when files are joined end to end; remove it, or pass --header to keep it as data");
        } else {
            sawUnquoted |= unquoted;
            totalRows += labelledTotal ? 1 : 0;
            endsWithTotal = labelledTotal;
            lastRowLine = line();
        }
        records++;
        labelledTotal = false;
        unlikeHeader = false;
        filled = false;
        unquoted = false;
        quotedBlank = false;
        lastFilled = 0;
    }
}
