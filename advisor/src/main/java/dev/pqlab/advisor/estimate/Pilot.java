package dev.pqlab.advisor.estimate;

import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.TopScan;
import dev.pqlab.reader.workload.SetKind;
import dev.pqlab.reader.workload.WeightedPick;
import dev.pqlab.reader.workload.WeightedScan;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.EncodedChunks;
import dev.pqlab.writer.Layout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Predicts what a layout costs by writing and scanning a few of its row groups. The planner first says how much
 * each row group would be read. That decides which are written, and how their costs are scaled up.
 */
public final class Pilot {
    private static final int MOST_ROWS = 200_000;
    /** A pilot of wide rows has fewer of them. */
    private static final int MOST_VALUES = 16 * MOST_ROWS;

    private static final int MOST_BYTES = 32 << 20;
    private static final int SHARE_OF_ROWS = 8;
    private static final int FEWEST_ROW_GROUPS = 3;
    private static final int ENOUGH_ROW_GROUPS = 8;

    private final TrialSetup setup;
    private final Arrangement arranged;
    private final double[] inflations;
    private final long rowBytes;

    /** By the sizes of the blocks, which a writer's limits may change from one layout to the next. */
    private final Map<List<@Nullable Integer>, EncodedChunks> encoded = new HashMap<>();

    /** It serves any layout that cuts the same blocks as the given one. Its size grows with the effort, from 1. */
    public Pilot(TrialSetup setup, Arrangement arranged, Layout layout, Workload workload, int effort) {
        this.setup = setup;
        this.arranged = arranged;
        List<Arrangement.RowGroup> groups = arranged.rowGroups(layout);
        TableSample read = arranged.sample().table().project(setup.columns());
        long mostRows = read.rows().rowsIn(MOST_BYTES, Math.min(MOST_ROWS, MOST_VALUES / read.leaves()));
        long rows = effort > 1 ? effort * mostRows : Math.min(mostRows, arranged.size() / SHARE_OF_ROWS);
        int fewest = Math.max(
                effort > 1 ? ENOUGH_ROW_GROUPS : FEWEST_ROW_GROUPS,
                Math.min(effort * ENOUGH_ROW_GROUPS, effort * groups.size() / 6));
        int count = (int) Math.max(fewest, rows * groups.size() / arranged.size());
        inflations = count >= groups.size()
                ? DoubleStream.generate(() -> 1).limit(groups.size()).toArray()
                : picked(groups, count, layout, workload);
        rowBytes = read.rows().usedBytes() * Math.min(count, groups.size()) / groups.size();
    }

    /** The layouts of a partition are told apart by small steps, which takes larger pilots. */
    public static Pilot ofSearch(TrialSetup setup, Arrangement arranged, Layout layout, Workload workload) {
        return new Pilot(setup, arranged, layout, workload, setup.isForPartitions() ? 2 : 1);
    }

    private double[] picked(List<Arrangement.RowGroup> groups, int count, Layout layout, Workload workload) {
        int[] pageEnds = groups.stream()
                .flatMapToInt(group -> Arrays.stream(
                        layout.pageRows() == null
                                ? group.leafEnds().toIntArray()
                                : BlockZones.evenEnds(group.from(), group.to(), arranged.shrunk(layout.pageRows()))))
                .toArray();
        BlockZones pages = arranged.zones(pageEnds);
        BlockZones whole = arranged.zones(
                groups.stream().mapToInt(Arrangement.RowGroup::to).toArray());
        double[] reads = new double[groups.size()];
        TableSample table = arranged.sample().table();
        for (WeightedScan scan : workload.scans()) {
            Planner planner = setup.plannerFor(scan.spec());
            Segment unjudged = planner.unjudged(0, 1);
            BlockPrices prices = BlockPrices.of(setup, table, arranged.sizes(setup), scan);
            for (int group = 0, page = 0; group < reads.length; group++) {
                boolean kept = whole.isKept(group, planner, unjudged);
                reads[group] += kept ? prices.rowGroup() : 0;
                for (boolean running = false;
                        page < pageEnds.length
                                && pageEnds[page] <= groups.get(group).to();
                        page++) {
                    boolean read = kept && (!setup.skipsPages() || pages.isKept(page, planner, unjudged));
                    reads[group] +=
                            read ? prices.row() * pages.rows(page) * table.scale() + (running ? 0 : prices.run()) : 0;
                    running = read;
                }
            }
        }
        double total = Math.max(1e-9, Arrays.stream(reads).sum());
        double[] hits = hits(groups, workload);
        double allHits = Math.max(1, Arrays.stream(hits).sum());
        // The codes are coarser than the values, so any row group may yet be read.
        Arrays.setAll(reads, group -> reads[group] + total * (hits[group] / allHits + 0.01 / reads.length));
        // In the order that an ORDER BY with LIMIT wants, only the first row groups are read, and they stand for no
        // others.
        int leading = arranged.servesTopRows(workload) ? Math.min(TopScan.AHEAD + 1, groups.size()) : 0;
        Arrays.fill(reads, 0, leading, 0);
        double[] picks = WeightedPick.inflations(reads, count);
        Arrays.fill(picks, 0, leading, 1);
        return picks;
    }

    /**
     * How many rows of each row group a lookup of a nearly unique value finds. Min and max do not tell those few from
     * the rest, but a reader that probes, or materializes late, fetches far more of them.
     */
    private double[] hits(List<Arrangement.RowGroup> groups, Workload workload) {
        double[] hits = new double[groups.size()];
        for (Axis axis : arranged.sample().axes()) {
            List<ValueSet> points = workload.setsOn(axis.slot())
                    .filter(set -> SetKind.of(set) == SetKind.POINTS)
                    .toList();
            if (!points.isEmpty() && axis.isNearlyUnique()) {
                byte[] found = new Evaluator(arranged.sample().table().withFields(List.of(axis.slot())))
                        .marksOf(new InSet(
                                new ColumnRef(axis.slot(), axis.column().type()), ValueSet.union(points)));
                Arrays.setAll(
                        hits,
                        group -> hits[group]
                                + IntStream.range(
                                                groups.get(group).from(),
                                                groups.get(group).to())
                                        .map(place -> found[arranged.rowAt(place)])
                                        .sum());
            }
        }
        return hits;
    }

    /** Encodes only the columns whose settings no earlier call had. */
    public TrialFile write(Layout layout) {
        return new TrialFile(
                setup,
                arranged,
                layout,
                rowsToWrite(),
                inflations,
                encoded.computeIfAbsent(
                        Arrays.asList(layout.rowGroupRows(), layout.pageRows()),
                        blocks -> EncodedChunks.forManyFiles(rowBytes)));
    }

    public Usage predict(Layout layout, Workload workload) {
        try (TrialFile file = new TrialFile(setup, arranged, layout, rowsToWrite(), inflations, EncodedChunks.none())) {
            return workload.total(file.usages(workload));
        }
    }

    /** A column that nothing reads matters only to a reader that fetches across gaps. Else one value stands in for it. */
    private Batch rowsToWrite() {
        Batch rows = arranged.sample().table().rows();
        return setup.engine().fetching().mergeGap() > 0
                ? rows
                : Batch.of(
                        IntStream.range(0, rows.width())
                                .mapToObj(column -> setup.columns().contains(column)
                                        ? rows.column(column)
                                        : new RunVector(
                                                rows.column(column)
                                                        .select(new int[1], 1)
                                                        .flat(),
                                                rows.size()))
                                .toList(),
                        rows.size());
    }
}
