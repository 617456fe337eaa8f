package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.Cell;
import dev.pqlab.analysis.document.Grid;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Experiment.Read;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.experiment.HeldMemory;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.profile.ColumnProfile;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of an experiment: files, reads, totals, times, sizes and memory. */
record FindingsFigures(Findings findings) {
    private boolean isTimed() {
        return !findings.millis().isEmpty();
    }

    private static @Nullable Cell millis(@Nullable Double millis) {
        return millis == null ? null : Cell.figure(millis, NumberText.millis(millis));
    }

    Grid<String> files() {
        Map<String, Experiment.Target> layouts = findings.experiment().layouts();
        Grid<String> grid = new Grid<>(layouts.keySet())
                .text("Layout", name -> name)
                .text("File", name -> requireNonNull(layouts.get(name)).file())
                .figure("Bytes", name -> findings.written(name).bytes());
        boolean beside = findings.writes().values().stream().anyMatch(written -> written.besideBytes() > 0);
        boolean ingested = layouts.values().stream().anyMatch(target -> target.ingest() != null);
        if (beside) {
            grid.figure("Bytes beside it", name -> findings.written(name).besideBytes());
        }
        if (ingested) {
            grid.figure("Bytes written", name -> findings.written(name).writtenBytes());
        }
        return (beside || ingested) && isTimed()
                ? grid.figure(
                        "Writing ms", name -> millis(findings.written(name).millis()))
                : grid;
    }

    List<Block> of(Experiment.View view) {
        Experiment.Figures wanted = view.figures();
        if (view.reads().isEmpty()) {
            return List.of();
        }
        if (wanted.sizes() || wanted.memory()) {
            return List.of(
                    wanted.sizes()
                            ? sizes(view.layouts())
                            : memory(view.layouts().get(0)));
        }
        if (wanted.times() || wanted.totals()) {
            return List.of(wanted.times() ? times(view.reads()) : totals(view.reads(), wanted.counters()));
        }
        return wanted.counters().isEmpty()
                ? List.of(new ViewReads(findings, view).costs())
                : reads(view.reads(), wanted.counters());
    }

    /** A line for each layout and reader among some reads. */
    private static Grid<List<Read>> byLayoutAndReader(Stream<Read> reads) {
        Map<List<String>, List<Read>> lines = reads.collect(Collectors.groupingBy(
                read -> List.of(read.layout(), read.reader()), LinkedHashMap::new, Collectors.toList()));
        return new Grid<>(lines.values())
                .text("Layout", line -> line.get(0).layout())
                .text("Reader", line -> line.get(0).reader());
    }

    /** The queries are added up, each by its weight. */
    Block totals(Collection<Read> reads, List<Counter> counters) {
        List<String> readers = reads.stream().map(Read::reader).distinct().toList();
        Grid<List<Read>> grid = byLayoutAndReader(
                reads.stream().sorted(Comparator.comparingInt(read -> readers.indexOf(read.reader()))));
        for (Counter counter : counters.isEmpty()
                ? CostText.USUAL
                : counters.stream().distinct().toList()) {
            grid.figure(counter.heading(), line -> findings.total(line, counter));
        }
        return isTimed() ? grid.figure("Median ms", line -> millis(findings.totalMillis(line))) : grid;
    }

    private Block times(List<Read> reads) {
        Grid<List<Read>> grid = byLayoutAndReader(reads.stream());
        for (String query : reads.stream().map(Read::query).distinct().toList()) {
            grid.figure(
                    query,
                    line -> millis(findings.millis()
                            .get(new Read(
                                    query, line.get(0).layout(), line.get(0).reader()))));
        }
        return grid;
    }

    /** A label that is the same for all the reads is left out. */
    private List<Block> reads(List<Read> reads, List<Counter> counters) {
        Grid<Read> grid = new Grid<>(reads);
        BiConsumer<String, Function<Read, String>> label = (heading, name) -> {
            if (reads.size() == 1 || reads.stream().map(name).distinct().count() > 1) {
                grid.text(heading, name);
            }
        };
        label.accept("Query", Read::query);
        label.accept("Layout", Read::layout);
        label.accept("Reader", Read::reader);
        List<String> warnings = reads.stream()
                .flatMap(read -> findings.log(read).trace().warnings().stream()
                        .map(warning -> "For " + read.query() + ", " + warning + "."))
                .distinct()
                .toList();
        return List.of(withCosts(grid, counters), new Block.Text(warnings));
    }

    /** Adds some counters of each read, and its time if it was timed. */
    Grid<Read> withCosts(Grid<Read> grid, List<Counter> counters) {
        counters.forEach(counter ->
                grid.figure(counter.heading(), read -> findings.log(read).count(counter)));
        return isTimed()
                ? grid.figure("Median ms", read -> millis(findings.millis().get(read)))
                : grid;
    }

    /** The columns of some layouts. */
    Stream<ColumnProfile> columnsOf(Collection<String> layouts) {
        return layouts.stream().flatMap(layout -> findings.stored(layout).profile().columns().stream());
    }

    /** Empty unless the layout stores the column in Parquet. */
    Optional<ColumnProfile> column(String layout, String name) {
        return findings.stored(layout).profile().column(name).filter(column -> column.chunks() > 0);
    }

    private Block sizes(List<String> layouts) {
        Grid<String> grid = new Grid<>(layouts).text("Layout", layout -> layout);
        for (String name : columnsOf(layouts)
                .map(column -> column.column().name())
                .distinct()
                .toList()) {
            grid.figure(
                    name,
                    layout -> column(layout, name)
                            .map(column -> NumberText.size(column.storedBytes()))
                            .orElse(null));
        }
        return grid;
    }

    private Block memory(String layout) {
        HeldMemory held = findings.stored(layout).memory();
        if (held == null) {
            return Block.text("Memory is measured only on a layout that is one local Parquet file.");
        }
        return new Grid<>(List.of(
                        Map.entry("generic records", held.recordBytes()), Map.entry("typed arrays", held.arrayBytes())))
                .text(NumberText.count((long) held.rows()) + " rows as", Map.Entry::getKey)
                .figure("Heap", line -> NumberText.size(Math.max(0, line.getValue())))
                .figure("Bytes a row", line -> Math.max(0, line.getValue()) / Math.max(1, held.rows()));
    }
}
