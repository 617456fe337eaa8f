package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.Scan;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Plans the pages of a row group that its statistics kept. It reads page indexes, and nothing else. */
final class RowGroupPlanner {
    private final ParquetScan file;
    private final Scan scan;
    private final ScanSpec spec;
    private final RowGroupPlan group;
    private final Ledger ledger;
    private final Map<Integer, PageDirectory> directoryOfLeaf = new HashMap<>();
    private final Map<Integer, List<Zone>> pageZonesOfSlot = new HashMap<>();

    private List<Part> lastIndexes = List.of();

    private RowGroupPlanner(ParquetScan file, ParquetScan.Kept kept) {
        this.file = file;
        scan = file.scan();
        spec = scan.spec();
        group = kept.plan();
        ledger = kept.ledger();
    }

    static PagePlan plan(ParquetScan file, ParquetScan.Kept kept) {
        return new RowGroupPlanner(file, kept).plan();
    }

    private PagePlan plan() {
        List<Segment> positional = file.planner().split(group.rows(), LongList.of(), (slot, row) -> group.zone(slot));
        if (!group.rows().undecided().isEmpty()) {
            readIndexes(Segment.rowsOf(positional) < group.rows().rows());
        }
        LongList boundaries = new LongArrayList();
        for (int slot : pageZonesOfSlot.keySet()) {
            boundaries.addAll(directoryOf(slot).firstRows());
        }
        List<Segment> segments = file.planner().split(group.rows(), boundaries, (slot, row) -> {
            List<Zone> zones = pageZonesOfSlot.get(slot);
            return zones == null
                    ? group.zone(slot)
                    : zones.get(directoryOf(slot).pageOf(row));
        });
        boolean late =
                scan.uses(Technique.LATE_MATERIALIZATION) && segments.stream().anyMatch(this::leavesOutputsUnread);
        return new PagePlan(
                positional,
                segments,
                !pageZonesOfSlot.isEmpty(),
                late,
                choosePages(segments, late),
                segments.isEmpty() ? List.of() : lastIndexes);
    }

    /** Whether the filter must run on a segment before it is known which pages of some output column are needed. */
    private boolean leavesOutputsUnread(Segment segment) {
        List<Condition> first = file.testedFirst(segment);
        BitSet unread = file.laterSlots();
        unread.andNot(spec.storedSlotsOf(first));
        return !first.isEmpty() && !unread.isEmpty();
    }

    private SortedMap<Integer, PagePlan.ChunkPlan> choosePages(List<Segment> segments, boolean late) {
        Map<Integer, List<Segment>> testedRowsOfLeaf = new HashMap<>();
        for (Segment segment : segments) {
            BitSet fetchedFirst = spec.storedSlotsOf(file.testedFirst(segment));
            if (scan.engine().has(Trait.TESTS_ONLY_PUSHED_FIRST)) {
                // It fetches the columns of its lists too, though it tests them later.
                fetchedFirst.or(file.planner().judgedSlots(segment.undecided()));
            }
            file.leavesOf(fetchedFirst)
                    .forEach(leaf -> testedRowsOfLeaf
                            .computeIfAbsent(leaf.index(), unused -> new ArrayList<>())
                            .add(segment));
        }
        BitSet outputs = new BitSet();
        file.leavesOf(file.laterSlots()).forEach(leaf -> outputs.set(leaf.index()));
        SortedMap<Integer, PagePlan.ChunkPlan> chunks = new TreeMap<>();
        for (Leaf leaf : file.neededLeaves()) {
            ChunkPages pages = new ChunkPages(metadata(leaf), directoryOfLeaf.get(leaf.index()));
            boolean output = outputs.get(leaf.index());
            BitSet first =
                    pages.holding(output && !late ? segments : testedRowsOfLeaf.getOrDefault(leaf.index(), List.of()));
            BitSet later = pages.holding(output && late ? segments : List.of());
            later.andNot(first);
            chunks.put(leaf.index(), new PagePlan.ChunkPlan(pages, first, later, output));
        }
        return chunks;
    }

    /** Reads the column indexes of the tested columns, and the offset index of each chunk that could be read in part. */
    private void readIndexes(boolean cutByPosition) {
        BitSet tested = spec.storedSlotsOf(group.rows().undecided());
        Map<Integer, Part> columnIndexes = new TreeMap<>();
        for (int slot : scan.uses(Technique.PAGE_INDEX)
                ? file.flat(file.planner().judgedSlots(group.rows().undecided()))
                : new int[0]) {
            metadata(file.leafOf(slot)).columnIndex().ifPresent(part -> columnIndexes.put(slot, part));
        }

        boolean byPosition = scan.uses(Technique.LATE_MATERIALIZATION) && scan.uses(Technique.OFFSET_INDEX);
        boolean mayDropRows = !columnIndexes.isEmpty() || (byPosition && cutByPosition);
        Map<Leaf, Part> offsetIndexes = new TreeMap<>(Comparator.comparingInt(Leaf::index));
        BitSet inPart = mayDropRows || byPosition ? spec.stored(spec.outputSlots()) : new BitSet();
        if (mayDropRows) {
            inPart.or(tested);
        } else {
            inPart.andNot(tested);
        }
        file.leavesOf(inPart)
                .forEach(leaf -> metadata(leaf).offsetIndex().ifPresent(part -> offsetIndexes.put(leaf, part)));
        if (offsetIndexes.isEmpty()) {
            return;
        }

        Map<Part, ByteView> bytes;
        if (scan.engine().has(Trait.OFFSET_INDEXES_LAST)) {
            // The plan needs them now, but they count when the engine would fetch them.
            lastIndexes = List.copyOf(offsetIndexes.values());
            bytes = fetch(columnIndexes.values(), ledger);
            bytes.putAll(fetch(lastIndexes, new Ledger()));
        } else {
            List<Part> both = new ArrayList<>(columnIndexes.values());
            both.addAll(offsetIndexes.values());
            bytes = fetch(both, ledger);
        }
        columnIndexes.forEach((slot, part) -> usePageIndex(
                slot,
                requireNonNull(bytes.get(part)),
                requireNonNull(bytes.get(offsetIndexes.get(file.leafOf(slot))))));
        // Either half of a page index may be the damaged one, so a chunk whose index was refused is read whole.
        columnIndexes.keySet().forEach(slot -> offsetIndexes.remove(file.leafOf(slot)));
        offsetIndexes.forEach((leaf, part) -> {
            ChunkMetadata chunk = metadata(leaf);
            directoryOfLeaf.put(
                    leaf.index(),
                    chunk.locating(() -> PageDirectory.ofOffsetIndex(chunk, requireNonNull(bytes.get(part)))));
        });
    }

    private Map<Part, ByteView> fetch(Collection<Part> indexes, Ledger log) {
        return file.input().fetch(file.requestsFor(indexes, Phase.INDEXES), ByteView::allocate, scan.workers(), log);
    }

    private void usePageIndex(int slot, ByteView columnIndex, ByteView offsetIndex) {
        Leaf leaf = file.leafOf(slot);
        ChunkMetadata chunk = metadata(leaf);
        PageIndex.read(
                        chunk,
                        columnIndex,
                        offsetIndex,
                        fault -> ledger.warn(PageIndex.note(chunk, file.input().name(), fault)))
                .ifPresent(index -> {
                    directoryOfLeaf.put(leaf.index(), index.pages());
                    pageZonesOfSlot.put(
                            slot,
                            scan.engine().has(Trait.PAGES_MAY_HOLD_NULLS)
                                    ? index.zones().stream()
                                            .map(Zone.ONLY_NULLS::union)
                                            .toList()
                                    : index.zones());
                    ledger.add(
                            leaf.name(), Counter.VALUES_READ, 2L * index.zones().size());
                    ledger.add(leaf.name(), Counter.ACCESSES, 1);
                });
    }

    private ChunkMetadata metadata(Leaf leaf) {
        return file.metadata(group.index(), leaf);
    }

    private PageDirectory directoryOf(int slot) {
        return requireNonNull(directoryOfLeaf.get(file.leafOf(slot).index()));
    }
}
