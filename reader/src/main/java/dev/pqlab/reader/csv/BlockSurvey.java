package dev.pqlab.reader.csv;

import dev.pqlab.core.error.DamagedDataException;
import java.util.BitSet;
import java.util.List;

/** The first pass over one block: checks its shape, counts its rows and gathers evidence of types. */
final class BlockSurvey extends RecordParser {
    private final CsvText text;
    private final boolean keepBlankRows;
    final List<ColumnEvidence> columns;
    /** The numbers within the block of the records that are not rows. */
    final BitSet blankRecords = new BitSet();

    final long offset;
    final int length;
    final long firstLine;
    int records;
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
        filled = true;
        lastFilled = index;
        if (index < columns.size()) {
            columns.get(index).add(field);
        }
    }

    @Override
    void endRecord(int fieldCount) {
        if (!filled && !(keepBlankRows && fieldCount == columns.size())) {
            blankRecords.set(records);
        } else if (fieldCount < columns.size() || lastFilled >= columns.size()) {
            throw new DamagedDataException(
                    text.place(line()),
                    "the row has %d field(s), but the header has %d; if the header or delimiter is not the right one, pass --skip-lines or --delimiter"
                            .formatted(fieldCount, columns.size()));
        } else {
            sawUnquoted |= unquoted;
        }
        records++;
        filled = false;
        unquoted = false;
        lastFilled = 0;
    }
}
