package dev.pqlab.reader.format;

import static java.util.Objects.requireNonNull;

import dev.pqlab.reader.Fetching;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.RowCollector;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A file of whole records. A scan reads all of it, unless a late reader wants certain row numbers of an uncompressed
 * file: then a table of row offsets is built, as setup, and only those rows are fetched.
 */
public abstract class RecordFile implements Table {
    /** The name in logs of the step that builds the table of row offsets. */
    public static final String OFFSETS_STEP = "row_offsets";

    private static final int SPANS_PER_FETCH = 256;

    private final CountedInput input;

    /** Some records that are in memory. */
    @FunctionalInterface
    protected interface Records {
        /** Runs on any thread. */
        void parse(RowCollector out);
    }

    /** Consecutive records, and the bytes that hold them and nothing else. */
    public record Span(long offset, long length, long firstRow, long rows) {}

    protected RecordFile(CountedInput input) {
        this.input = input;
    }

    @Override
    public final long bytes() {
        return input.length();
    }

    protected final CountedInput input() {
        return input;
    }

    /** All the records in pieces, read as they are asked for. */
    protected abstract Iterator<Records> readAll(Ledger ledger);

    /** Whether a record can be read from its own bytes alone. */
    protected abstract boolean isAddressable();

    /** Where some rows are, in order. */
    protected abstract List<Span> locate(List<Segment> wanted, Ledger ledger);

    protected abstract Records records(Span span, ByteView bytes);

    /** Throws if a column cannot be read without guessing. */
    protected abstract void requireReadable(int source);

    @Override
    public final Iterator<Morsel> scan(Scan scan) {
        scan.spec().neededSlots().stream()
                .forEach(slot -> requireReadable(scan.spec().sources().get(slot)));
        Ledger ledger = scan.ledger().section();
        Stream.of(Counter.ROW_GROUPS_READ, Counter.ROW_GROUPS_TOTAL, Counter.PAGES_READ, Counter.PAGES_TOTAL)
                .forEach(counter -> ledger.unobservable(null, counter));
        return Iterators.deferred(() -> morsels(scan, ledger));
    }

    private Iterator<Morsel> morsels(Scan scan, Ledger ledger) {
        Planner planner = new Planner(scan.spec(), scan.engine());
        Segment all = planner.unjudged(0, Long.MAX_VALUE);
        List<Segment> wanted = planner.split(all, LongList.of(), Planner.Summaries.NONE);
        if (wanted.isEmpty()) {
            return Collections.emptyIterator();
        }
        boolean selective = scan.uses(Technique.LATE_MATERIALIZATION)
                && scan.spec().rowNumberSlot() >= 0
                && Segment.rowsOf(wanted) < all.rows();
        if (selective && isAddressable()) {
            return Iterators.map(
                    fetch(locate(wanted, ledger.setup(OFFSETS_STEP)), scan, ledger),
                    records -> morsel(records, scan, ledger));
        }
        ledger.add(null, Counter.ACCESSES, 1);
        return Iterators.map(readAll(ledger), records -> morsel(records, scan, ledger));
    }

    private Iterator<Records> fetch(List<Span> spans, Scan scan, Ledger ledger) {
        Deque<Span> left = new ArrayDeque<>(spans);
        return Iterators.generate(() -> {
            Map<Span, Part> parts = new LinkedHashMap<>();
            for (long bytes = 0;
                    !left.isEmpty()
                            && parts.size() < SPANS_PER_FETCH
                            && bytes < CountedStream.SEQUENTIAL_REQUEST_BYTES; ) {
                Span span = left.remove();
                parts.put(span, Part.ofFile(span.offset(), span.length(), Purpose.DATA));
                ledger.add(null, Counter.ACCESSES, span.rows());
                bytes += span.length();
            }
            Map<Part, ByteView> fetched = input.fetch(
                    input.requestsFor(parts.values(), Phase.STREAM, Fetching.EXACT),
                    ByteView::allocate,
                    scan.workers(),
                    ledger);
            Records all = out -> parts.forEach((span, part) ->
                    records(span, requireNonNull(fetched.get(part))).parse(out));
            return parts.isEmpty() ? Optional.empty() : Optional.of(all);
        });
    }

    private Morsel morsel(Records records, Scan scan, Ledger ledger) {
        return sink -> {
            RowCollector collector = new RowCollector(
                    scan.spec(),
                    schema().sources(),
                    scan.engine().batchRows(),
                    matches -> sink.accept(matches.batch()));
            records.parse(collector);
            collector.flush();
            ledger.add(null, Counter.ROWS_KEPT, collector.rows());
            ledger.add(null, Counter.VALUES_READ, collector.rows() * schema().size());
            ledger.add(null, Counter.VALUES_DECODED, collector.rows() * schema().size());
        };
    }

    @Override
    public final void close() {
        input.close();
    }
}
