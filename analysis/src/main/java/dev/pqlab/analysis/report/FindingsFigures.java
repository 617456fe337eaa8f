package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.Cell;
import dev.pqlab.analysis.document.DataTable;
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

    DataTable<String> files() {
        Map<String, Experiment.Target> layouts = findings.experiment().layouts();
        DataTable<String> table = new DataTable<>(layouts.keySet())
                .text("Layout", name -> name)
                .text("File", name -> requireNonNull(layouts.get(name)).file())
                .figure("Bytes", name -> findings.written(name).bytes());
        boolean beside = findings.writes().values().stream().anyMatch(written -> written.besideBytes() > 0);
        boolean ingested = layouts.values().stream().anyMatch(target -> target.ingest() != null);
        if (beside) {
            table.figure(
                            "Indexes, cube or copies",
                            name -> findings.written(name).besideBytes())
                    .figure("Stored in all", name -> findings.written(name).storedBytes());
        }
        if (ingested) {
            table.figure("Bytes written", name -> findings.written(name).writtenBytes());
        }
        return (beside || ingested) && isTimed()
                ? table.figure(
                        "Writing ms", name -> millis(findings.written(name).millis()))
                : table;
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
        if (wanted.times()) {
            return List.of(times(view.reads()));
        }
        ViewComparison comparison = new ViewComparison(findings, view);
        if (wanted.totals()) {
            return List.of(
                    comparison.charts(),
                    comparison.addedTo(totals(view.reads(), wanted.counters()), line -> line.get(0)));
        }
        if (wanted.counters().isEmpty()) {
            return List.of(comparison.charts(), new ViewReads(findings, view).costs());
        }
        return List.of(
                comparison.charts(),
                comparison.addedTo(reads(view.reads(), wanted.counters()), read -> read),
                warnings(view.reads()));
    }

    /** A line for each layout and reader among some reads. */
    private static DataTable<List<Read>> byLayoutAndReader(Stream<Read> reads) {
        Map<List<String>, List<Read>> lines = reads.collect(Collectors.groupingBy(
                read -> List.of(read.layout(), read.reader()), LinkedHashMap::new, Collectors.toList()));
        return new DataTable<>(lines.values())
                .text("Layout", line -> line.get(0).layout())
                .text("Reader", line -> line.get(0).reader());
    }

    /** The queries are added up, each by its weight. */
    DataTable<List<Read>> totals(Collection<Read> reads, List<Counter> counters) {
        List<String> readers = reads.stream().map(Read::reader).distinct().toList();
        DataTable<List<Read>> table = byLayoutAndReader(
                reads.stream().sorted(Comparator.comparingInt(read -> readers.indexOf(read.reader()))));
        for (Counter counter : counters.isEmpty()
                ? CostText.USUAL
                : counters.stream().distinct().toList()) {
            table.figure(counter.heading(), line -> findings.total(line, counter));
        }
        return isTimed() ? table.figure("Median ms", line -> millis(findings.totalMillis(line))) : table;
    }

    private Block times(List<Read> reads) {
        DataTable<List<Read>> table = byLayoutAndReader(reads.stream());
        for (String query : reads.stream().map(Read::query).distinct().toList()) {
            table.figure(
                    query,
                    line -> millis(findings.millis()
                            .get(new Read(
                                    query, line.get(0).layout(), line.get(0).reader()))));
        }
        return table;
    }

    /** A label that is the same for all the reads is left out. */
    private DataTable<Read> reads(List<Read> reads, List<Counter> counters) {
        DataTable<Read> table = new DataTable<>(reads);
        BiConsumer<String, Function<Read, String>> label = (heading, name) -> {
            if (reads.size() == 1 || reads.stream().map(name).distinct().count() > 1) {
                table.text(heading, name);
            }
        };
        label.accept("Query", Read::query);
        label.accept("Layout", Read::layout);
        label.accept("Reader", Read::reader);
        return withCosts(table, counters);
    }

    private Block warnings(List<Read> reads) {
        return new Block.Text(reads.stream()
                .flatMap(read -> findings.log(read).trace().warnings().stream()
                        .map(warning -> "For " + read.query() + ", " + warning + "."))
                .distinct()
                .toList());
    }

    /** Adds some counters of each read, and its time if it was timed. */
    DataTable<Read> withCosts(DataTable<Read> table, List<Counter> counters) {
        counters.forEach(counter ->
                table.figure(counter.heading(), read -> findings.log(read).count(counter)));
        return isTimed()
                ? table.figure("Median ms", read -> millis(findings.millis().get(read)))
                : table;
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
        DataTable<String> table = new DataTable<>(layouts).text("Layout", layout -> layout);
        for (String name : columnsOf(layouts)
                .map(column -> column.column().name())
                .distinct()
                .toList()) {
            table.figure(
                    name,
                    layout -> column(layout, name)
                            .map(column -> NumberText.size(column.storedBytes()))
                            .orElse(null));
        }
        return table;
    }

    private Block memory(String layout) {
        HeldMemory held = findings.stored(layout).memory();
        if (held == null) {
            return Block.text("Memory is measured only on a layout that is one local Parquet file.");
        }
        return new DataTable<>(List.of(
                        Map.entry("generic records", held.recordBytes()), Map.entry("typed arrays", held.arrayBytes())))
                .text(NumberText.count((long) held.rows()) + " rows as", Map.Entry::getKey)
                .figure("Heap", line -> NumberText.size(Math.max(0, line.getValue())))
                .figure("Bytes a row", line -> Math.max(0, line.getValue()) / Math.max(1, held.rows()));
    }
}
