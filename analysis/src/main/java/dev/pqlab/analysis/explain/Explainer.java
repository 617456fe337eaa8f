package dev.pqlab.analysis.explain;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.explain.Explanation.ConditionPart;
import dev.pqlab.analysis.explain.Explanation.Drop;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Explains a query by running its scan: whole, once for each condition alone, and once to find the floor. */
public record Explainer(TableOpener tables, Snapshot snapshot, Predicate<String> used) {
    /** Skips only what cannot hold a match, and so reads, and marks, every page that does. */
    private static final ReaderProfile FLOOR =
            ReaderProfile.of("floor", EnumSet.complementOf(EnumSet.of(Technique.ALL_ROWS)));

    /** An explanation for each of the statement's tables. In a join, each is of that table's scan alone. */
    public static List<Explanation> explain(
            TableOpener tables, SqlStatement statement, List<Snapshot> files, ReaderProfile reader) {
        // Each condition is scanned alone too, so the columns of all the files are needed.
        List<Snapshot> snapshots = files.stream()
                .map(snapshot -> tables.described(snapshot, statement.mayUse()))
                .toList();
        QueryRunner.Outcome outcome =
                new QueryRunner(tables).run(statement, snapshots, reader.engine(), query -> batch -> {});
        outcome.trace().notes().forEach(files.get(0).source().notes());
        return outcome.scans().entrySet().stream()
                .map(scan -> {
                    Explainer explainer = new Explainer(tables, snapshots.get(scan.getKey()), statement.mayUse());
                    return files.size() == 1
                            ? explainer.explain(statement.sql(), scan.getValue(), reader, outcome.trace())
                            : explainer.explain(
                                    titleOf(
                                            statement
                                                    .tables()
                                                    .get(scan.getKey())
                                                    .qualifier(),
                                            statement.sql()),
                                    scan.getValue(),
                                    reader);
                })
                .toList();
    }

    /** For one of a statement's several scans. */
    public static String titleOf(String table, String sql) {
        return "The scan of " + table + " in: " + sql;
    }

    /** Explains one scan alone. */
    public Explanation explain(String title, ScanSpec spec, ReaderProfile reader) {
        return explain(title, spec, reader, scan(spec, reader));
    }

    private Explanation explain(String title, ScanSpec spec, ReaderProfile asked, Trace trace) {
        ReaderProfile reader = asked.on(snapshot.format());
        Set<String> filtered = spec.filterSlots().stream()
                .mapToObj(slot -> spec.columns().get(slot).name())
                .collect(Collectors.toSet());
        TableProfile table = TableProfile.of(tables, snapshot, filtered::contains);
        Explanation.Floor floor = table.hasParquet() && !spec.neededSlots().isEmpty()
                ? floorOf(scan(new ScanSpec(spec.columns(), spec.sources(), spec.filter(), spec.outputs()), FLOOR))
                : null;
        List<ConditionPart> parts = new ArrayList<>();
        for (ScanSpec.Conjunct conjunct : spec.filter()) {
            parts.add(alone(spec, conjunct, reader, table));
        }
        return new Explanation(
                title,
                reader.name(),
                table,
                trace,
                floor,
                dropsOf(trace),
                Stream.concat(
                                fetchedWhole(trace, reader.engine()).stream(),
                                new LogDiagnoser(snapshot, trace).ofFiles().stream())
                        .toList(),
                parts,
                FirstCure.of(snapshot, table.rows(), spec, parts, reader.engine())
                        .orElse(null));
    }

    /** Skipping saves nothing in a file that the engine fetches whole. Empty unless most of the bytes went that way. */
    private Optional<Explanation.Diagnosis> fetchedWhole(Trace trace, Engine engine) {
        Set<String> opened = trace.requests().stream().map(Request::file).collect(Collectors.toSet());
        List<DataFile> whole = snapshot.files().stream()
                .filter(file -> opened.contains(file.name())
                        && !file.isCsv()
                        && engine.fetching().takesWhole(file.bytes()))
                .toList();
        return 2 * whole.stream().mapToLong(DataFile::bytes).sum()
                        <= trace.total().known(Counter.BYTES_FETCHED)
                ? Optional.empty()
                : Optional.of(new Explanation.Diagnosis(
                        Explanation.Cause.FETCHED_WHOLE,
                        "%s fetches a file of up to %s whole, whatever it skips. That goes for %s here"
                                .formatted(
                                        engine.title(),
                                        NumberText.size((long) engine.fetching().wholeFile()),
                                        counted(whole.size(), "file")),
                        "write larger files, if the table has enough rows"));
    }

    /**
     * On its own, a condition such as a CAST may meet rows on which it throws. It is then scanned with the conditions
     * before it.
     */
    private ConditionPart alone(ScanSpec spec, ScanSpec.Conjunct conjunct, ReaderProfile reader, TableProfile table) {
        try {
            return lastOf(List.of(conjunct), spec, reader, table);
        } catch (BadRequestException failure) {
            if (!conjunct.condition().canFail()) {
                throw failure;
            }
            return lastOf(spec.filter().subList(0, spec.filter().indexOf(conjunct) + 1), spec, reader, table);
        }
    }

    /** Scans with some of a query's conditions for the whole filter, and diagnoses the last of them. */
    private ConditionPart lastOf(
            List<ScanSpec.Conjunct> filter, ScanSpec spec, ReaderProfile reader, TableProfile table) {
        ScanSpec.Conjunct conjunct = filter.get(filter.size() - 1);
        // The other columns stay, since probes weigh what they could save.
        ScanSpec alone = new ScanSpec(
                spec.columns(),
                spec.sources(),
                filter,
                spec.neededSlots().stream().boxed().collect(Collectors.toSet()));
        Trace trace = scan(alone, reader);

        List<String> columns = spec.stored(conjunct.condition().slots()).stream()
                .mapToObj(slot -> spec.columns().get(slot).name())
                .toList();
        List<Drop> drops = dropsOf(trace).stream()
                .filter(drop -> drop.mechanism() != Skip.Reason.NO_MATCHES)
                .toList();
        long matching = trace.total().known(Counter.ROWS_MATCHED);
        List<Explanation.Diagnosis> ofLog = new LogDiagnoser(snapshot, trace).ofRanges(columns);
        List<Explanation.Diagnosis> ofLayout = new Diagnoser(
                        spec, conjunct.condition(), ScanSpec.sqlOf(filter), columns, table, reader, matching)
                .diagnose(trace, other -> scan(alone, new ReaderProfile(reader.name(), other)));
        return new ConditionPart(
                ScanSpec.sqlOf(filter),
                matching,
                drops,
                Stream.concat(
                                ofLog.stream(),
                                ofLayout.stream()
                                        .filter(found ->
                                                ofLog.isEmpty() || found.cause() != Explanation.Cause.NOTHING_TO_GAIN))
                        .toList());
    }

    private Trace scan(ScanSpec spec, ReaderProfile reader) {
        return new ScanRunner(tables, snapshot, used, reader.engine()).run(spec, ScanRunner.Depth.MATCH, null);
    }

    private static Explanation.Floor floorOf(Trace trace) {
        long pages = trace.pages().stream()
                .flatMapToInt(map -> map.fates().chars())
                .filter(fate -> fate == PageFate.MATCHED.symbol())
                .count();
        return new Explanation.Floor(trace.total().known(Counter.ROWS_MATCHED), pages);
    }

    public static List<Drop> dropsOf(Trace trace) {
        Map<Skip.Reason, List<Skip>> byReason =
                trace.skips().stream().collect(Collectors.groupingBy(Skip::reason, TreeMap::new, Collectors.toList()));
        return byReason.entrySet().stream()
                .map(same -> new Drop(
                        same.getKey(),
                        same.getValue().stream()
                                .filter(skip -> skip.rowGroup() == Part.NONE)
                                .count(),
                        same.getValue().stream()
                                .filter(skip -> skip.rowGroup() != Part.NONE && skip.column() == null)
                                .count(),
                        same.getValue().stream().anyMatch(skip -> skip.pages() == Skip.UNCOUNTED)
                                ? null
                                : Long.valueOf(same.getValue().stream()
                                        .mapToLong(Skip::pages)
                                        .sum())))
                .toList();
    }
}
