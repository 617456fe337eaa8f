package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.experiment.HeldMemory;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.table.TableOpener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of an experiment other than the usual one of reads: files, totals, chosen counters, sizes and memory. */
final class FindingsFigures {
    private final Findings findings;

    FindingsFigures(Findings findings) {
        this.findings = findings;
    }

    /**
     * Lines up some columns of words, and then some of figures, each a heading and what it says of a line's subject.
     */
    private static <T> String table(
            Collection<T> lines, Map<String, Function<T, String>> words, Map<String, Function<T, String>> figures) {
        List<String> headings = Stream.concat(words.keySet().stream(), figures.keySet().stream())
                .toList();
        TextGrid grid = new TextGrid(
                headings,
                IntStream.range(0, headings.size())
                        .mapToObj(column -> column >= words.size())
                        .toList());
        lines.forEach(line -> grid.add(Stream.concat(words.values().stream(), figures.values().stream())
                .map(cell -> cell.apply(line))
                .toList()));
        return grid.takeLines();
    }

    String files() {
        Map<String, Experiment.Target> layouts = findings.experiment().layouts();
        Map<String, Function<String, String>> words = new LinkedHashMap<>();
        words.put("Layout", name -> name);
        words.put("File", name -> requireNonNull(layouts.get(name)).file());
        Map<String, Function<String, String>> figures = new LinkedHashMap<>();
        figures.put("Bytes", name -> CostText.count(findings.written(name).bytes()));
        boolean beside = findings.writes().values().stream().anyMatch(written -> written.besideBytes() > 0);
        boolean ingested = layouts.values().stream().anyMatch(target -> target.ingest() != null);
        if (beside) {
            figures.put(
                    "Bytes beside it",
                    name -> CostText.count(findings.written(name).besideBytes()));
        }
        if (ingested) {
            figures.put(
                    "Bytes written",
                    name -> CostText.count(findings.written(name).writtenBytes()));
        }
        if ((beside || ingested) && !findings.millis().isEmpty()) {
            figures.put(
                    "Writing ms", name -> CostText.millis(findings.written(name).millis()));
        }
        return table(layouts.keySet(), words, figures);
    }

    /** Empty for a view that has the usual table. */
    Optional<String> of(Experiment.View view) {
        Experiment.Figures wanted = view.figures();
        List<String> layouts =
                view.reads().stream().map(Experiment.Read::layout).distinct().toList();
        if (layouts.isEmpty()) {
            return Optional.empty();
        }
        if (wanted.sizes() || wanted.memory()) {
            return Optional.of(wanted.sizes() ? sizes(layouts) : memory(layouts.get(0)));
        }
        if (wanted.times()) {
            return Optional.of(times(view.reads()));
        }
        if (wanted.totals()) {
            return Optional.of(totals(view.reads(), wanted.counters()));
        }
        return wanted.counters().isEmpty() ? Optional.empty() : Optional.of(reads(view.reads(), wanted.counters()));
    }

    /** A line for each layout and reader among some reads, with their queries added up by weight. */
    String totals(Collection<Experiment.Read> reads, List<Counter> counters) {
        List<String> readers =
                reads.stream().map(Experiment.Read::reader).distinct().toList();
        List<List<Experiment.Read>> lines = reads.stream()
                .sorted(Comparator.comparingInt(read -> readers.indexOf(read.reader())))
                .collect(Collectors.groupingBy(
                        read -> List.of(read.layout(), read.reader()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .toList();
        Map<String, Function<List<Experiment.Read>, String>> words = new LinkedHashMap<>();
        words.put("Layout", line -> line.get(0).layout());
        words.put("Reader", line -> line.get(0).reader());
        Map<String, Function<List<Experiment.Read>, String>> figures = new LinkedHashMap<>();
        (counters.isEmpty() ? CostText.USUAL_COUNTERS : counters)
                .forEach(counter ->
                        figures.put(counter.heading(), line -> CostText.count(findings.total(line, counter))));
        if (!findings.millis().isEmpty()) {
            figures.put("Median ms", line -> CostText.millis(findings.totalMillis(line)));
        }
        return table(lines, words, figures);
    }

    private String reads(List<Experiment.Read> reads, List<Counter> counters) {
        Map<String, Function<Experiment.Read, String>> words = new LinkedHashMap<>();
        words.put("Query", Experiment.Read::query);
        words.put("Layout", Experiment.Read::layout);
        words.put("Reader", Experiment.Read::reader);
        words.values()
                .removeIf(word ->
                        reads.size() > 1 && reads.stream().map(word).distinct().count() == 1);
        Map<String, Function<Experiment.Read, String>> figures = new LinkedHashMap<>();
        counters.forEach(counter -> figures.put(
                counter.heading(),
                read -> CostText.count(findings.log(read).trace().total().get(counter))));
        if (!findings.millis().isEmpty()) {
            figures.put(
                    "Median ms",
                    read -> CostText.millis(requireNonNull(findings.millis().get(read))));
        }
        String refusals = reads.stream()
                .flatMap(read -> findings.log(read).trace().notes().stream()
                        .filter(note -> !note.endsWith(" was used"))
                        .map(note -> "For " + read.query() + ", " + TextGrid.printable(note) + ".\n"))
                .distinct()
                .collect(Collectors.joining());
        return table(reads, words, figures) + (refusals.isEmpty() ? "" : "\n" + refusals);
    }

    /** A line for each layout and reader, and a column for each query. */
    private String times(List<Experiment.Read> reads) {
        Map<String, Function<List<String>, String>> words = new LinkedHashMap<>();
        words.put("Layout", line -> line.get(0));
        words.put("Reader", line -> line.get(1));
        Map<String, Function<List<String>, String>> figures = new LinkedHashMap<>();
        reads.forEach(read -> figures.put(
                read.query(),
                line -> Optional.ofNullable(
                                findings.millis().get(new Experiment.Read(read.query(), line.get(0), line.get(1))))
                        .map(CostText::millis)
                        .orElse(CostText.count(null))));
        return table(
                reads.stream()
                        .map(read -> List.of(read.layout(), read.reader()))
                        .distinct()
                        .toList(),
                words,
                figures);
    }

    private String sizes(List<String> layouts) {
        Map<String, TableProfile> profiles = new LinkedHashMap<>();
        layouts.forEach(layout ->
                profiles.put(layout, TableProfile.of(TableOpener.local(), findings.sourceOf(layout), column -> true)));
        Map<String, Function<String, String>> figures = new LinkedHashMap<>();
        profiles.values().stream()
                .flatMap(profile -> profile.columns().stream())
                .map(column -> column.column().name())
                .forEach(name -> figures.put(
                        name,
                        layout -> requireNonNull(profiles.get(layout))
                                .column(name)
                                .filter(column -> column.chunks() > 0)
                                .map(column -> CostText.size(column.storedBytes()))
                                .orElse(CostText.count(null))));
        return table(layouts, Map.of("Layout", layout -> layout), figures);
    }

    private String memory(String layout) {
        Path file = findings.sourceOf(layout).path();
        if (requireNonNull(findings.experiment().layouts().get(layout)).layout().format() != FileFormat.PARQUET
                || Files.isDirectory(file)) {
            return "Memory is measured only on a layout that is one Parquet file.\n";
        }
        HeldMemory held = HeldMemory.of(TableOpener.local(), file);
        Map<String, Function<Map.Entry<String, Long>, String>> figures = new LinkedHashMap<>();
        figures.put("Heap", line -> CostText.size(Math.max(0, line.getValue())));
        figures.put("Bytes a row", line -> CostText.count(Math.max(0, line.getValue()) / Math.max(1, held.rows())));
        return table(
                List.of(Map.entry("generic records", held.recordBytes()), Map.entry("typed arrays", held.arrayBytes())),
                Map.of(CostText.count((long) held.rows()) + " rows as", Map.Entry::getKey),
                figures);
    }
}
