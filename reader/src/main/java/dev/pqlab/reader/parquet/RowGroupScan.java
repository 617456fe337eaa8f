package dev.pqlab.reader.parquet;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Segment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads one row group in phases: indexes and probes, the filter's columns, and then the other columns' pages that hold
 * a match. Requests merge only within a phase.
 */
final class RowGroupScan {
    /** A morsel's rows times its columns stay near this, so that results in flight stay small. */
    private static final int VALUES_PER_MORSEL = 1 << 21;

    private static final int MOST_ROWS_PER_MORSEL = 1 << 18;
    private static final int MOST_BYTES_PER_MORSEL = 16 << 20;

    /**
     * What is left of a row group is cut in so many morsels, if they are worth a thread each: it may be the only one.
     */
    private static final int FEWEST_MORSELS = 4;

    private static final int FEWEST_ROWS_TO_SHARE = 1 << 14;
    /** Above this, filtered values are decoded again later instead of being held until the other columns arrive. */
    private static final long MOST_VALUES_HELD = 1 << 22;

    private final Scan scan;
    private final ScanSpec spec;
    private final RowGroupChunks chunks;

    private RowGroupScan(Scan scan, RowGroupChunks chunks) {
        this.scan = scan;
        this.spec = scan.spec();
        this.chunks = chunks;
    }

    /** Does all the fetching, and returns the work that remains. */
    static List<RowGroupMorsel> prepare(FileScan file, FileScan.Kept group) {
        RowGroupChunks chunks = new RowGroupChunks(file, group);
        RowGroupPlanner planner = new RowGroupPlanner(file, chunks, group);
        List<Segment> segments = planner.plan();
        long rows = Segment.rowsOf(segments);
        chunks.ledger().add(null, Counter.ROWS_KEPT, rows);
        return new RowGroupScan(file.scan(), chunks).fetch(segments, rows, planner.isCutByPosition());
    }

    private List<RowGroupMorsel> fetch(List<Segment> segments, long rows, boolean byPosition) {
        boolean late =
                scan.uses(Technique.LATE_MATERIALIZATION) && segments.stream().anyMatch(this::leavesOutputsUnread);
        for (Segment segment : segments) {
            BitSet slots = spec.storedSlotsOf(segment.undecided());
            if (!late) {
                slots.or(spec.stored(spec.outputSlots()));
            }
            slots.stream().forEach(slot -> chunks.of(slot).forEach(chunk -> chunk.want(segment)));
        }
        if (chunks.planOnly()) {
            plan(segments, late);
            return List.of();
        }
        boolean fetched = chunks.fetchWanted();
        List<RowGroupMorsel> morsels = divide(segments, rows).stream()
                .map(part -> new RowGroupMorsel(chunks, scan, part, byPosition))
                .toList();
        if (late) {
            BitSet held = spec.filterSlots();
            held.and(spec.outputSlots());
            boolean compact = rows * (held.cardinality() + 1) > MOST_VALUES_HELD;
            morsels = filterAhead(morsels, compact);
            morsels.forEach(morsel -> morsel.wantMatches(compact));
            fetched |= chunks.fetchWanted();
        }
        chunks.ledger().add(null, Counter.ROW_GROUPS_READ, fetched ? 1 : 0);
        chunks.expect(morsels.size());
        return morsels;
    }

    /** The most that a read could fetch: it is as if every row that is left matched. */
    private void plan(List<Segment> segments, boolean late) {
        boolean fetched = chunks.pretendToFetchWanted(false);
        if (late) {
            chunks.outputs().forEach(chunk -> segments.forEach(chunk::want));
            fetched |= chunks.pretendToFetchWanted(true);
        }
        chunks.ledger().add(null, Counter.ROW_GROUPS_READ, fetched ? 1 : 0);
    }

    /** Returns the morsels that were needed to find as many rows as are wanted. */
    private List<RowGroupMorsel> filterAhead(List<RowGroupMorsel> morsels, boolean compact) {
        if (!scan.stopsEarly()) {
            scan.workers().forEach(morsels, morsel -> morsel.filterAhead(compact, Long.MAX_VALUE));
            return morsels;
        }
        int needed = 0;
        for (long wanted = scan.rowsStillWanted(); wanted > 0 && needed < morsels.size(); needed++) {
            wanted -= morsels.get(needed).filterAhead(compact, wanted);
        }
        return morsels.subList(0, needed);
    }

    /** Whether the filter must run on a segment before it is known which pages of some output column are needed. */
    private boolean leavesOutputsUnread(Segment segment) {
        BitSet unread = spec.stored(spec.outputSlots());
        unread.andNot(spec.storedSlotsOf(segment.undecided()));
        return !segment.undecided().isEmpty() && !unread.isEmpty();
    }

    /**
     * Cuts where the largest pages end, if that is near, so that few pages are decompressed by two morsels. A scan that
     * may stop early is cut by rows alone, since its counts would otherwise depend on the encoding.
     */
    private List<List<Segment>> divide(List<Segment> segments, long rows) {
        long usual = Math.max(
                Math.max(Batch.ROWS, scan.reader().batchRows()),
                Math.min(
                        MOST_ROWS_PER_MORSEL,
                        VALUES_PER_MORSEL / Math.max(1, chunks.all().size())));
        long light = chunks.rowsIn(MOST_BYTES_PER_MORSEL);
        // Huge pages are left to one thread, as each other would hold one more of them.
        boolean finer = !scan.stopsEarly()
                && chunks.all().stream().allMatch(chunk -> chunk.bytesPerPage() <= MOST_BYTES_PER_MORSEL);
        long target =
                finer ? Math.min(Math.min(usual, light), Math.max(FEWEST_ROWS_TO_SHARE, rows / FEWEST_MORSELS)) : usual;
        long slack = 4 * (finer ? Math.min(usual, light) : usual);
        Optional<PageDirectory> coarsest = chunks.all().stream()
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
                long to = Math.min(segment.to(), pageEnd - ideal <= slack ? pageEnd : ideal);
                morsels.get(morsels.size() - 1).add(new Segment(from, to, segment.undecided()));
                filled += to - from;
                from = to;
            }
        }
        return morsels;
    }
}
