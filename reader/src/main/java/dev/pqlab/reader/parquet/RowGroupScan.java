package dev.pqlab.reader.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.input.Slice;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Segment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Reads one row group in phases: its indexes, the filter's columns, and then the other columns' pages that hold a
 * match. Requests merge only within a phase.
 */
final class RowGroupScan {
    /** A morsel's rows times its columns stay near this, so that results in flight stay small. */
    private static final int VALUES_PER_MORSEL = 1 << 21;

    private static final int MOST_ROWS_PER_MORSEL = 1 << 18;
    /** Above this, filtered values are decoded again later instead of being held until the other columns arrive. */
    private static final long MOST_VALUES_HELD = 1 << 22;

    private final FileScan file;
    private final Scan scan;
    private final Ledger ledger;
    private final Segment rows;
    private final Map<Integer, List<Chunk>> chunksOfSlot = new TreeMap<>();
    private final List<Chunk> chunks = new ArrayList<>();
    private boolean cutByPosition;

    /** The rows are the whole row group, with the conditions that its statistics left open. */
    RowGroupScan(FileScan file, int rowGroup, Segment rows, Ledger ledger) {
        this.file = file;
        this.scan = file.scan();
        this.ledger = ledger;
        this.rows = rows;
        // A struct and one of its fields can share a chunk.
        Map<Integer, Chunk> byLeaf = new HashMap<>();
        scan.spec().neededSlots().stream()
                .forEach(slot -> chunksOfSlot.put(
                        slot,
                        file.source(slot).leaves().stream()
                                .map(leaf -> byLeaf.computeIfAbsent(leaf.index(), unused -> {
                                    chunks.add(new Chunk(
                                            file.metadata(rowGroup, leaf),
                                            file.input().name(),
                                            ledger));
                                    return chunks.get(chunks.size() - 1);
                                }))
                                .toList()));
    }

    /** Does all the fetching, and returns the work that remains. */
    List<RowGroupMorsel> prepare() {
        List<Segment> segments = plan();
        boolean late =
                scan.uses(Technique.LATE_MATERIALIZATION) && segments.stream().anyMatch(this::leavesOutputsUnread);
        for (Segment segment : segments) {
            BitSet slots = testedIn(segment);
            if (!late) {
                slots.or(scan.spec().stored(scan.spec().outputSlots()));
            }
            slots.stream().forEach(slot -> chunksOf(slot).forEach(chunk -> chunk.want(segment)));
        }
        boolean fetched = fetchWanted();
        List<RowGroupMorsel> morsels = divide(segments).stream()
                .map(part -> new RowGroupMorsel(this, scan, part))
                .toList();
        if (late) {
            BitSet held = scan.spec().filterSlots();
            held.and(scan.spec().outputSlots());
            boolean compact =
                    segments.stream().mapToLong(Segment::rows).sum() * (held.cardinality() + 1) > MOST_VALUES_HELD;
            scan.workers().forEach(morsels, morsel -> morsel.filterAhead(compact));
            morsels.forEach(morsel -> morsel.wantMatches(compact));
            fetched |= fetchWanted();
        }
        ledger.add(null, Counter.ROW_GROUPS_READ, fetched ? 1 : 0);
        return morsels;
    }

    /** Whether the filter must run on a segment before it is known which pages of some output column are needed. */
    private boolean leavesOutputsUnread(Segment segment) {
        BitSet unread = scan.spec().stored(scan.spec().outputSlots());
        unread.andNot(testedIn(segment));
        return !segment.undecided().isEmpty() && !unread.isEmpty();
    }

    private List<Segment> plan() {
        Map<Integer, List<Zone>> pageZones = rows.undecided().isEmpty() ? Map.of() : readIndexes();
        LongStream boundaries = pageZones.keySet().stream()
                .flatMapToLong(slot -> directoryOf(slot).firstRows());
        List<Segment> segments = file.planner().split(rows, boundaries, (slot, row) -> {
            List<Zone> zones = pageZones.get(slot);
            return zones == null ? Zone.UNKNOWN : zones.get(directoryOf(slot).pageOf(row));
        });
        boolean whole = segments.size() == 1 && segments.get(0).rows() == rows.rows();
        cutByPosition = !whole
                && rows.undecided().stream()
                        .anyMatch(condition -> scan.spec().rowNumberSlot() >= 0
                                && condition.slots().get(scan.spec().rowNumberSlot()));
        Skip.Reason outside = pageZones.isEmpty() ? Skip.Reason.ROW_POSITION : Skip.Reason.PAGE_INDEX;
        chunksOfSlot.forEach((slot, ofSlot) -> ofSlot.forEach(chunk -> chunk.trail()
                .plan(
                        segments,
                        outside,
                        scan.spec().outputs().contains(slot) ? Skip.Reason.NO_MATCHES : Skip.Reason.ALL_ROWS_MATCH)));
        return segments;
    }

    /** Reads the column indexes of the tested columns, and the offset index of each chunk that could be read in part. */
    private Map<Integer, List<Zone>> readIndexes() {
        BitSet tested = testedIn(rows);
        Map<Integer, Part> columnIndexes = new TreeMap<>();
        tested.stream()
                .filter(slot ->
                        scan.uses(Technique.PAGE_INDEX) && !file.source(slot).isNested())
                .forEach(slot -> chunksOf(slot)
                        .get(0)
                        .metadata()
                        .columnIndex()
                        .ifPresent(part -> columnIndexes.put(slot, part)));
        boolean late = scan.uses(Technique.LATE_MATERIALIZATION);
        boolean mayDropRows = !columnIndexes.isEmpty() || (late && scan.spec().rowNumberSlot() >= 0);
        Map<Chunk, Part> offsetIndexes = new LinkedHashMap<>();
        chunksOfSlot.forEach((slot, ofSlot) -> {
            if (tested.get(slot)
                    ? mayDropRows
                    : (mayDropRows || late) && scan.spec().outputs().contains(slot)) {
                ofSlot.forEach(
                        chunk -> chunk.metadata().offsetIndex().ifPresent(part -> offsetIndexes.put(chunk, part)));
            }
        });
        Map<Part, Slice> bytes = file.input()
                .fetch(
                        Stream.concat(columnIndexes.values().stream(), offsetIndexes.values().stream())
                                .toList(),
                        ledger);
        offsetIndexes.forEach((chunk, part) -> chunk.useOffsetIndex(requireNonNull(bytes.get(part))));
        Map<Integer, List<Zone>> zones = new HashMap<>();
        columnIndexes.forEach((slot, part) -> {
            Chunk chunk = chunksOf(slot).get(0);
            zones.put(
                    slot,
                    chunk.locating(() ->
                            ChunkZones.ofPages(chunk.metadata(), requireNonNull(bytes.get(part)), directoryOf(slot))));
            ledger.add(
                    chunk.leaf().name(),
                    Counter.VALUES_READ,
                    2L * directoryOf(slot).size());
            ledger.add(chunk.leaf().name(), Counter.ACCESSES, 1);
        });
        return zones;
    }

    private PageDirectory directoryOf(int slot) {
        return requireNonNull(chunksOf(slot).get(0).directory());
    }

    /** One phase. Returns whether there was anything to fetch. */
    private boolean fetchWanted() {
        Map<Chunk, List<Part>> missing = new LinkedHashMap<>();
        chunks.forEach(chunk -> missing.put(chunk, chunk.missingParts()));
        Map<Part, Slice> bytes = file.input()
                .fetch(missing.values().stream().flatMap(List::stream).toList(), ledger);
        missing.forEach((chunk, parts) -> parts.forEach(part -> chunk.receive(part, requireNonNull(bytes.get(part)))));
        return !bytes.isEmpty();
    }

    /** Cuts where the largest pages end, if that is near, so that few pages are decompressed by two morsels. */
    private List<List<Segment>> divide(List<Segment> segments) {
        long target =
                Math.max(Batch.ROWS, Math.min(MOST_ROWS_PER_MORSEL, VALUES_PER_MORSEL / Math.max(1, chunks.size())));
        Optional<PageDirectory> coarsest = chunks.stream()
                .map(Chunk::directory)
                .filter(Objects::nonNull)
                .min(Comparator.comparingInt(PageDirectory::size));
        List<List<Segment>> morsels = new ArrayList<>();
        long filled = target;
        for (Segment segment : segments) {
            for (long from = segment.from(); from < segment.to(); ) {
                if (filled >= target) {
                    morsels.add(new ArrayList<>());
                    filled = 0;
                }
                long ideal = Math.min(segment.to(), from + target - filled);
                long pageEnd = coarsest.map(pages -> pages.firstRow(pages.pageOf(ideal - 1) + 1))
                        .orElse(ideal);
                long to = Math.min(segment.to(), pageEnd - ideal <= 4 * target ? pageEnd : ideal);
                morsels.get(morsels.size() - 1).add(new Segment(from, to, segment.undecided()));
                filled += to - from;
                from = to;
            }
        }
        return morsels;
    }

    /** The stored slots that a segment's open conditions read. */
    BitSet testedIn(Segment segment) {
        return scan.spec().stored(new Junction(true, segment.undecided()).slots());
    }

    List<Chunk> chunks() {
        return chunks;
    }

    List<Chunk> chunksOf(int slot) {
        return requireNonNull(chunksOfSlot.get(slot));
    }

    ColumnCursor newCursor(int slot) {
        return new ColumnCursor(file.source(slot), chunksOf(slot), scan.uses(Technique.ENCODED_EXECUTION));
    }

    /** Whether a test of {@code _row} chose the rows, which are then fetched by position rather than scanned. */
    boolean wasCutByPosition() {
        return cutByPosition;
    }

    Ledger ledger() {
        return ledger;
    }
}
