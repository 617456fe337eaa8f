package dev.pqlab.writer.generate;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.BatchSource;
import java.util.List;

/** 100,000 rows for each unit of scale: an {@code id}, and {@code c01} to {@code c49}, of which every fifth is text. */
final class Wide {
    private static final int COLUMNS = 50;
    private static final int WORDS = 100;

    private Wide() {}

    static BatchSource table(double scale) {
        ComputedTable table =
                new ComputedTable(ComputedTable.scaled("wide", 100_000, scale)).exact("id", ColumnType.INT, row -> row);
        List<String> names = ComputedTable.numbered("c", COLUMNS);
        for (int column = 1; column < COLUMNS; column++) {
            int stream = column;
            if (column % 5 == 0) {
                table.text(
                        names.get(column),
                        ComputedTable.numbered("word-", WORDS),
                        row -> ComputedTable.draw(row, stream, WORDS));
            } else {
                table.exact(names.get(column), ColumnType.INT, row -> ComputedTable.draw(row, stream, 100_000));
            }
        }
        return table;
    }
}
