package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.analysis.document.NumberText.times;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.Cell;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Experiment.Read;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.reader.log.Counter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sets the reads of one view against each other, by the one measure that the view is about. */
final class ViewComparison {
    private static final double CLEARLY_LESS = 0.99;
    private static final String BASELINE = "baseline";

    private final Findings findings;
    private final @Nullable Counter counter;
    private final boolean totals;

    /** Each line is one read or, for totals, all the queries of one layout and reader. A group's first line is its baseline. */
    private final Map<String, List<List<Read>>> groups = new LinkedHashMap<>();

    ViewComparison(Findings findings, Experiment.View view) {
        this.findings = findings;
        counter = view.figures().compared();
        totals = view.figures().totals();
        List<Read> reads = view.reads().stream().distinct().toList();
        // Where every layout has the same readers, it is those that are compared.
        boolean byLayout = varies(reads, Read::layout)
                && reads.stream().collect(Collectors.groupingBy(Read::layout)).values().stream()
                        .allMatch(same -> varies(same, Read::reader));
        reads.stream()
                .collect(Collectors.groupingBy(
                        read -> List.of(totals ? "" : read.query(), read.layout(), read.reader()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(line -> groups.computeIfAbsent(
                                (totals
                                                ? "all the queries"
                                                : "query " + line.get(0).query())
                                        + (byLayout
                                                ? " on layout " + line.get(0).layout()
                                                : ""),
                                unused -> new ArrayList<>())
                        .add(line));
    }

    private static boolean varies(List<Read> reads, Function<Read, String> part) {
        return reads.stream().map(part).distinct().count() > 1;
    }

    private String measure() {
        return counter == null ? "Time" : counter.heading();
    }

    /** Null if the read was not timed, or cannot observe the counter. */
    private @Nullable Double valueOf(List<Read> line) {
        if (counter == null) {
            return findings.millis().isEmpty()
                    ? null
                    : totals
                            ? Double.valueOf(findings.totalMillis(line))
                            : findings.millis().get(line.get(0));
        }
        Long value = totals
                ? findings.total(line, counter)
                : findings.log(line.get(0)).count(counter);
        return value == null ? null : value.doubleValue();
    }

    /** Adds a column that says how each row's read stands to its baseline. */
    <T> DataTable<T> addedTo(DataTable<T> table, Function<T, Read> readOf) {
        if (groups.values().stream().allMatch(group -> group.size() == 1)) {
            return table;
        }
        return table.text(
                measure() + " against the baseline",
                row -> groups.values().stream()
                        .flatMap(group -> group.stream()
                                .filter(line -> line.contains(readOf.apply(row)))
                                .map(line -> change(group.get(0), line)))
                        .findFirst()
                        .orElseThrow());
    }

    private String change(List<Read> baseline, List<Read> line) {
        Double before = valueOf(baseline);
        Double after = valueOf(line);
        if (line.equals(baseline) || before == null || after == null) {
            return line.equals(baseline) ? BASELINE : "-";
        }
        if (before == 0 || after == 0) {
            return before.equals(after) ? "the same" : after == 0 ? "gain: none needed" : "loss";
        }
        String factor = times(Math.max(before, after), Math.min(before, after));
        String better = counter == null ? " faster" : " less";
        String worse = counter == null ? " slower" : " more";
        return factor.equals("1.00x")
                ? "the same"
                : after < before ? "gain: " + factor + better : "loss: " + factor + worse;
    }

    Block charts() {
        List<Block.Chart> charts = new ArrayList<>();
        groups.forEach((title, lines) -> {
            List<Read> reads = lines.stream().map(line -> line.get(0)).toList();
            double most = lines.stream()
                    .mapToDouble(line -> requireNonNullElse(valueOf(line), 0.0))
                    .max()
                    .orElseThrow();
            double least = lines.stream()
                    .mapToDouble(line -> requireNonNullElse(valueOf(line), most))
                    .min()
                    .orElseThrow();
            List<Block.ChartBar> bars = new ArrayList<>();
            for (List<Read> line : lines) {
                Double value = valueOf(line);
                if (value != null) {
                    String change = change(lines.get(0), line);
                    bars.add(new Block.ChartBar(
                            labelOf(line.get(0), reads),
                            text(value),
                            Cell.Bar.of(value, most, change.equals(BASELINE) ? "" : change),
                            value == least && least < CLEARLY_LESS * most));
                }
            }
            if (bars.size() > 1) {
                charts.add(new Block.Chart(measure() + ", " + title, bars));
            }
        });
        return new Block.Charts(charts);
    }

    private static String labelOf(Read read, List<Read> among) {
        return !varies(among, Read::reader)
                ? read.layout()
                : varies(among, Read::layout) ? read.layout() + ", " + read.reader() : read.reader();
    }

    private String text(double value) {
        return counter == null
                ? NumberText.millis(value) + " ms"
                : Set.of(Counter.BYTES_FETCHED, Counter.BYTES_NEEDED, Counter.TABLE_BYTES)
                                .contains(counter)
                        ? size(value)
                        : count(Math.round(value));
    }
}
