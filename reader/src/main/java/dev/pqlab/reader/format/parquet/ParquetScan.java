package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.FileScan;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The scan of one Parquet file: judges its row groups by the footer, and follows that plan. */
final class ParquetScan implements FileScan {
    private static final int LONG_ROW_GROUP = 1 << 19;

    private final CountedInput input;
    private final Footer footer;
    private final Scan scan;
    private final Planner planner;
    private final List<Leaf> neededLeaves;

    /** A row group that the plan keeps, and the section of the ledger for all that is done with it. */
    record Kept(RowGroupPlan plan, Ledger ledger) {}

    ParquetScan(CountedInput input, Footer footer, Scan scan) {
        this.input = input;
        this.footer = footer;
        this.scan = scan;
        planner = new Planner(scan.spec(), scan.engine());
        neededLeaves = footer.columns().leavesOf(scan.spec());
    }

    @Override
    public FilePlan plan() {
        int[] judged = scan
                .spec()
                .storedSlotsOf(List.of(scan.engine().pushedPart(scan.spec().condition())))
                .stream()
                .filter(slot -> scan.uses(Technique.ROW_GROUP_STATISTICS)
                        && !source(slot).isNested())
                .toArray();
        Set<Integer> consulted = new HashSet<>();
        List<RowGroupPlan> rowGroups = new ArrayList<>();
        for (int index = 0; index < footer.rowGroups(); index++) {
            rowGroups.add(judge(index, judged, consulted));
        }
        return new FilePlan(input.name(), false, rowGroups);
    }

    private RowGroupPlan judge(int rowGroup, int[] slots, Set<Integer> consulted) {
        Segment all = planner.unjudged(footer.firstRow(rowGroup), footer.endRow(rowGroup));
        if (all.rows() == 0 || planner.judge(all, Planner.Summaries.NONE).isEmpty()) {
            return new RowGroupPlan(
                    rowGroup, all.rows() == 0 ? null : Skip.Reason.ROW_POSITION, all, Map.of(), Set.of());
        }
        Map<Integer, Zone> zones = new HashMap<>();
        for (int slot : slots) {
            ChunkZones.ofChunk(metadata(rowGroup, leafOf(slot))).ifPresent(zone -> zones.put(slot, zone));
        }
        Set<Integer> first = new HashSet<>(zones.keySet());
        first.removeAll(consulted);
        consulted.addAll(first);
        Optional<Segment> open = planner.judge(all, (slot, row) -> zones.getOrDefault(slot, Zone.UNKNOWN));
        return new RowGroupPlan(
                rowGroup, open.isEmpty() ? Skip.Reason.ROW_GROUP_STATISTICS : null, open.orElse(all), zones, first);
    }

    @Override
    public Iterator<Morsel> read(FilePlan plan) {
        return Iterators.flatten(scan.workers()
                .map(
                        follow(plan),
                        window(),
                        group -> Iterators.<Morsel>draining(new RowGroupScan(this, group).prepare())));
    }

    @Override
    public void logMost(FilePlan plan) {
        scan.workers()
                .map(follow(plan), window(), group -> new MostFetched(this, group).log())
                .forEachRemaining(done -> {});
    }

    Usage plannedPages() {
        List<Request> requests = new ArrayList<>();
        follow(plan())
                .forEachRemaining(group -> new RowGroupScan(this, group)
                        .narrow()
                        .ifPresent(pages -> {
                            requests.addAll(requestsFor(pages.firstParts(), Phase.PAGES));
                            requests.addAll(requestsFor(pages.mostLaterParts(), Phase.MATCHING_PAGES));
                        }));
        return Usage.of(requests);
    }

    List<Request> requestsFor(List<Part> parts, Phase phase) {
        return input.requestsFor(parts, phase, scan.engine().mergeGap());
    }

    /** The stored size of the chunks that the scan needs of a row group. */
    long neededBytes(int rowGroup) {
        return neededLeaves.stream()
                .mapToLong(leaf -> metadata(rowGroup, leaf).stored().getTotal_compressed_size())
                .sum();
    }

    /**
     * Fewer row groups are fetched ahead when they are large beside the heap, or so long that one keeps a thread busy.
     */
    private int window() {
        long largest = IntStream.range(0, footer.rowGroups())
                .mapToLong(this::neededBytes)
                .max()
                .orElse(0);
        boolean lengthy = footer.rows() > (long) LONG_ROW_GROUP * footer.rowGroups();
        int most = Math.min(scan.window(), lengthy ? scan.workers().threads() : Integer.MAX_VALUE);
        return (int) Math.max(1, Math.min(most, Runtime.getRuntime().maxMemory() / 8 / Math.max(1, largest)));
    }

    /** The kept row groups. Each verdict is logged when the scan reaches it, since a LIMIT may end the scan before. */
    private Iterator<Kept> follow(FilePlan plan) {
        scan.ledger().add(null, Counter.ROW_GROUPS_TOTAL, plan.rowGroups().size());
        Ledger ledger = scan.ledger().section();
        Deque<RowGroupPlan> unreached = new ArrayDeque<>(plan.rowGroups());
        scan.ledger().atClose(closing -> unreached.forEach(group -> skip(group.index(), Skip.Reason.LIMIT, closing)));
        return Iterators.generate(() -> {
            for (RowGroupPlan group = unreached.poll(); group != null; group = unreached.poll()) {
                for (int slot : group.statistics().keySet()) {
                    ledger.add(leafOf(slot).name(), Counter.VALUES_READ, 2);
                    ledger.add(
                            leafOf(slot).name(),
                            Counter.ACCESSES,
                            group.firstConsulted().contains(slot) ? 1 : 0);
                }
                if (group.dropped() != null) {
                    skip(group.index(), group.dropped(), ledger);
                } else if (group.isKept()) {
                    return Optional.of(new Kept(group, ledger.section()));
                }
            }
            return Optional.empty();
        });
    }

    void skip(int rowGroup, Skip.Reason reason, Ledger ledger) {
        int[] pages = neededLeaves.stream()
                .mapToInt(leaf -> ChunkTrail.countPages(metadata(rowGroup, leaf), ledger))
                .toArray();
        boolean counted = pages.length > 0 && Arrays.stream(pages).allMatch(count -> count > 0);
        ledger.skip(new Skip(
                input.name(),
                rowGroup,
                null,
                Part.NONE,
                counted ? Arrays.stream(pages).sum() : Skip.UNCOUNTED,
                reason));
    }

    List<Leaf> neededLeaves() {
        return neededLeaves;
    }

    ChunkMetadata metadata(int rowGroup, Leaf leaf) {
        return new ChunkMetadata(footer, input.location(), rowGroup, leaf);
    }

    ParquetColumns.Source source(int slot) {
        return footer.columns().source(scan.spec().sources().get(slot));
    }

    /** For a column that is not nested. */
    Leaf leafOf(int slot) {
        return source(slot).leaves().get(0);
    }

    @Override
    public Ledger ledger() {
        return scan.ledger();
    }

    CountedInput input() {
        return input;
    }

    Scan scan() {
        return scan;
    }

    Planner planner() {
        return planner;
    }
}
