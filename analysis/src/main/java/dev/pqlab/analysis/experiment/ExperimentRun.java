package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.analysis.rewrite.TextColumns;
import dev.pqlab.analysis.workload.WorkloadRun;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.sql.TableName;
import dev.pqlab.core.store.Store;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.log.AnswerDigest;
import dev.pqlab.reader.log.AnswerFingerprint;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.ReadLogWriter;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.Snapshots;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes an experiment's layouts, runs every read, and checks that all of them agree. */
public final class ExperimentRun {
    private static final int ANSWER_ROWS_KEPT = 20;

    private final Experiment experiment;
    private final RunFolder out;
    private final RunRecord written;
    private final QueryRunner runner;
    private final Rewrite rewrite;
    private final BatchSource rows;
    /** The table's columns as a CSV layout holds them. */
    private final Schema asText;

    private final Progress progress;
    private final Snapshots inputs = new Snapshots();
    private final Map<String, Snapshot> sources = new LinkedHashMap<>();
    private final Map<Experiment.Read, Double> millis = new HashMap<>();
    private final Map<String, Findings.Answer> answers = new LinkedHashMap<>();
    private final Map<Experiment.Read, ReadLog> logs = new LinkedHashMap<>();

    private final Map<String, Findings.Written> writes = new HashMap<>();
    private final Map<String, Schema> schemas = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Snapshot> joined = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The queries that are run whole, and not only scanned. */
    private final Map<String, SqlStatement> runnable = new HashMap<>();

    private final ScannedQueries scanned;
    private final ReadMaps maps;

    private record Result(ReadLog log, AnswerFingerprint fingerprint) {}

    private ExperimentRun(Experiment experiment, Path out, TableOpener tables, Progress progress) {
        this.progress = progress;
        this.experiment = experiment;
        this.out = new RunFolder(out);
        written = new RunRecord(out);
        maps = new ReadMaps(experiment);
        runner = new QueryRunner(tables);
        scanned = new ScannedQueries(tables, experiment.table().name(), joined, experiment.notes());
        rewrite = Rewrite.standard(progress);
        rows = experiment.table().rows().apply(inputs, progress);
        asText = TextColumns.of(rows).schema();
        schemas.put(experiment.table().name(), rows.schema());
        experiment
                .joined()
                .forEach(other -> schemas.put(
                        other.name(), other.rows().apply(inputs, Progress.NONE).schema()));
    }

    /**
     * Writes the layouts to a folder, and the logs to {@code logs} within it. A log stays even if its answer is wrong.
     */
    public static Findings run(
            Experiment experiment, Path out, TableOpener tables, Progress progress, boolean overwrite) {
        ExperimentRun run = new ExperimentRun(experiment, out, tables, progress);
        run.checkBeforeWriting();
        if (!overwrite) {
            run.out.requireReplaceable(experiment, run.written, run.rows, run.rewrite);
        }
        experiment.joined().forEach(run::provide);
        experiment.layouts().forEach(run::write);
        progress.begin(
                "Running queries",
                (long) experiment.queries().size()
                        * experiment.layouts().size()
                        * experiment.readers().size()
                        * (1 + experiment.repeats()));
        experiment.queries().keySet().forEach(run::readEverywhere);
        run.time();
        Map<String, Findings.Stored> stored = new HashMap<>();
        run.sources.forEach((layout, files) -> stored.put(layout, run.describe(layout, files)));
        return new Findings(
                experiment,
                out,
                run.sources,
                run.answers,
                run.logs,
                run.millis,
                run.writes,
                stored,
                run.maps.draw(tables, run.logs, run.sources, run.joined));
    }

    private Findings.Stored describe(String layout, Snapshot files) {
        Map<String, Long> fileBytes = new LinkedHashMap<>();
        files.files().forEach(file -> fileBytes.put(file.name(), file.bytes()));
        TableProfile profile = TableProfile.of(rewrite.tables(), files, column -> true);
        boolean asked = experiment.views().stream()
                .anyMatch(view -> view.figures().memory() && view.layouts().indexOf(layout) == 0);
        boolean measurable = profile.hasParquet()
                && files.kind() == Snapshot.Kind.ONE_FILE
                && !Store.of(files.path()).isSlow();
        return new Findings.Stored(
                profile, fileBytes, asked && measurable ? HeldMemory.of(rewrite.tables(), files.path()) : null);
    }

    private void checkBeforeWriting() {
        experiment.queries().forEach((name, query) -> {
            try {
                SqlStatement statement = query.runnable();
                if (statement != null && (query.ofWorkload() == null || binds(statement))) {
                    requireHeldByEveryLayout(statement, bind(statement));
                    runnable.put(name, statement);
                } else if (experiment.views().stream().anyMatch(view -> name.equals(view.answer()))) {
                    throw new BadRequestException("pqlab cannot run it, so a view cannot show its answer");
                }
            } catch (BadRequestException e) {
                throw new BadRequestException("query " + name + ": " + e.getMessage(), e);
            }
        });
        for (Experiment.Target target : experiment.layouts().values()) {
            TableWriter.check(rows.schema(), target.layout());
            TargetWriter.placesOf(target.families(), rows.schema());
        }
        out.requireApartFromInputs(experiment, inputs);
    }

    private boolean binds(SqlStatement statement) {
        try {
            bind(statement);
            return true;
        } catch (BadRequestException lacksSomething) {
            return false;
        }
    }

    private Trace scan(String query, String layout, ReaderProfile reader) {
        return scanned.run(
                requireNonNull(requireNonNull(experiment.queries().get(query)).ofWorkload()),
                requireNonNull(sources.get(layout)),
                reader.engine());
    }

    private Query bind(SqlStatement statement) {
        return statement.bind(statement.tables().stream()
                .map(table -> Optional.ofNullable(schemas.get(table.name()))
                        .orElseThrow(() -> Names.unknown("table", table.name(), schemas.keySet())))
                .toList());
    }

    private List<Snapshot> sourcesOf(SqlStatement statement, String layout) {
        return statement.tables().stream()
                .map(table -> joined.getOrDefault(table.name(), requireNonNull(sources.get(layout))))
                .toList();
    }

    private void provide(Experiment.Source other) {
        if (other.input() == null) {
            rewrite.run(other.rows().apply(inputs, progress), Layout.of(FileFormat.PARQUET), out.fileOf(other));
            written.add(out.fileOf(other));
        }
        joined.put(other.name(), other.input() == null ? Snapshot.of(out.fileOf(other)) : inputs.of(other.input()));
    }

    private void requireHeldByEveryLayout(SqlStatement statement, Query query) {
        if (experiment.layouts().values().stream()
                .noneMatch(target -> target.layout().format() == FileFormat.CSV)) {
            return;
        }
        BitSet laidOut = new BitSet();
        int first = 0;
        for (TableName table : statement.tables()) {
            int end = first + requireNonNull(schemas.get(table.name())).sources();
            laidOut.set(
                    first, end, table.name().equalsIgnoreCase(experiment.table().name()));
            first = end;
        }
        query.scan().neededSlots().stream()
                .filter(slot -> laidOut.get(query.scan().sources().get(slot)))
                .mapToObj(query.scan().columns()::get)
                .forEach(column -> {
                    if (asText.columns().stream()
                            .noneMatch(held -> held.name().equals(column.name())
                                    && held.type().equals(column.type()))) {
                        throw new BadRequestException("CSV holds the binary or nested column " + column.name()
                                + " only as text; leave out the column or the CSV layout");
                    }
                });
    }

    private void write(String name, Experiment.Target target) {
        Path file = out.fileOf(target);
        long start = System.nanoTime();
        long bytes = new TargetWriter(rewrite, rows).write(target, file);
        Snapshot snapshot = Snapshot.of(file).readAs(CsvOptions.ofWritten(asText));
        long beside = target.layout().companions().isEmpty()
                ? 0
                : CompanionFiles.of(file).bytes();
        writes.put(
                name,
                new Findings.Written(
                        snapshot.bytes(), beside, bytes + beside, (double) (System.nanoTime() - start) / 1e6));
        written.add(file);
        sources.put(name, snapshot);
    }

    /**
     * Goes round all the reads each time, so that a noisy moment does not fall on one alone. The first pass warmed
     * them.
     */
    private void time() {
        Map<Experiment.Read, LongArrayList> nanos = new HashMap<>();
        for (int round = 0; round < experiment.repeats(); round++) {
            for (Experiment.Read read : logs.keySet()) {
                ReaderProfile reader = experiment.reader(read.reader());
                long start = System.nanoTime();
                SqlStatement statement = runnable.get(read.query());
                if (statement == null) {
                    scan(read.query(), read.layout(), reader);
                } else {
                    runner.run(statement, sourcesOf(statement, read.layout()), reader.engine(), query -> batch -> {});
                }
                nanos.computeIfAbsent(read, unused -> new LongArrayList()).add(System.nanoTime() - start);
                progress.advance(1);
            }
        }
        nanos.forEach((read, times) -> millis.put(read, WorkloadRun.medianMillis(times)));
    }

    private void readEverywhere(String query) {
        Result firstOfAll = null;
        for (String layout : experiment.layouts().keySet()) {
            Result firstOfLayout = null;
            for (ReaderProfile reader : experiment.readers()) {
                progress.advance(1);
                if (!runnable.containsKey(query)) {
                    log(query, layout, reader, scan(query, layout, reader), null);
                    continue;
                }
                Result result = read(query, layout, reader);
                firstOfAll = firstOfAll == null ? result : firstOfAll;
                firstOfLayout = firstOfLayout == null ? result : firstOfLayout;
                requireAgreement(firstOfLayout, result, true);
                requireAgreement(firstOfAll, result, false);
            }
        }
    }

    private Result read(String query, String layout, ReaderProfile reader) {
        SqlStatement statement = requireNonNull(runnable.get(query));
        Query bound = bind(statement);
        AnswerFingerprint fingerprint = new AnswerFingerprint(bound);
        BatchBuilder firstRows = new BatchBuilder(bound.resultSchema().types());
        QueryRunner.Outcome outcome = runner.run(
                statement,
                sourcesOf(statement, layout),
                reader.engine(),
                unused -> fingerprint.andThen(batch ->
                        firstRows.append(batch, 0, Math.min(batch.size(), ANSWER_ROWS_KEPT - firstRows.size()))));
        maps.note(new Experiment.Read(query, layout, reader.name()), statement, outcome);
        ReadLog log = log(query, layout, reader, outcome.trace(), fingerprint.digest(outcome.determinacy()));
        answers.putIfAbsent(
                query,
                new Findings.Answer(
                        bound, firstRows.view(), requireNonNull(log.answer()).rows()));
        return new Result(log, fingerprint);
    }

    private ReadLog log(String query, String layout, ReaderProfile reader, Trace trace, @Nullable AnswerDigest answer) {
        String sql = requireNonNull(experiment.queries().get(query)).sql();
        ReadLog log = new ReadLog(experiment.table().name(), layout, reader.name(), query, sql, trace, answer, false);
        Experiment.Read read = new Experiment.Read(query, layout, reader.name());
        ReadLogWriter.write(List.of(log), out.logOf(read));
        logs.put(read, log);
        return log;
    }

    private static void requireAgreement(Result first, Result other, boolean sameLayout) {
        AnswerDigest expected = requireNonNull(first.log().answer());
        AnswerDigest found = requireNonNull(other.log().answer());
        if ((sameLayout || expected.isComparableAcrossLayouts(found))
                && !(expected.agreesWith(found) && first.fingerprint().approximatelyEquals(other.fingerprint()))) {
            throw new FailedCheckException(
                    "query %s: layout %s with reader %s gives another answer (%d rows) than layout %s with reader %s (%d rows)"
                            .formatted(
                                    first.log().query(),
                                    other.log().layout(),
                                    other.log().reader(),
                                    found.rows(),
                                    first.log().layout(),
                                    first.log().reader(),
                                    expected.rows()));
        }
    }
}
