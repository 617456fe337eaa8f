package dev.pqlab.analysis.report;

import dev.pqlab.reader.log.ReadLog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A table with one line for each read: some labels, and the physical counters beside the logical ones. */
final class CostGrid {
    private final List<String> headings = new ArrayList<>();
    private final List<Boolean> alignRight = new ArrayList<>();
    private final List<Function<ReadLog, String>> cells = new ArrayList<>();

    void label(String heading, Function<ReadLog, String> cell) {
        add(heading, false, cell);
    }

    void figure(String heading, Function<ReadLog, String> cell) {
        add(heading, true, cell);
    }

    void measures(List<CostText.Measure> measures) {
        measures.forEach(measure -> figure(
                measure.counter().heading(), log -> measure.text(log.trace().total())));
    }

    private void add(String heading, boolean right, Function<ReadLog, String> cell) {
        headings.add(heading);
        alignRight.add(right);
        cells.add(cell);
    }

    String render(List<ReadLog> logs) {
        TextGrid grid = new TextGrid(headings, alignRight);
        logs.forEach(log -> grid.add(cells.stream().map(cell -> cell.apply(log)).toList()));
        return grid.takeLines();
    }
}
