package dev.pqlab.analysis.document;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table with a row for each of some subjects. It is built column by column, each from what it says of a subject. */
public final class DataTable<T> implements Block {
    private final List<T> subjects;
    private final List<Column> columns = new ArrayList<>();
    private final List<List<Cell>> rows = new ArrayList<>();
    private long rowsLeftOut;

    /** Figures line up on the right, and words on the left. */
    public record Column(String heading, boolean figure) {}

    public DataTable(Collection<T> subjects) {
        this.subjects = List.copyOf(subjects);
        subjects.forEach(subject -> rows.add(new ArrayList<>()));
    }

    /** A table whose rows are given whole. */
    public static DataTable<List<@Nullable Object>> ofRows(List<List<@Nullable Object>> rows, String... headings) {
        DataTable<List<@Nullable Object>> table = new DataTable<>(rows);
        IntStream.range(0, headings.length).forEach(column -> table.text(headings[column], row -> row.get(column)));
        return table;
    }

    /** The function gives a {@link Cell}, or a value to make one of. */
    public DataTable<T> text(String heading, Function<T, ? extends @Nullable Object> cell) {
        return column(heading, false, cell);
    }

    public DataTable<T> figure(String heading, Function<T, ? extends @Nullable Object> cell) {
        return column(heading, true, cell);
    }

    public DataTable<T> column(String heading, boolean figure, Function<T, ? extends @Nullable Object> cell) {
        columns.add(new Column(heading, figure));
        IntStream.range(0, rows.size())
                .forEach(row -> rows.get(row).add(Cell.of(cell.apply(subjects.get(row)), figure)));
        return this;
    }

    /** Says that these are only the first rows of so many. */
    public DataTable<T> outOf(long allRows) {
        rowsLeftOut = allRows - rows.size();
        return this;
    }

    List<Column> columns() {
        return columns;
    }

    List<List<Cell>> rows() {
        return rows;
    }

    /** The lines below the last row. */
    List<String> ending() {
        return rowsLeftOut > 0 ? List.of("... and " + NumberText.count(rowsLeftOut) + " more rows") : List.of();
    }
}
