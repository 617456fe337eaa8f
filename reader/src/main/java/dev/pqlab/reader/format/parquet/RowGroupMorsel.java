package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.format.parquet.ColumnCursor.Access;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.FilterSteps;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.RowBatch;
import dev.pqlab.reader.scan.Scan;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some rows of a row group whose filter columns have been fetched: filters them, then completes the matches. */
final class RowGroupMorsel implements Morsel {
    /** A run of one value gets a batch of its own from this length on, and is then tested, grouped and summed once. */
    private static final int SHORTEST_RUN = 256;

    private static final int MOST_BYTES_PER_BATCH = 4 << 20;

    private final ParquetScan file;
    private final RowGroupChunks chunks;
    private final int batchRows;
    private final Scan scan;
    private final ScanSpec spec;
    private final List<Segment> segments;
    private final Access access;
    private final Map<Integer, ColumnCursor> cursors = new HashMap<>();
    private final BitSet outputs;

    /** The conditions that wait until all columns have been fetched; null if none does. */
    private @Nullable FilterSteps lastSteps;
    /** The batches that hold matches, if the filter ran before the other columns were fetched. */
    private @Nullable Deque<Filtered> filtered;

    /** The filter read the slots {@code tested} of these rows. The others are read as {@code access} says. */
    private record Filtered(RowBatch rows, BitSet tested, Access access) {}

    /** Rows that a test of {@code _row} chose are fetched by position, rather than scanned. */
    RowGroupMorsel(ParquetScan file, RowGroupChunks chunks, List<Segment> segments, boolean byPosition) {
        this.chunks = chunks;
        this.file = file;
        scan = file.scan();
        this.spec = scan.spec();
        this.segments = segments;
        access = byPosition ? Access.POSITIONS : Access.SCAN;
        outputs = spec.outputSlots();
        long most = Math.min(scan.engine().batchRows(), Segment.rowsOf(segments));
        batchRows = (int) Math.min(most, scan.stopsEarly() ? Long.MAX_VALUE : chunks.rowsIn(MOST_BYTES_PER_BATCH));
    }

    /**
     * Filters now, so that only pages with matches need be fetched, and returns the number of matches. It stops at the
     * batch that brings them to the number wanted. A compact morsel keeps positions but no values.
     */
    long filterAhead(boolean compact, long wanted) {
        AtomicLong matches = new AtomicLong();
        Deque<Filtered> kept = new ArrayDeque<>();
        filter(false, batch -> {
            batch.rows().detach(compact);
            kept.add(batch);
            if (matches.addAndGet(batch.rows().size()) >= wanted) {
                chunks.all()
                        .forEach(
                                chunk -> chunk.trail().stoppedAfter(batch.rows().firstRow()));
            }
            return matches.get() < wanted;
        });
        filtered = kept;
        closeCursors();
        return matches.get();
    }

    /** Asks for the pages of the output columns that hold the matches found by {@link #filterAhead}. */
    void wantMatches(boolean compact) {
        List<Chunk> wanted = chunks.outputs();
        for (Filtered batch : requireNonNull(filtered)) {
            wanted.forEach(chunk -> chunk.want(batch.rows()));
            if (compact) {
                batch.rows().detach(true);
            }
        }
    }

    @Override
    public void read(Sink sink) {
        if (!file.testedLast().isEmpty()) {
            lastSteps = new FilterSteps(spec, file.testedLast(), outputs, new RowBatch.Scratch(batchRows));
        }
        if (filtered == null) {
            filter(true, batch -> complete(batch, sink));
        } else {
            boolean wanted = true;
            while (wanted && !filtered.isEmpty()) {
                wanted = complete(filtered.remove(), sink);
            }
        }
        closeCursors();
        chunks.release();
    }

    /** Hands over each batch that has a match, until the consumer returns false. */
    private void filter(boolean outputsFetched, Predicate<Filtered> matches) {
        RowBatch.Scratch scratch = new RowBatch.Scratch(batchRows);
        for (Segment segment : segments) {
            List<Condition> conditions = file.testedFirst(segment);
            FilterSteps steps = new FilterSteps(spec, conditions, file.laterSlots(), scratch);
            BitSet tested = spec.storedSlotsOf(conditions);
            BitSet first = firstSlots(conditions, tested);
            boolean unfiltered = conditions.isEmpty();
            // Where a scan may stop early, batches that followed the runs would make its counts depend on the encoding.
            boolean followRuns = scan.uses(Technique.ENCODED_EXECUTION) && !scan.stopsEarly();
            int[] dense = followRuns
                    ? spec.stored(unfiltered && outputsFetched ? spec.outputSlots() : (BitSet) first.clone()).stream()
                            .toArray()
                    : new int[0];
            for (long row = segment.from(); row < segment.to(); ) {
                RowBatch batch = new RowBatch(row, span(row, segment.to(), dense), spec.width());
                row += batch.size();
                FilterSteps.load(
                        batch,
                        first,
                        spec.rowNumberSlot(),
                        (slot, rows) -> cursor(slot).read(rows, access));
                steps.apply(batch, (slot, rows) -> cursor(slot).read(rows, Access.POSITIONS));
                if (batch.size() > 0
                        && !matches.test(new Filtered(batch, tested, unfiltered ? access : Access.POSITIONS))) {
                    return;
                }
            }
        }
    }

    /**
     * The rows of the next batch: the usual number, or up to the end of a long run in a column that is read for all of
     * them.
     */
    private int span(long row, long end, int[] denseSlots) {
        int span = (int) Math.min(batchRows, end - row);
        for (int slot : denseSlots) {
            int run = cursor(slot).runAt(row);
            span = run >= SHORTEST_RUN ? Math.min(span, run) : span;
        }
        return span;
    }

    /** The slots that are read for every row of a segment. */
    private BitSet firstSlots(List<Condition> conditions, BitSet tested) {
        if (!scan.uses(Technique.LATE_MATERIALIZATION)) {
            BitSet all = spec.stored(spec.outputSlots());
            all.or(tested);
            return all;
        }
        return scan.uses(Technique.NARROWING) && !conditions.isEmpty()
                ? conditions.get(0).slots()
                : tested;
    }

    private boolean complete(Filtered batch, Sink sink) {
        FilterSteps.Loader loader =
                (slot, rows) -> cursor(slot).read(rows, batch.tested().get(slot) ? Access.AGAIN : batch.access());
        if (lastSteps != null) {
            lastSteps.apply(batch.rows(), loader);
            if (batch.rows().size() == 0) {
                return true;
            }
        }
        FilterSteps.load(batch.rows(), outputs, spec.rowNumberSlot(), loader);
        chunks.all().forEach(chunk -> chunk.trail().matched(batch.rows()));
        return sink.accept(batch.rows().batch());
    }

    private ColumnCursor cursor(int slot) {
        return cursors.computeIfAbsent(slot, chunks::newCursor);
    }

    private void closeCursors() {
        cursors.values().forEach(cursor -> cursor.writeTo(chunks.ledger()));
        cursors.clear();
    }
}
