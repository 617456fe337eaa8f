package dev.pqlab.reader.exec;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchPile;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.work.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups the rows of morsels, and merges them in the table's order. Many groups are kept in partitions, each small
 * enough for the processor's cache and merged by a thread of its own.
 */
final class Aggregation {
    /** Beyond this the partitions take over, as they do once any morsel leaves rows ungrouped. */
    private static final int MOST_GROUPS_IN_ONE_TABLE = 1 << 17;

    /** What may wait for the partitions. The more that does, the more often each table is used while it is in cache. */
    private static final long MOST_WAITING_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final Query query;
    private final Query.Grouping grouping;
    private final Workers workers;
    private final List<MorselGroups> waiting = new ArrayList<>();
    private final List<Partition> partitions = new ArrayList<>();

    /** Null once the partitions have taken over. */
    private @Nullable GroupTable whole;

    private long waitingBytes;

    /** Numbers the groups and rows that reach the partitions. */
    private long arrivals;

    Aggregation(Query query, Workers workers) {
        this.query = query;
        this.workers = workers;
        grouping = requireNonNull(query.grouping());
        whole = new GroupTable(grouping);
    }

    MorselGroups newMorsel() {
        return new MorselGroups(new GroupTable(grouping));
    }

    void merge(MorselGroups morsel) {
        if (whole != null) {
            if (morsel.ungrouped().isEmpty()
                    && (whole.groups() < MOST_GROUPS_IN_ONE_TABLE || !whole.gainsFromPartitions())) {
                whole.merge(morsel.table());
                return;
            }
            Stream.generate(() -> new Partition(new GroupTable(grouping), new LongVector(0)))
                    .limit(HashPartitions.PARTITIONS)
                    .forEach(partitions::add);
            waiting.add(new MorselGroups(whole));
            whole = null;
        }
        waiting.add(morsel);
        waitingBytes += morsel.roughBytes();
        if (waitingBytes >= MOST_WAITING_BYTES) {
            mergeWaiting();
        }
    }

    private void mergeWaiting() {
        List<HashPartitions> groups = new ArrayList<>();
        workers.map(
                        waiting.iterator(),
                        waiting.size(),
                        morsel -> HashPartitions.of(
                                morsel.table().keys(), grouping.keys().size()))
                .forEachRemaining(groups::add);
        AtomicLong end = new AtomicLong();
        workers.forEach(IntStream.range(0, partitions.size()).boxed().toList(), index -> {
            Partition partition = partitions.get(index);
            long first = arrivals;
            for (int morsel = 0; morsel < waiting.size(); morsel++) {
                HashPartitions own = groups.get(morsel);
                int[] theirs = own.rowsOf(index);
                partition.noteNew(
                        partition.table.merge(waiting.get(morsel).table(), own.share(index), theirs), theirs, first);
                first += own.size();
                for (HashPartitions rows : waiting.get(morsel).ungrouped()) {
                    partition.noteNew(partition.table.add(rows.share(index)), rows.rowsOf(index), first);
                    first += rows.size();
                }
            }
            end.set(first);
        });
        arrivals = end.get();
        waiting.clear();
        waitingBytes = 0;
    }

    /** Some of the groups, and when each first arrived. */
    private record Partition(GroupTable table, LongVector arrivals) {
        /** Notes the groups that some rows have just started. New groups are numbered in order. */
        void noteNew(int[] groupOfRow, int[] rows, long first) {
            int next = arrivals.size();
            int end = table.groups();
            arrivals.extend(end - next);
            long[] times = arrivals.values();
            for (int i = 0; next < end; i++) {
                times[next] = first + rows[i];
                next += groupOfRow[i] == next ? 1 : 0;
            }
        }
    }

    /**
     * The query's columns for the groups that HAVING keeps, in order of first appearance, so that every reader cuts a
     * LIMIT at the same groups. Some that cannot make that cut are left out.
     */
    Batch results() {
        if (whole != null) {
            return whole.results(query.projections(), null);
        }
        if (!waiting.isEmpty()) {
            mergeWaiting();
        }
        int width = query.projections().size();
        List<ColumnType> types = Stream.concat(
                        query.projections().stream().map(Expression::type), Stream.of(ColumnType.BIGINT))
                .toList();
        BatchPile pile = new BatchPile(types);
        workers.map(
                        partitions.iterator(),
                        2 * workers.threads(),
                        partition -> shortlist(partition.table.results(query.projections(), partition.arrivals), types))
                .forEachRemaining(pile::add);
        partitions.clear();
        Batch all = pile.join(workers);
        return all.firstColumns(width).select(RowSorter.order(all, List.of(SortKey.ascending(width))), all.size());
    }

    private Batch shortlist(Batch groups, List<ColumnType> types) {
        if (query.rowsNeeded() >= groups.size()) {
            return groups;
        }
        if (query.order().isEmpty()) {
            return groups.slice(0, (int) query.rowsNeeded() + 1);
        }
        Ordering best = new Ordering(query, types);
        best.add(groups);
        return best.sorted();
    }
}
