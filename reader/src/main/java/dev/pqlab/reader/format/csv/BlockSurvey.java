package dev.pqlab.reader.format.csv;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.format.csv.RecordSplitter.Block;
import java.util.BitSet;
import java.util.regex.Pattern;

/** The first pass over one block: checks its shape, counts its rows and gathers evidence of types. */
final class BlockSurvey extends RecordParser {
    private static final Pattern TOTAL = Pattern.compile(
            "(?i)(grand|sub)[ _-]?totals?\\b.*|totals?( for .*| of .*| \\d+| ?\\(.*\\))?( ?:.*)?|sum ?:?");
    /** As the first thing in a row. A name, such as Total Recall, has capitals and no colon. */
    private static final Pattern TOTAL_OF = Pattern.compile("[Tt]otal \\p{Ll}.*|TOTAL .*|Total .*:");
    /** East Total counts as the first thing in a row, and Total East if the row also leaves a field empty. */
    private static final Pattern GROUP_TOTAL = Pattern.compile("(?i).{1,40} (sub-?)?totals?:?");
    /** Text that no reader would take for anything else, so that quotes around it say nothing. */
    private static final Pattern WORDS = Pattern.compile("(?i)(?!true|false|nan|inf)\\p{L}[\\p{L}\\d ]*");

    private final CsvOptions options;
    private final Dialect dialect;
    private final char[][] names;
    private final BitSet dropped;

    final Block block;
    final ColumnEvidence[] columns;
    final FieldPlaces places;
    /** The numbers within the block of the records that are blank, and of those that are labelled as totals. */
    final BitSet blanks = new BitSet();

    final BitSet totals = new BitSet();
    int records;
    /** Of the first blank record that has as many fields as a row, and no quotes. */
    long firstNullsLine = Long.MAX_VALUE;

    long firstTotalLine = Long.MAX_VALUE;
    long lastRowLine;
    boolean sawUnquoted;
    boolean sawQuotedWords;

    // What the fields of the current record have shown.
    private boolean isDropped;
    private boolean unlikeHeader;
    private int lastFilled = -1;
    private boolean labelledTotal;
    private boolean startsWithTotal;
    private int filledFields;
    private int quotedFields;
    private int lastQuotedEmpty = -1;

    /** The dropped records are not looked at. */
    BlockSurvey(
            CsvText text,
            Dialect dialect,
            CsvOptions options,
            ColumnEvidence[] columns,
            BitSet surveyed,
            Block block,
            BitSet dropped) {
        super(text, dialect.delimiter(), dialect.spaced());
        this.options = options;
        this.columns = columns;
        this.block = block;
        places = new FieldPlaces(surveyed, columns.length);
        this.dropped = dropped;
        isDropped = dropped.get(0);
        names = dialect.names().stream().map(String::toCharArray).toArray(char[][]::new);
        this.dialect = dialect;
        parse(block.bytes(), block.firstLine());
    }

    /** A field without quotes or padding, which is no label of a total, says only what type its column has. */
    @Override
    boolean takesAsItIs(int index, char[] chars, int offset, int length, boolean quoted) {
        if (quoted
                || length == 0
                || index >= columns.length
                || isDropped
                || (!unlikeHeader && length == names[index].length)) {
            return false;
        }
        char first = chars[offset];
        char last = chars[offset + length - 1];
        if (first <= ' '
                || last <= ' '
                || first == '\uFEFF'
                || mayBeTotal(first, length > 1 ? chars[offset + 1] : first, last)) {
            return false;
        }
        unlikeHeader = true;
        filledFields++;
        lastFilled = index;
        if (places.has(index)) {
            examine(index, chars, offset, length);
        }
        return true;
    }

    private void examine(int index, char[] chars, int offset, int length) {
        places.add(index, offset, length, false);
        if (!columns[index].isSettled()) {
            columns[index].add(cellOf(chars, offset, length, false), line());
        }
    }

    /** Its first and last letters rule out nearly every field. */
    private boolean mayBeTotal(char first, char second, char last) {
        int pair = (first | ' ') << Character.SIZE | (second | ' ');
        return pair == ('t' << Character.SIZE | 'o')
                || pair == ('s' << Character.SIZE | 'u')
                || pair == ('g' << Character.SIZE | 'r')
                || (lastFilled < 0 && last > '9');
    }

    @Override
    void field(int index, Cell field) {
        if (index < columns.length && places.has(index)) {
            places.add(index, field.start, field.end - field.start, field.quoted);
            // The parser has moved the characters of a field that had doubled quotes.
            if (field.quoted && field.holds('"')) {
                places.giveUp();
            }
        }
        quotedFields += field.quoted ? 1 : 0;
        lastQuotedEmpty = field.quoted && field.isEmpty() ? index : lastQuotedEmpty;
        unlikeHeader = unlikeHeader || (index < names.length && !field.spells(names[index]));
        field.trim();
        if (field.isEmpty()) {
            return;
        }
        if (field.quoted && !sawQuotedWords && Character.isLetter(field.chars[field.start]) && !field.holds(',')) {
            sawQuotedWords = WORDS.matcher(field.toString()).matches();
        }
        if (mayBeTotal(
                field.chars[field.start],
                field.chars[Math.min(field.start + 1, field.end - 1)],
                field.chars[field.end - 1])) {
            labelledTotal = labelledTotal || isTotal(field);
            startsWithTotal |= lastFilled < 0 && field.has("total ", 0);
        }
        filledFields++;
        lastFilled = index;
        if (index < columns.length && !isDropped) {
            columns[index].add(field, line());
        }
    }

    private boolean isTotal(Cell field) {
        int length = field.end - field.start;
        boolean starts = field.has("tot", 0) || field.has("su", 0) || field.has("grand", 0);
        boolean ends = lastFilled < 0 && (field.has("total", length - 5) || field.has("total", length - 6));
        return (starts && TOTAL.matcher(field.toString()).matches())
                || (starts
                        && lastFilled < 0
                        && TOTAL_OF.matcher(field.toString()).matches())
                || (ends && GROUP_TOTAL.matcher(field.toString()).matches());
    }

    @Override
    void endRecord(int fieldCount) {
        if (columns.length > 1 && (labelledTotal || (startsWithTotal && filledFields < columns.length))) {
            totals.set(records);
            firstTotalLine = Math.min(firstTotalLine, line());
        }
        boolean unquoted = quotedFields < fieldCount;
        boolean whole = fieldCount == columns.length;
        // Quotes are how a row of empty values differs from a blank one, unless the file quotes every field.
        boolean meant = Boolean.TRUE.equals(options.keepBlankRows())
                || (quotedFields > 0 && (unquoted || !dialect.quoted() || columns.length == 1));
        if (lastFilled < 0 && !(meant && whole)) {
            blanks.set(records);
            firstNullsLine = Math.min(firstNullsLine, whole && quotedFields == 0 ? line() : Long.MAX_VALUE);
        } else if (!totals.get(records) || !Boolean.FALSE.equals(options.keepTotalRows())) {
            requireRow(fieldCount);
            places.endRow();
            sawUnquoted |= unquoted;
            lastRowLine = line();
            if (lastFilled < 0 && quotedFields == 1 && lastQuotedEmpty >= 0) {
                columns[lastQuotedEmpty].note(ColumnEvidence.Seen.LONE_QUOTES, true);
            }
        }
        records++;
        isDropped = dropped.get(records);
        unlikeHeader = false;
        lastFilled = -1;
        labelledTotal = false;
        startsWithTotal = false;
        filledFields = 0;
        quotedFields = 0;
        lastQuotedEmpty = -1;
    }

    private void requireRow(int fieldCount) {
        if (fieldCount < columns.length || lastFilled >= columns.length) {
            throw new DamagedDataException(
                    text.place(line()),
                    "the row has %s, but the header has %d; see --delimiter, --skip-lines for a title and --skip-footer for notes at the end"
                            .formatted(counted(fieldCount, "field"), columns.length));
        }
        if (!unlikeHeader && options.header() == null && columns.length > 1) {
            throw new UnsupportedDataException(
                    text.place(line()),
                    "this row repeats the header, as when files are joined end to end; remove it, or pass --header to keep it as data");
        }
    }
}
