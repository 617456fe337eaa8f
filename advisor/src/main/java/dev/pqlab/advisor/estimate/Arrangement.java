package dev.pqlab.advisor.estimate;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchPile;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.OrderKeys;
import dev.pqlab.writer.order.RowOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a sample in the order that the writer would give them. Threads may share it; they may then work out the same thing twice. */
public final class Arrangement {
    private static final int STRETCHES = 6;
    private static final int STRETCH_ROWS = 1 << 13;

    private final CodedSample sample;
    private final RowOrder order;
    private final int[] rows;
    private final List<SortKey> sortedBy;

    /** Where each leaf of a tree ends; empty for other orders. */
    private final int[] leafEnds;

    private volatile @Nullable BlockZones finest;
    private volatile @Nullable ColumnSizes sizes;

    /** Where a row group starts and ends among the rows, and where each leaf within it ends. */
    public record RowGroup(int from, int to, IntList leafEnds) {
        /** One that is not cut into leaves. */
        static RowGroup of(int from, int to) {
            return new RowGroup(from, to, IntList.of(to));
        }
    }

    /** The order may name only the given columns. */
    Arrangement(CodedSample sample, RowOrder order, List<Integer> columns, Workers workers) {
        this.sample = sample;
        this.order = order;
        TableSample narrow = sample.table().project(columns);
        Optional<OrderKeys> bound = order.keys(narrow.schema());
        if (bound.isEmpty()) {
            rows = IntStream.range(0, narrow.size()).toArray();
            sortedBy = List.of();
            leafEnds = new int[0];
            return;
        }
        List<SortKey> keys = bound.get().keys();
        Batch values = keyValues(narrow, bound.get(), workers);
        rows = RowSorter.order(
                values,
                IntStream.range(0, keys.size())
                        .mapToObj(key -> new SortKey(
                                key, keys.get(key).descending(), keys.get(key).nullsFirst()))
                        .toList());
        sortedBy = bound.get().leadingColumns().stream()
                .map(key -> new SortKey(columns.get(key.column()), key.descending(), key.nullsFirst()))
                .toList();
        leafEnds = new int[order instanceof RowOrder.ByTree tree ? tree.tree().leaves() : 0];
        if (leafEnds.length > 0) {
            Arrays.stream(((LongVector) values.column(0)).values(), 0, rows.length)
                    .forEach(leaf -> leafEnds[(int) leaf]++);
            Arrays.parallelPrefix(leafEnds, Integer::sum);
        }
    }

    /** A column for each key. The advisor's keys all ascend. */
    private static Batch keyValues(TableSample narrow, OrderKeys order, Workers workers) {
        List<Integer> added = order.keys().stream()
                .map(SortKey::column)
                .filter(column -> column >= order.tableWidth())
                .toList();
        BatchPile pile = new BatchPile(added.stream().map(order.types()::get).toList());
        if (!added.isEmpty()) {
            UnaryOperator<Batch> extender = order.extender().apply(narrow.source(workers));
            narrow.mapSlices(workers, extender)
                    .forEachRemaining(slice ->
                            pile.add(Batch.of(added.stream().map(slice::column).toList(), slice.size())));
        }
        Batch computed = pile.join(workers);
        return Batch.of(
                order.keys().stream()
                        .map(key -> key.column() < order.tableWidth()
                                ? narrow.rows().column(key.column())
                                : computed.column(added.indexOf(key.column())))
                        .toList(),
                narrow.size());
    }

    public CodedSample sample() {
        return sample;
    }

    public RowOrder order() {
        return order;
    }

    /** Whether its first key is the one that some ORDER BY with LIMIT wants. Min and max alone do not show what that saves. */
    public boolean servesTopRows(Workload workload) {
        return !sortedBy.isEmpty()
                && workload.scans().stream()
                        .map(scan -> scan.spec().top())
                        .anyMatch(top -> top != null && top.key().equals(sortedBy.get(0)));
    }

    List<SortKey> sortedBy() {
        return sortedBy;
    }

    public int size() {
        return rows.length;
    }

    /** The min and max of blocks that end at some places. The finest so far are kept, since others are made of them. */
    BlockZones zones(int[] ends) {
        BlockZones known = finest;
        if (known == null || !known.endsAtAll(ends)) {
            known = BlockZones.of(this, ends);
            finest = known;
        }
        return known.joined(ends);
    }

    /** What the columns take in this order, with the setup's codec and default encodings. */
    public ColumnSizes sizes(TrialSetup setup) {
        ColumnSizes known = sizes;
        if (known == null) {
            known = ColumnSizes.of(setup, this, setup.columns(), STRETCHES, STRETCH_ROWS);
            sizes = known;
        }
        return known;
    }

    int rowAt(int place) {
        return rows[place];
    }

    /** The sample's numbers of the rows at some places. */
    public int[] rowsAt(int from, int to) {
        return Arrays.copyOfRange(rows, from, to);
    }

    /** The row groups that a layout would cut, shrunk as the sample is. A layout with a tree has this order. */
    public List<RowGroup> rowGroups(Layout layout) {
        int most = shrunk(requireNonNull(layout.rowGroupRows()));
        int[] groupOfLeaf =
                layout.order() instanceof RowOrder.ByTree tree ? tree.tree().rowGroups() : new int[1];
        int[] ends = layout.order() instanceof RowOrder.ByTree ? leafEnds : new int[] {size()};
        List<RowGroup> groups = new ArrayList<>();
        IntArrayList within = new IntArrayList();
        int from = 0;
        for (int leaf = 0; leaf < ends.length; leaf++) {
            boolean last = leaf == ends.length - 1 || groupOfLeaf[leaf + 1] != groupOfLeaf[leaf];
            while (ends[leaf] - from >= (last ? 1 : most)) {
                int to = Math.min(ends[leaf], from + most);
                within.add(to);
                groups.add(new RowGroup(
                        from, to, IntArrayList.toList(within.intStream().distinct())));
                within.clear();
                from = to;
            }
            if (ends[leaf] > from) {
                within.add(ends[leaf]);
            }
        }
        return groups;
    }

    /** As many of the sample's rows as stand for some of the table's. */
    int shrunk(int tableRows) {
        return Math.max(1, tableRows / sample.table().shrink());
    }
}
