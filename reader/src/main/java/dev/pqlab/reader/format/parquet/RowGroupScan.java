package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.RowGroupPlan;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.Scan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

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

    private final ParquetScan file;
    private final RowGroupPlan group;
    private final ParquetScan.Kept kept;
    private final Scan scan;
    private final ScanSpec spec;
    private final RowGroupChunks chunks;
    private final AtomicLong matches = new AtomicLong();

    RowGroupScan(ParquetScan file, ParquetScan.Kept kept) {
        this.file = file;
        this.kept = kept;
        group = kept.plan();
        scan = file.scan();
        spec = scan.spec();
        chunks = new RowGroupChunks(file, kept);
    }

    /** Does all the fetching, and returns the work that remains. */
    List<RowGroupMorsel> prepare() {
        return narrow().map(plan -> fetch(plan, false, null)).orElse(List.of());
    }

    /** Reads the indexes and makes the probes. Empty if a probe rules out the row group. */
    Optional<PagePlan> narrow() {
        boolean probesLast = Probes.comeLast(scan.engine());
        if (!probesLast && isExcludedByProbes(List.of(group.rows()))) {
            return Optional.empty();
        }
        PagePlan plan = RowGroupPlanner.plan(file, kept);
        chunks.all().forEach(chunk -> chunk.follow(plan));
        if (probesLast && isExcludedByProbes(plan.segments())) {
            return Optional.empty();
        }
        file.logRequests(plan.lastIndexes(), Phase.INDEXES, chunks.ledger());
        return Optional.of(plan);
    }

    private boolean isExcludedByProbes(List<Segment> left) {
        Optional<Skip.Reason> proof =
                new Probes(file, group, left, leaf -> chunks.of(leaf).pages()).exclude(chunks);
        proof.ifPresent(reason -> {
            chunks.all().forEach(chunk -> chunk.trail().discard());
            file.skip(group.index(), reason, chunks.ledger());
        });
        return proof.isPresent();
    }

    /** The share of the row group's bytes that the needed columns take. */
    double neededShare() {
        return (double) file.neededBytes(group.index()) / (double) file.storedBytes(group.index());
    }

    /** False only if late materialization found no row for which the other columns are needed. */
    boolean hadMatch() {
        return matches.get() > 0;
    }

    /**
     * @param eager whether all columns are fetched before any row is tested
     * @param planned the requests that serve it, if they were planned with other row groups'
     */
    List<RowGroupMorsel> fetch(PagePlan plan, boolean eager, @Nullable ReadAhead planned) {
        if (eager) {
            chunks.all().forEach(chunk -> chunk.want(plan.of(chunk.leaf()).mostLater()));
        }
        long rows = Segment.rowsOf(plan.segments());
        chunks.ledger().add(null, Counter.ROWS_KEPT, rows);
        boolean byPosition = Segment.rowsOf(plan.positional()) < group.rows().rows();
        boolean fetched = chunks.fetchWanted(Phase.PAGES, planned, plan.late() ? spec.filterSlots() : new BitSet());
        List<RowGroupMorsel> morsels = divide(plan.segments(), rows).stream()
                .map(part -> new RowGroupMorsel(file, chunks, part, byPosition))
                .toList();
        matches.set(plan.late() ? 0 : rows);
        if (plan.late()) {
            BitSet held = spec.filterSlots();
            held.and(file.laterSlots());
            boolean compact = rows * (held.cardinality() + 1) > MOST_VALUES_HELD;
            morsels = filterAhead(morsels, compact);
            morsels.forEach(morsel -> morsel.wantMatches(compact));
            fetched |= chunks.fetchWanted(Phase.MATCHING_PAGES, planned, new BitSet());
        }
        chunks.ledger().add(null, Counter.ROW_GROUPS_READ, fetched ? 1 : 0);
        chunks.expect(morsels.size());
        return morsels;
    }

    /** Returns the morsels that were needed to find as many rows as are wanted. */
    private List<RowGroupMorsel> filterAhead(List<RowGroupMorsel> morsels, boolean compact) {
        if (!scan.stopsEarly() || !file.testedLast().isEmpty()) {
            scan.workers().forEach(morsels, morsel -> matches.addAndGet(morsel.filterAhead(compact, Long.MAX_VALUE)));
            return morsels;
        }
        int needed = 0;
        for (long wanted = scan.rowsStillWanted(); wanted > 0 && needed < morsels.size(); needed++) {
            long found = morsels.get(needed).filterAhead(compact, wanted);
            matches.addAndGet(found);
            wanted -= found;
        }
        return morsels.subList(0, needed);
    }

    /**
     * Cuts where the largest pages end, if that is near, so that few pages are decompressed by two morsels. A scan that
     * may stop early is cut by rows alone, since its counts would otherwise depend on the encoding.
     */
    private List<List<Segment>> divide(List<Segment> segments, long rows) {
        long usual = Math.max(
                Math.max(Batch.ROWS, scan.engine().batchRows()),
                Math.min(
                        MOST_ROWS_PER_MORSEL,
                        VALUES_PER_MORSEL / Math.max(1, chunks.all().size())));
        long light = chunks.rowsIn(MOST_BYTES_PER_MORSEL);
        // Huge pages are left to one thread, as each other would hold one more of them.
        boolean finer = !scan.stopsEarly();
        PageDirectory coarsest = null;
        for (Chunk chunk : chunks.all()) {
            finer &= chunk.bytesPerPage() <= MOST_BYTES_PER_MORSEL;
            PageDirectory own = chunk.directory();
            coarsest = own != null && (coarsest == null || own.size() < coarsest.size()) ? own : coarsest;
        }
        long target =
                finer ? Math.min(Math.min(usual, light), Math.max(FEWEST_ROWS_TO_SHARE, rows / FEWEST_MORSELS)) : usual;
        long slack = 4 * (finer ? Math.min(usual, light) : usual);
        List<List<Segment>> morsels = new ArrayList<>();
        long filled = target;
        for (Segment segment : segments) {
            for (long from = segment.from(); from < segment.to(); ) {
                if (filled >= target) {
                    morsels.add(new ArrayList<>());
                    filled = 0;
                }
                long ideal = Math.min(segment.to(), from + target - filled);
                long pageEnd = coarsest == null ? ideal : coarsest.firstRow(coarsest.pageOf(ideal - 1) + 1);
                long to = Math.min(segment.to(), pageEnd - ideal <= slack ? pageEnd : ideal);
                morsels.get(morsels.size() - 1).add(new Segment(from, to, segment.undecided()));
                filled += to - from;
                from = to;
            }
        }
        return morsels;
    }
}
