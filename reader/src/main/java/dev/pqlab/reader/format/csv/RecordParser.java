package dev.pqlab.reader.format.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.PqlabException;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import org.jspecify.annotations.Nullable;

/** Runs FastCSV over some whole records, and hands on each field without making a string of it. */
abstract class RecordParser extends AbstractBaseCsvCallbackHandler<@Nullable Boolean> {
    private final Cell cell = new Cell();
    final CsvText text;
    private final char delimiter;
    private final boolean spaced;
    private long firstLine;

    /** If a space follows every delimiter, fields are handed on without the spaces around them. */
    RecordParser(CsvText text, char delimiter, boolean spaced) {
        this.text = text;
        this.delimiter = delimiter;
        this.spaced = spaced;
    }

    /** The cell is valid only during the call. Unless spaces hid its quotes, it lies at its place among the records' characters. */
    abstract void field(int index, Cell field);

    /** Returns true if it has dealt with a field, which then needs no cell. Most fields of a file end here. */
    boolean takesAsItIs(int index, char[] chars, int offset, int length, boolean quoted) {
        return false;
    }

    abstract void endRecord(int fieldCount);

    /** The line on which the current record starts. */
    final long line() {
        return firstLine + getStartingLineNumber() - 1;
    }

    final void parse(ByteView records, long startLine) {
        firstLine = startLine;
        try {
            CsvReader.builder()
                    .fieldSeparator(delimiter)
                    .skipEmptyLines(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .maxBufferSize(4 * RecordSplitter.LONGEST_RECORD_BYTES)
                    .build(this, text.string(records, startLine))
                    .forEach(unused -> {});
        } catch (CsvParseException e) {
            if (e.getCause() instanceof PqlabException refusal) {
                throw refusal;
            }
            if (e.getCause() instanceof MalformedException malformed) {
                throw malformed.at(text.place(line()));
            }
            if (e.getCause() == null || e.getCause() instanceof CsvParseException) {
                throw new DamagedDataException(
                        text.place(line()),
                        "text follows a closing quote; a quote within a quoted field must be doubled",
                        e);
            }
            throw e;
        }
    }

    @Override
    protected final void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
        if (spaced || !takesAsItIs(index, chars, offset, length, quoted)) {
            handOn(index, chars, offset, length, quoted);
        }
    }

    /** Valid until the next field. */
    final Cell cellOf(char[] chars, int offset, int length, boolean quoted) {
        if (cell.chars != chars) {
            // Storing a reference costs a barrier, and the parser seldom changes its buffer.
            cell.chars = chars;
        }
        cell.start = offset;
        cell.end = offset + length;
        cell.quoted = quoted;
        return cell;
    }

    private void handOn(int index, char[] chars, int offset, int length, boolean quoted) {
        cellOf(chars, offset, length, quoted);
        if (spaced && !quoted && !cell.dropPadding()) {
            throw new MalformedException(
                    "a quoted field that holds a delimiter or a line break must start with its quote; remove the space before it");
        }
        field(index, cell);
    }

    @Override
    protected final void handleEmpty() {
        handleField(0, cell.chars, 0, 0, false);
    }

    @Override
    protected final @Nullable Boolean buildRecord() {
        endRecord(getFieldCount());
        return null;
    }
}
