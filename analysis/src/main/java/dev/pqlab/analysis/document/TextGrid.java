package dev.pqlab.analysis.document;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Lines up cells in columns for a terminal. Control characters in them are shown, never obeyed. */
public final class TextGrid {
    private static final String GAP = "  ";
    /** A longer cell is printed whole, and pushes the rest of its line aside. */
    private static final int WIDEST_COLUMN = 100;

    private static final int LONGEST_SQL = 1000;

    private final List<DataTable.Column> columns;
    private final int[] widths;
    private final List<List<String>> waiting = new ArrayList<>();
    private boolean started;

    public TextGrid(List<DataTable.Column> columns) {
        this.columns = columns;
        widths = new int[columns.size()];
        add(columns.stream().map(DataTable.Column::heading).toList());
    }

    /** Text with its control characters written as escapes. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints()
                .forEach(letter -> safe.append(
                        switch (letter) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default ->
                                Character.isISOControl(letter)
                                        ? "\\x%02X".formatted(letter)
                                        : Character.toString(letter);
                        }));
        return safe.toString();
    }

    /** SQL for a terminal, without its middle if it is very long, as a list of thousands of values makes it. */
    public static String sql(String text) {
        return printable(StringUtils.abbreviateMiddle(text, " ... ", LONGEST_SQL));
    }

    public void add(List<String> cells) {
        List<String> safe = cells.stream().map(TextGrid::printable).toList();
        for (int column = 0; column < widths.length; column++) {
            widths[column] = Math.max(widths[column], Math.min(WIDEST_COLUMN, width(safe.get(column))));
        }
        waiting.add(safe);
    }

    public int waitingRows() {
        return waiting.size();
    }

    /** The lines added since the last call. Later ones may widen the columns. */
    public String takeLines() {
        if (!started) {
            waiting.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
            started = true;
        }
        StringBuilder lines = new StringBuilder();
        for (List<String> cells : waiting) {
            for (int column = 0; column < widths.length; column++) {
                String cell = cells.get(column);
                String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
                boolean last = column == widths.length - 1;
                lines.append(columns.get(column).figure() ? padding + cell : last ? cell : cell + padding)
                        .append(last ? "\n" : GAP);
            }
        }
        waiting.clear();
        return lines.toString();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
