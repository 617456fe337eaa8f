package dev.pqlab.advisor.estimate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.store.Staging;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Fetching;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.TableSchema;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.EncodedChunks;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.StoredForm;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** Some or all row groups of a candidate, really written, for the real scan to read. The file is gone when closed. */
public final class TrialFile implements AutoCloseable {
    private final TrialSetup setup;
    private final TableSample table;
    private final Fetching fetching;

    /** Whether the file is the candidate itself. */
    private final boolean exact;

    private final Path file;
    private final Snapshot snapshot;
    private final long fileBytes;
    private final FalsePositives falsePositives;
    /** By the table's columns. Those that only folders hold take nothing. */
    private final long[] columnBytes;

    private final int allGroups;

    /** For each row group in the file, how many of the candidate's it stands for. */
    private final double[] inflations;

    /** The usage of one scan, and its part for each column. */
    public record Itemized(Usage total, Map<String, Usage> columns) {}

    /** The rows are the sample's, perhaps with stand-ins for columns that nothing reads. */
    TrialFile(
            TrialSetup setup,
            Arrangement arranged,
            Layout layout,
            Batch rows,
            double[] inflationOfGroup,
            EncodedChunks earlier) {
        table = arranged.sample().table();
        file = setup.scratch().get();
        List<Arrangement.RowGroup> groups = arranged.rowGroups(layout);
        allGroups = groups.size();
        inflations = Arrays.stream(inflationOfGroup)
                .filter(inflation -> inflation > 0)
                .toArray();
        exact = inflations.length == allGroups && table.size() == table.tableRows();
        Engine engine = setup.engine();
        fetching = engine.fetching();
        this.setup = setup.decodingOnce()
                .with(
                        exact
                                ? engine
                                : engine.with(engine.pushdown(), fetching.forSample(table.scale()))
                                        .lacking(Trait.JUDGES_WHOLE_FILE));
        List<Arrangement.RowGroup> chosen = IntStream.range(0, allGroups)
                .filter(group -> inflationOfGroup[group] > 0)
                .mapToObj(groups::get)
                .toList();
        fileBytes = requireNonNullElse(layout.splitting().fileBytes(), Long.MAX_VALUE);
        falsePositives = new FalsePositives(arranged, layout, chosen);
        StoredForm form = StoredForm.of(table.schema(), table.metadata(), layout);
        long[] stored = SampleWriter.write(
                form,
                table.shrink(),
                arranged.sortedBy(),
                SampleWriter.pieces(arranged, rows, chosen),
                earlier,
                Uncheck.get(() -> Staging.create(file)),
                setup.workers());
        columnBytes = table.schema().names().stream()
                .mapToInt(form.schema().names()::indexOf)
                .mapToLong(place -> place < 0 ? 0 : stored[place])
                .toArray();
        Snapshot alone = Snapshot.of(file);
        snapshot = form.schema().columns().equals(table.schema().columns())
                ? alone
                : new Snapshot(
                        alone.source(), Snapshot.Kind.MANY_FILES, alone.files(), TableSchema.declared(table.schema()));
    }

    /** Every row and column of the sample. */
    public static TrialFile whole(TrialSetup setup, Arrangement arranged, Layout layout) {
        double[] once = new double[arranged.rowGroups(layout).size()];
        Arrays.fill(once, 1);
        return new TrialFile(setup, arranged, layout, arranged.sample().table().rows(), once, EncodedChunks.none());
    }

    /** The size that the whole table would have. */
    public long tableBytes() {
        long data = Arrays.stream(columnBytes).sum();
        return snapshot.bytes() - data + Math.round((double) data * table.scale());
    }

    /** What each scan would do on the whole table. */
    public List<Itemized> scan(Workload workload) {
        return forEachScan(workload, spec -> itemize(spec, trace(setup, spec, ScanRunner.Depth.FETCH)));
    }

    private <T> List<T> forEachScan(Workload workload, Function<ScanSpec, T> work) {
        return setup.forEachScan(workload, snapshot.bytes() / inflations.length, work);
    }

    private Trace trace(TrialSetup reading, ScanSpec spec, ScanRunner.Depth depth) {
        return reading.trace(snapshot, spec, depth, plan -> plan);
    }

    /** All that one scan does on this file, without scaling. */
    public Trace traceOf(ScanSpec spec) {
        return trace(setup, spec, ScanRunner.Depth.MATCH);
    }

    public List<Usage> usages(Workload workload) {
        return scan(workload).stream().map(Itemized::total).toList();
    }

    /** The usage of one scan, and the bytes that its matching rows alone take in the columns that it reads. */
    public record Drained(Usage usage, double floor) {}

    /** Runs each scan to its end. */
    public List<Drained> drain(Workload workload) {
        return forEachScan(workload, spec -> {
            Trace trace = trace(setup, spec, ScanRunner.Depth.MATCH);
            double share =
                    requireNonNull(trace.total().get(Counter.ROWS_MATCHED)).doubleValue() / table.size();
            long bytes = table.columnsOf(spec).stream()
                    .mapToLong(column -> columnBytes[column])
                    .sum();
            return new Drained(itemize(spec, trace).total(), share * (double) bytes * table.scale());
        });
    }

    /**
     * A partition stands for many, so one false positive of a bloom filter must not count for them all. A lookup that finds
     * nothing therefore pays for the pages of each row group that it probes, by the chance that it is let through.
     */
    private Itemized itemize(ScanSpec spec, Trace trace) {
        FalsePositives.Miss miss =
                setup.isForPartitions() ? falsePositives.missIn(spec).orElse(null) : null;
        Set<Integer> probed = miss == null
                ? Set.of()
                : trace.requests().stream()
                        .flatMap(request -> request.parts().stream())
                        .filter(part ->
                                part.purpose() == Purpose.BLOOM && miss.name().equals(part.column()))
                        .map(Part::rowGroup)
                        .collect(Collectors.toSet());
        if (miss == null || probed.isEmpty()) {
            return itemize(trace.requests(), this::inflationOf, trace);
        }
        Predicate<Request> byChance =
                request -> probed.contains(request.mainPart().rowGroup())
                        && Set.of(Purpose.DATA, Purpose.DICTIONARY)
                                .contains(request.mainPart().purpose());
        Trace unprobed =
                trace(setup.with(setup.engine().without(Technique.BLOOM_FILTER)), spec, ScanRunner.Depth.FETCH);
        return itemize(
                Stream.concat(
                                trace.requests().stream().filter(byChance.negate()),
                                unprobed.requests().stream().filter(byChance))
                        .toList(),
                request -> inflationOf(request)
                        * (byChance.test(request)
                                ? falsePositives.chanceOf(
                                        miss, request.mainPart().rowGroup())
                                : 1),
                unprobed);
    }

    private Itemized itemize(List<Request> requests, ToDoubleFunction<Request> times, Trace trace) {
        Map<Boolean, List<Request>> ofFooter =
                requests.stream().collect(Collectors.partitioningBy(request -> request.phase() == Phase.FOOTER));
        List<Request> ofRowGroups = requireNonNull(ofFooter.get(false));
        Map<String, Usage> columns = new HashMap<>();
        for (Request request : ofRowGroups) {
            double stoodFor = times.applyAsDouble(request);
            request.parts()
                    .forEach(part -> columns.merge(
                            String.valueOf(part.column()),
                            Usage.of(grown(part), 1.0 / request.parts().size()).times(stoodFor),
                            Usage::plus));
        }
        Usage total = Usage.of(ofRowGroups, this::grown, times)
                .plus(footerUsage(requireNonNull(ofFooter.get(true))))
                .plus(Usage.ofChunks((double) allGroups * table.leaves()));
        return new Itemized(total.withValuesOf(trace), columns);
    }

    private double inflationOf(Request request) {
        return inflations[request.mainPart().rowGroup()];
    }

    private double grown(Request request) {
        double gaps = (double) request.length();
        double bytes = 0;
        for (Part part : request.parts()) {
            gaps -= (double) part.length();
            bytes += grown(part);
        }
        // What lies between pages is other pages.
        return bytes + gaps * (request.mainPart().purpose() == Purpose.DATA ? table.scale() : 1);
    }

    /** Values and their filters grow with the rows. There are as many indexes and dictionaries as in the sample. */
    private double grown(Part part) {
        return (double) part.length()
                * (part.purpose() == Purpose.DATA || part.purpose() == Purpose.BLOOM ? table.scale() : 1);
    }

    /** A footer grows in step with its row groups. If the layout has several files, each holds a part of it. */
    private Usage footerUsage(List<Request> requests) {
        long whole = tableBytes() * allGroups / inflations.length;
        long files = Math.min(allGroups, (whole - 1) / fileBytes + 1);
        if (exact && files == 1) {
            return Usage.of(requests);
        }
        double length = (double) requests.stream()
                        .flatMap(request -> request.parts().stream())
                        .mapToLong(Part::length)
                        .sum()
                * allGroups
                / inflations.length
                / (double) files;
        long size = whole / files;
        // Only all the rows show whether the file is small enough to be fetched whole.
        int guess = fetching.tailOf(Math.max(size, fetching.wholeFile() + 1L));
        return (length <= guess ? Usage.ofFooter(length, guess, 1) : Usage.ofFooter(length, guess + length, 2))
                .times((double) (files * fetching.splitsOf(size)));
    }

    @Override
    public void close() {
        file.toFile().delete();
    }
}
