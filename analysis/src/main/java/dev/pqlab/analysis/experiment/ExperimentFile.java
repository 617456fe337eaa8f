package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.config.LayoutEntry;
import dev.pqlab.analysis.config.ReaderFile;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.io.Locations;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.sql.TableName;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.generate.Datasets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An experiment file as it is written. Any key may be missing; {@link #check} says which are needed. */
record ExperimentFile(
        @Nullable Integer version,
        @Nullable String title,
        @Nullable String about,
        @Nullable TableEntry table,
        @Nullable Map<String, TableEntry> joined,
        @Nullable Map<String, @Nullable LayoutEntry> layouts,
        @Nullable GridEntry grid,
        @Nullable Map<String, String> queries,
        @Nullable String workload,
        @Nullable Map<String, Double> weights,
        int repeats,
        @Nullable List<String> readers,
        @Nullable Map<String, ReaderFile> ownReaders,
        @Nullable List<ViewEntry> views) {
    /** Names become parts of file names. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

    record TableEntry(
            @Nullable String name,
            @Nullable String generate,
            @Nullable Double scale,
            @Nullable String path) {
        Experiment.Source source(String called, Path folder, CsvOptions csv, Consumer<String> notes) {
            if (generate != null && path == null) {
                BatchSource generated = Datasets.named(generate, requireNonNullElse(scale, 1.0));
                return new Experiment.Source(called, null, (snapshots, progress) -> generated);
            }
            if (path == null || generate != null || scale != null) {
                throw new BadRequestException(
                        "table needs either \"path\", or \"generate\" with an optional \"scale\"");
            }
            TableSource input = new TableSource(Locations.within(folder, path), csv, notes);
            return new Experiment.Source(
                    called, input, (snapshots, progress) -> readable(snapshots.of(input), progress));
        }
    }

    record ViewEntry(
            @Nullable String title,
            @Nullable String answer,
            @Nullable List<ReadsEntry> reads,
            @Nullable Integer gainDecimals,
            boolean pageMap,
            @Nullable List<String> counters,
            @Nullable String compare,
            boolean totals,
            boolean sizes,
            boolean times,
            boolean memory,
            @Nullable String note) {}

    /** Every combination of the names given; a missing list stands for all of the experiment's. */
    record ReadsEntry(
            @Nullable List<String> queries,
            @Nullable List<String> layouts,
            @Nullable List<String> readers) {}

    /** Paths are relative to the folder. */
    Experiment check(String name, Path folder, CsvOptions csv, Consumer<String> notes) {
        TableEntry main = required(table, "table");
        Experiment.Source source = main.source(required(main.name(), "table.name"), folder, csv, notes);
        List<Experiment.Source> others = List.copyOf(each(
                        "joined",
                        requireNonNullElse(joined, Map.<String, TableEntry>of()),
                        (key, entry) -> required(entry, "table").source(key, folder, csv, notes))
                .values());
        List<String> tableNames = Stream.concat(Stream.of(source), others.stream())
                .map(Experiment.Source::name)
                .toList();
        requireDistinct("tables", tableNames);
        Map<String, Experiment.Target> targets = targets();
        Map<String, Experiment.Statement> statements = statements(tableNames, folder, notes);
        Map<String, ReaderProfile> own = each(
                "own_readers",
                requireNonNullElse(ownReaders, Map.<String, ReaderFile>of()),
                (key, entry) -> required(entry, "reader").named(key));
        List<ReaderProfile> profiles = readers == null
                ? Stream.concat(Stream.of(ReaderProfile.FULL), own.values().stream())
                        .toList()
                : readers.stream()
                        .map(reader ->
                                Objects.requireNonNullElseGet(own.get(reader), () -> Readers.load(reader, folder)))
                        .toList();
        List<String> readerNames = profiles.stream().map(ReaderProfile::name).toList();
        requireDistinct("readers", readerNames);
        ReadsEntry all = new ReadsEntry(List.copyOf(statements.keySet()), List.copyOf(targets.keySet()), readerNames);
        Map<String, Double> weighted = new LinkedHashMap<>();
        statements.forEach((key, statement) -> weighted.put(
                key, statement.ofWorkload() == null ? 1 : statement.ofWorkload().weight()));
        weighted.putAll(requireNonNullElse(weights, Map.of()));
        among("query", List.copyOf(weighted.keySet()), all.queries());
        if (repeats < 0
                || weighted.values().stream()
                        .anyMatch(weight -> weight == null || !(weight > 0 && Double.isFinite(weight)))) {
            throw new BadRequestException("weights must be above zero, and repeats cannot be negative");
        }
        return new Experiment(
                name,
                requireNonNullElse(title, name),
                about == null ? null : about.strip(),
                source,
                others,
                targets,
                statements,
                weighted,
                profiles,
                repeats,
                requireNonNullElse(views, List.<ViewEntry>of()).stream()
                        .map(view -> view(view, all))
                        .toList(),
                notes);
    }

    private static BatchSource readable(Snapshot input, Progress progress) {
        WholeTable rows = TableOpener.local().rows(input, progress);
        rows.losses().forEach(input.source().notes());
        return rows;
    }

    private Map<String, Experiment.Target> targets() {
        Map<String, Experiment.Target> listed = layouts == null
                ? Map.of()
                : each(
                        "layouts",
                        layouts,
                        (key, entry) -> Experiment.Target.of(key, requireNonNullElse(entry, new LayoutEntry())));
        Map<String, Experiment.Target> all =
                together("layouts, listed or in the grid,", listed, grid == null ? Map.of() : grid.targets());
        requireDistinct(
                "the layouts' files",
                all.values().stream().map(Experiment.Target::file).toList());
        return all;
    }

    /** The statements of a workload file are named q1, q2 and so on. */
    private Map<String, Experiment.Statement> statements(List<String> tables, Path folder, Consumer<String> notes) {
        Map<String, Experiment.Statement> listed = queries == null
                ? Map.of()
                : each("queries", queries, (key, sql) -> {
                    SqlStatement statement = onTable(SqlStatement.parse(required(sql, "SQL")), tables);
                    return new Experiment.Statement(statement.sql(), statement, null);
                });
        Map<String, Experiment.Statement> numbered = new LinkedHashMap<>();
        if (workload != null) {
            ScannedQueries.read(Locations.within(folder, workload), tables, notes)
                    .forEach(statement -> numbered.put(
                            "q" + statement.number(),
                            new Experiment.Statement(
                                    statement.sql(), statement.runnable().orElse(null), statement)));
        }
        return together("queries, listed or in the workload,", listed, numbered);
    }

    private static <T> Map<String, T> together(String what, Map<String, T> first, Map<String, T> second) {
        requireDistinct(
                what,
                Stream.concat(first.keySet().stream(), second.keySet().stream()).toList());
        Map<String, T> all = new LinkedHashMap<>(first);
        all.putAll(second);
        return all;
    }

    private static SqlStatement onTable(SqlStatement statement, List<String> tables) {
        for (TableName table : statement.tables()) {
            if (tables.stream().noneMatch(table.name()::equalsIgnoreCase)) {
                throw Names.unknown("table", table.name(), tables);
            }
        }
        return statement;
    }

    private static Experiment.View view(ViewEntry view, ReadsEntry all) {
        List<Experiment.Read> reads = new ArrayList<>();
        for (ReadsEntry entry : requireNonNullElse(view.reads(), List.<ReadsEntry>of())) {
            for (String query : among("query", entry.queries(), all.queries())) {
                for (String layout : among("layout", entry.layouts(), all.layouts())) {
                    among("reader", entry.readers(), all.readers())
                            .forEach(reader -> reads.add(new Experiment.Read(query, layout, reader)));
                }
            }
        }
        if (view.answer() != null) {
            among("query", List.of(view.answer()), all.queries());
        }
        if (view.gainDecimals() != null && (view.gainDecimals() < 0 || view.gainDecimals() > 6)) {
            throw new BadRequestException("gain_decimals must be from 0 to 6");
        }
        return new Experiment.View(
                required(view.title(), "title of a view"),
                view.answer(),
                reads,
                view.gainDecimals(),
                view.pageMap(),
                new Experiment.Figures(
                        Stream.ofNullable(view.counters())
                                .flatMap(List::stream)
                                .map(Counter::named)
                                .toList(),
                        "time".equalsIgnoreCase(view.compare())
                                ? null
                                : Counter.named(requireNonNullElse(view.compare(), Counter.BYTES_FETCHED.label())),
                        view.totals(),
                        view.sizes(),
                        view.times(),
                        view.memory(),
                        view.note()));
    }

    private static List<String> among(String what, @Nullable List<String> chosen, @Nullable List<String> known) {
        List<String> all = requireNonNull(known);
        for (String name : requireNonNullElse(chosen, all)) {
            if (!all.contains(name)) {
                throw Names.unknown(what, name, all);
            }
        }
        return requireNonNullElse(chosen, all);
    }

    private static <E extends @Nullable Object, R> Map<String, R> each(
            String section, Map<String, E> entries, BiFunction<String, E, R> convert) {
        Map<String, R> converted = new LinkedHashMap<>();
        entries.forEach((name, entry) -> {
            try {
                if (!NAME.matcher(name).matches()) {
                    throw new BadRequestException("a name takes up to 64 letters, digits, - and _");
                }
                converted.put(name, convert.apply(name, entry));
            } catch (BadRequestException e) {
                throw new BadRequestException(section + "." + name + ": " + e.getMessage(), e);
            }
        });
        return converted;
    }

    /** Some file systems ignore letter case. */
    private static void requireDistinct(String what, List<String> names) {
        if (names.isEmpty()
                || names.stream()
                                .map(name -> name.toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        < names.size()) {
            throw new BadRequestException(what + " must be at least one, each with a name of its own: " + names);
        }
    }

    private static <T> T required(@Nullable T value, String key) {
        if (value == null) {
            throw new BadRequestException("the " + key + " is missing");
        }
        return value;
    }
}
