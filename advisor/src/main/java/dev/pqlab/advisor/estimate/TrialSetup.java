package dev.pqlab.advisor.estimate;

import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.query.ScanRunner.Depth;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * What every estimate and trial shares.
 *
 * @param base the format, codec and partitions of every candidate
 * @param columns those that the workload reads, the most read first
 * @param scratch gives the name of a file that is free to write
 */
public record TrialSetup(
        TableOpener tables,
        Engine engine,
        Pricing pricing,
        Layout base,
        List<Integer> columns,
        Supplier<Path> scratch,
        Limits limits) {
    private static final int ROW_GROUPS_HELD = 3;

    public TrialSetup(
            TableOpener tables,
            Engine engine,
            Pricing pricing,
            Layout base,
            List<Integer> columns,
            Supplier<Path> scratch) {
        this(tables, engine, pricing, base, columns, scratch, Limits.NONE);
    }

    /** Whether the sample is one partition of a table, so that a layout must also suit those that are not in it. */
    public boolean isForPartitions() {
        return !base.splitting().partitionBy().isEmpty();
    }

    /** Whether a key may compare an axis with a constant. Such a key must serve the partitions to come. */
    public boolean mayCut(Axis axis) {
        return !limits.drifting().contains(axis.slot())
                && !(isForPartitions() && axis.column().type().isDated());
    }

    public Layout asWritten(Layout wish, Arrangement arranged) {
        return limits.writer().apply(wish, arranged);
    }

    /** The same setup for another writer's files. */
    public TrialSetup writtenBy(BiFunction<Layout, Arrangement, Layout> writer, boolean pageIndex) {
        TrialSetup reading = pageIndex ? this : withoutPageIndex();
        return new TrialSetup(
                tables,
                reading.engine,
                pricing,
                base,
                columns,
                scratch,
                new Limits(writer, limits.drifting(), limits.deltaEncodings()));
    }

    public Workers workers() {
        return tables.workers();
    }

    /** Whether the reader skips single pages. */
    public boolean skipsPages() {
        return engine.uses(Technique.PAGE_INDEX);
    }

    /** The engine if it skips by min and max, and otherwise one that judges nothing. */
    public Engine summarizer() {
        return skipsPages() || engine.uses(Technique.ROW_GROUP_STATISTICS) ? engine : ReaderProfile.EARLY.engine();
    }

    public Planner plannerFor(ScanSpec spec) {
        return new Planner(spec, summarizer());
    }

    /** The same setup for files that have no page index. */
    public TrialSetup withoutPageIndex() {

        return with(engine.without(Technique.PAGE_INDEX, Technique.OFFSET_INDEX));
    }

    /** For many scans of the same few files. */
    public TrialSetup decodingOnce() {
        return new TrialSetup(tables.decodingOnce(), engine, pricing, base, columns, scratch, limits);
    }

    public TrialSetup with(Pricing other) {
        return new TrialSetup(tables, engine, other, base, columns, scratch, limits);
    }

    public TrialSetup with(Engine other) {
        return new TrialSetup(tables, other, pricing, base, columns, scratch, limits);
    }

    public Arrangement arrange(CodedSample sample, RowOrder order) {
        return new Arrangement(sample, order, columns, workers());
    }

    /** Runs a scan from an unopened table. The plan of each file may be changed before it is followed. */
    public Trace trace(Snapshot snapshot, ScanSpec spec, Depth depth, UnaryOperator<FilePlan> change) {
        return new ScanRunner(tables, snapshot, engine).run(spec, depth, change);
    }

    /** The results of some trials of a sample, in order. As many run at once as the workers and the heap allow. */
    public <T, R> List<R> atOnce(TableSample sample, List<T> trials, Function<T, R> trial) {
        return atOnce(
                (long) RowSorter.BYTES_PER_ROW * sample.size() + sample.rows().usedBytes(), trials, trial);
    }

    /** Runs each scan. A scan holds a few row groups, so their size limits how many scans run at once. */
    public <T> List<T> forEachScan(Workload workload, long rowGroupBytes, Function<ScanSpec, T> work) {
        return atOnce(ROW_GROUPS_HELD * rowGroupBytes, workload.scans(), scan -> work.apply(scan.spec()));
    }

    /** If the heap has room for all the workers, tasks queue up, so that no worker waits for the slowest. */
    private <T, R> List<R> atOnce(long bytesOfOne, List<T> tasks, Function<T, R> work) {
        long fitting = Runtime.getRuntime().maxMemory() / 4 / Math.max(1, bytesOfOne);
        int window = fitting > workers().threads() ? 4 * workers().threads() : (int) Math.max(1, fitting);
        List<R> results = new ArrayList<>();
        workers().map(tasks.iterator(), window, work).forEachRemaining(results::add);
        return results;
    }
}
