package dev.pqlab.reader.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.parquet.ColumnCursor.Access;
import dev.pqlab.reader.scan.FilterSteps;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.RowBatch;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some rows of a row group whose filter columns have been fetched: filters them, then completes the matches. */
final class RowGroupMorsel implements Morsel {
    private final RowGroupScan group;
    private final Scan scan;
    private final List<Segment> segments;
    private final Map<Integer, ColumnCursor> cursors = new HashMap<>();
    private final BitSet outputs;
    /** The batches that hold matches, if the filter ran before the other columns were fetched. */
    private @Nullable List<Filtered> filtered;

    /** The filter read the slots {@code tested} of these rows. */
    private record Filtered(RowBatch rows, BitSet tested, boolean unfiltered) {}

    RowGroupMorsel(RowGroupScan group, Scan scan, List<Segment> segments) {
        this.group = group;
        this.scan = scan;
        this.segments = segments;
        outputs = scan.spec().outputSlots();
    }

    /** Filters now, so that only pages with matches need be fetched. A compact morsel keeps positions but no values. */
    void filterAhead(boolean compact) {
        List<Filtered> kept = new ArrayList<>();
        filter(batch -> {
            batch.rows().detach(compact);
            return kept.add(batch);
        });
        filtered = kept;
        closeCursors();
    }

    /** Asks for the pages of the output columns that hold the matches found by {@link #filterAhead}. */
    void wantMatches(boolean compact) {
        int[] slots = scan.spec().stored(scan.spec().outputSlots()).stream().toArray();
        for (Filtered batch : requireNonNull(filtered)) {
            for (int slot : slots) {
                group.chunksOf(slot).forEach(chunk -> chunk.want(batch.rows()));
            }
            if (compact) {
                batch.rows().detach(true);
            }
        }
    }

    @Override
    public void read(Sink sink) {
        if (filtered == null) {
            filter(batch -> complete(batch, sink));
        } else {
            Deque<Filtered> waiting = new ArrayDeque<>(filtered);
            filtered = null;
            boolean wanted = true;
            while (wanted && !waiting.isEmpty()) {
                wanted = complete(waiting.remove(), sink);
            }
        }
        closeCursors();
    }

    /** Hands over each batch that has a match, until the consumer returns false. */
    private void filter(Predicate<Filtered> matches) {
        ScanSpec spec = scan.spec();
        RowBatch.Scratch scratch = new RowBatch.Scratch();
        for (Segment segment : segments) {
            FilterSteps steps = new FilterSteps(spec, segment.undecided(), scratch);
            BitSet tested = group.testedIn(segment);
            BitSet first = firstSlots(segment, tested);
            Access access = group.wasCutByPosition() ? Access.POSITIONS : Access.SCAN;
            for (long row = segment.from(); row < segment.to(); row += Batch.ROWS) {
                RowBatch batch = new RowBatch(row, (int) Math.min(Batch.ROWS, segment.to() - row), spec.width());
                FilterSteps.load(
                        batch,
                        first,
                        spec.rowNumberSlot(),
                        (slot, rows) -> cursor(slot).read(rows, access));
                steps.apply(batch, (slot, rows) -> cursor(slot).read(rows, Access.POSITIONS));
                boolean unfiltered = segment.undecided().isEmpty() && access == Access.SCAN;
                if (batch.size() > 0 && !matches.test(new Filtered(batch, tested, unfiltered))) {
                    return;
                }
            }
        }
    }

    /** The slots that are read for every row of a segment. */
    private BitSet firstSlots(Segment segment, BitSet tested) {
        if (!scan.uses(Technique.LATE_MATERIALIZATION)) {
            BitSet all = scan.spec().stored(scan.spec().outputSlots());
            all.or(tested);
            return all;
        }
        return scan.uses(Technique.NARROWING) && !segment.undecided().isEmpty()
                ? segment.undecided().get(0).slots()
                : tested;
    }

    private boolean complete(Filtered batch, Sink sink) {
        FilterSteps.load(
                batch.rows(),
                outputs,
                scan.spec().rowNumberSlot(),
                (slot, rows) -> cursor(slot)
                        .read(
                                rows,
                                batch.tested().get(slot)
                                        ? Access.AGAIN
                                        : batch.unfiltered() ? Access.SCAN : Access.POSITIONS));
        group.chunks().forEach(chunk -> chunk.trail().matched(batch.rows()));
        return sink.accept(batch.rows().batch());
    }

    private ColumnCursor cursor(int slot) {
        return cursors.computeIfAbsent(slot, group::newCursor);
    }

    private void closeCursors() {
        cursors.values().forEach(cursor -> cursor.writeTo(group.ledger()));
        cursors.clear();
    }
}
