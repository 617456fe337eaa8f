package dev.pqlab.reader.parquet;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Planner;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Segment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The scan of one Parquet file: judges its row groups by the footer, and prepares those that remain. */
final class FileScan {
    private static final int LONG_ROW_GROUP = 1 << 19;

    private final CountedInput input;
    private final Footer footer;
    private final Scan scan;
    private final Planner planner;
    private final List<Leaf> neededLeaves;
    private final BitSet judgedSlots;
    /** The slots whose statistics have been consulted. */
    private final BitSet consulted = new BitSet();

    private int nextRowGroup;

    /** A row group that its statistics did not exclude, with the conditions that they left open. */
    record Kept(int index, Segment rows, Zones statistics, Ledger ledger, boolean planOnly) {}

    FileScan(CountedInput input, Footer footer, Scan scan) {
        this.input = input;
        this.footer = footer;
        this.scan = scan;
        planner = new Planner(scan.spec(), scan.reader());
        judgedSlots =
                scan.spec().storedSlotsOf(List.of(planner.pushable(scan.spec().condition())));
        neededLeaves = footer.columns().leavesOf(scan.spec());
    }

    Iterator<Morsel> morsels() {
        scan.ledger().add(null, Counter.ROW_GROUPS_TOTAL, footer.rowGroups());
        Ledger groups = scan.ledger().section();
        scan.ledger()
                .atClose(ledger -> IntStream.range(nextRowGroup, footer.rowGroups())
                        .forEach(unvisited -> skip(unvisited, Skip.Reason.LIMIT, ledger)));
        Iterator<Kept> kept = Iterators.generate(() -> nextKept(groups));
        return Iterators.flatten(scan.workers()
                .map(kept, window(), group -> Iterators.<Morsel>draining(RowGroupScan.prepare(this, group))));
    }

    /** The share of the needed chunks that statistics, indexes and probes leave. No data page is fetched. */
    long plannedBytes() {
        long bytes = 0;
        for (Optional<Kept> next = nextKept(scan.ledger()); next.isPresent(); next = nextKept(scan.ledger())) {
            Kept group = next.get();
            RowGroupChunks chunks = new RowGroupChunks(this, group);
            long rows = Segment.rowsOf(new RowGroupPlanner(this, chunks, group).plan());
            bytes += Math.round((double) neededBytes(group.index())
                    * (double) rows
                    / (double) group.rows().rows());
        }
        return bytes;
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

    private Optional<Kept> nextKept(Ledger ledger) {
        while (nextRowGroup < footer.rowGroups()) {
            int rowGroup = nextRowGroup++;
            Segment all = planner.unjudged(footer.firstRow(rowGroup), footer.endRow(rowGroup));
            if (all.rows() == 0) {
                continue;
            }
            if (planner.judge(all, Planner.Summaries.NONE).isEmpty()) {
                skip(rowGroup, Skip.Reason.ROW_POSITION, ledger);
                continue;
            }
            Map<Integer, Zone> zones = statistics(rowGroup, ledger);
            Optional<Segment> open = planner.judge(all, (slot, row) -> zones.getOrDefault(slot, Zone.UNKNOWN));
            if (open.isEmpty()) {
                skip(rowGroup, Skip.Reason.ROW_GROUP_STATISTICS, ledger);
                continue;
            }
            Ledger section = ledger.section();
            Scan.Visit visit = scan.admission().visit(input.name(), rowGroup, section);
            if (visit == Scan.Visit.SKIP) {
                skip(rowGroup, Skip.Reason.LIMIT, ledger);
            } else if (visit != Scan.Visit.ELSEWHERE) {
                return Optional.of(new Kept(
                        rowGroup,
                        open.get(),
                        slot -> zones.getOrDefault(slot, Zone.UNKNOWN),
                        section,
                        visit == Scan.Visit.PLAN));
            }
        }
        return Optional.empty();
    }

    private Map<Integer, Zone> statistics(int rowGroup, Ledger ledger) {
        Map<Integer, Zone> zones = new HashMap<>();
        judgedSlots.stream()
                .filter(slot -> scan.uses(Technique.ROW_GROUP_STATISTICS)
                        && !source(slot).isNested())
                .forEach(slot -> {
                    Leaf leaf = source(slot).leaves().get(0);
                    ChunkZones.ofChunk(metadata(rowGroup, leaf)).ifPresent(zone -> {
                        zones.put(slot, zone);
                        ledger.add(leaf.name(), Counter.VALUES_READ, 2);
                        ledger.add(leaf.name(), Counter.ACCESSES, consulted.get(slot) ? 0 : 1);
                        consulted.set(slot);
                    });
                });
        return zones;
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
