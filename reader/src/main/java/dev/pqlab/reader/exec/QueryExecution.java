package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Runs a query's morsels on all the workers, and merges what they produce in the table's order. */
public final class QueryExecution {
    private final Query query;
    private final Scan scan;
    private final Iterator<Morsel> morsels;
    private final Consumer<Batch> results;
    private long rowsOffered;

    private QueryExecution(
            Query query,
            Function<Scan, Iterator<Morsel>> rows,
            Engine engine,
            Workers workers,
            Ledger ledger,
            Consumer<Batch> results) {
        this.query = query;
        this.scan = new Scan(
                query.scan(),
                engine,
                workers,
                stopsEarly(query) ? () -> query.rowsNeeded() - rowsOffered : null,
                ledger);
        this.results = results;
        morsels = rows.apply(scan);
    }

    /** Whether the first rows that match are all that a query needs. */
    public static boolean stopsEarly(Query query) {
        return query.limit() == 0
                || (query.limit() != Query.NO_LIMIT
                        && query.grouping() == null
                        && query.order().isEmpty());
    }

    /** Hands the result to a consumer on the calling thread. */
    public static Determinacy run(
            Query query,
            Function<Scan, Iterator<Morsel>> rows,
            Engine engine,
            Workers workers,
            Ledger ledger,
            Consumer<Batch> results) {
        Determinacy determinacy = new QueryExecution(query, rows, engine, workers, ledger, results).run();
        if (query.limit() == 0) {
            return Determinacy.ORDERED;
        }
        return query.scan().rowNumberSlot() >= 0 ? Determinacy.LAYOUT_DEPENDENT : determinacy;
    }

    private Determinacy run() {
        Ordering ordering = query.order().isEmpty() ? null : new Ordering(query);
        if (query.grouping() != null) {
            Aggregation all = new Aggregation(query, scan.workers());
            collect(all::newMorsel, MorselGroups::add, all::merge);
            Consumer<Batch> next = ordering == null ? this::emit : ordering::add;
            next.accept(all.results());
        } else if (ordering != null) {
            collect(() -> new Ordering(query), (own, batch) -> own.add(project(batch)), ordering::merge);
        } else {
            collect(
                    ArrayList<Batch>::new,
                    (own, batch) -> own.add(project(batch).copy()),
                    own -> own.forEach(this::emit));
        }
        return ordering == null ? unorderedDeterminacy() : emitSorted(ordering);
    }

    private Batch project(Batch batch) {
        return new Evaluator(batch).project(query.projections());
    }

    private <P> void collect(Supplier<P> newPartial, BiConsumer<P, Batch> add, Consumer<P> merge) {
        Iterator<P> partials = scan.workers().map(morsels, scan.window(), morsel -> {
            P partial = newPartial.get();
            scan.read(morsel, batch -> add.accept(partial, batch));
            return partial;
        });
        while (query.limit() > 0 && rowsOffered < query.rowsNeeded() && partials.hasNext()) {
            merge.accept(partials.next());
        }
    }

    private Determinacy unorderedDeterminacy() {
        boolean mayBeCut = scan.stopsEarly() ? rowsOffered >= query.rowsNeeded() : rowsOffered > query.rowsNeeded();
        return mayBeCut || query.offset() > 0 ? Determinacy.LAYOUT_DEPENDENT : Determinacy.UNORDERED;
    }

    private Determinacy emitSorted(Ordering ordering) {
        Batch sorted = ordering.sorted();
        emit(sorted);
        LongPredicate tied = row -> ordering.tiesWithPrevious(sorted, row);
        if (tied.test(query.offset()) || tied.test(query.rowsNeeded())) {
            return Determinacy.LAYOUT_DEPENDENT;
        }
        return LongStream.range(query.offset(), Math.min(sorted.size(), query.rowsNeeded()))
                        .anyMatch(tied)
                ? Determinacy.UNORDERED
                : Determinacy.ORDERED;
    }

    /** Passes on those of the next rows that OFFSET and LIMIT let through. */
    private void emit(Batch rows) {
        long from = Math.max(0, query.offset() - rowsOffered);
        long to = Math.min(rows.size(), query.rowsNeeded() - rowsOffered);
        for (long start = from; start < to; start += Batch.ROWS) {
            results.accept(
                    rows.firstColumns(query.names().size()).slice((int) start, (int) Math.min(Batch.ROWS, to - start)));
        }
        rowsOffered += rows.size();
    }
}
