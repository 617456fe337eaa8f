package dev.pqlab.advisor.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.BlockPrices;
import dev.pqlab.advisor.estimate.ColumnSizes;
import dev.pqlab.advisor.estimate.SampleWriter;
import dev.pqlab.advisor.estimate.SizeRanking;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.workload.WeightedScan;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fits trees to a workload, and orders the rows within the best one's leaves so that they compress well. */
final class TreeSearch {
    private static final int LEAVES_ENCODED = 6;
    private static final int MOST_ROWS_OF_A_LEAF = 8192;
    private static final int MOST_INNER_COLUMNS = 8;
    private static final int MOST_INNER_KEYS = 4;

    private static final List<TreeGrower.FitSettings> FIT_SETTINGS = List.of(
            new TreeGrower.FitSettings(0.75, 0.4),
            new TreeGrower.FitSettings(1, 0.4),
            new TreeGrower.FitSettings(0.5, 0.3),
            new TreeGrower.FitSettings(0.6, 0.55));

    private final TrialSetup setup;
    private final Samples samples;
    private final List<TreeAxis> axes;

    TreeSearch(TrialSetup setup, Samples samples) {
        this.setup = setup;
        this.samples = samples;
        axes = samples.whole().axes().stream()
                .map(axis -> new TreeAxis(axis, setup.mayCut(axis)))
                .toList();
    }

    /** About what a workload would pay on a tree of its own, by one quick fit to the small sample. */
    double quickCost(Workload workload, ColumnSizes sizes) {
        List<QueryBox> boxes = boxesOf(workload, sizes);
        return fit(samples.small(), boxes, FIT_SETTINGS.get(0)).cost();
    }

    private List<QueryBox> boxesOf(Workload workload, ColumnSizes sizes) {
        return QueryBox.of(
                setup,
                workload,
                axes,
                scan -> BlockPrices.of(setup, samples.whole().table(), sizes, scan));
    }

    private TreeShaper.Shaped fit(CodedSample sample, List<QueryBox> boxes, TreeGrower.FitSettings settings) {
        return new TreeShaper(boxes, setup.skipsPages())
                .shape(new TreeGrower(sample, axes, boxes, setup.skipsPages(), settings).grow());
    }

    /** The sizes are those of any good order. */
    TreeNode fit(Workload workload, ColumnSizes sizes) {
        List<QueryBox> boxes = boxesOf(workload, sizes);

        List<TreeShaper.Shaped> fits = new ArrayList<>();
        setup.workers()
                .map(
                        FIT_SETTINGS.iterator(),
                        setup.workers().threads(),
                        settings -> fit(samples.medium(), boxes, settings))
                .forEachRemaining(fits::add);
        TreeNode tree = Collections.min(fits, Comparator.comparingDouble(TreeShaper.Shaped::cost))
                .tree();
        for (Axis axis : samples.whole().axes()) {
            if (axis.hasNaN() && tree.split() != null) {
                TreeNode.Cut cut =
                        new TreeNode.Cut(OrderTerm.of(axis), axis.column().type(), new Value.Real(Double.NaN), false);
                tree = new TreeNode(
                        tree.rows() + 1,
                        tree.alive(),
                        new TreeNode.Split(cut, false, new TreeNode(0, tree.alive(), null, true), tree),
                        false);
            }
        }
        return tree;
    }

    /** The row groups may hold more than the largest of them does now, so that the table has room to grow. */
    Layout layoutOf(SqlOrder order) {
        double largest = requireNonNull(order.tree())
                .nodes()
                .filter(TreeNode::endsRowGroup)
                .mapToDouble(TreeNode::rows)
                .max()
                .orElseThrow();
        int rows = (int) Math.min(
                1.25 * SizeRanking.MOST_ROW_GROUP_ROWS,
                Math.max(SizeRanking.FEWEST_ROW_GROUP_ROWS, 4.0 * Integer.highestOneBit((int) (0.625 * largest))));
        return setup.base().withOrder(order.rowOrder()).withRowGroupRows(rows);
    }

    /** The keys that make the leaves of an arrangement smallest, each column counting as often as it is read. */
    List<OrderTerm> innerKeys(Arrangement byLeaf, Layout layout, Workload workload) {
        TableSample table = byLeaf.sample().table();
        TableSample narrow = table.project(setup.columns());
        List<int[]> leaves = new ArrayList<>();
        for (Arrangement.RowGroup group : byLeaf.rowGroups(layout)) {
            int from = group.from();
            for (int to : group.leafEnds().toIntArray()) {
                leaves.add(new int[] {from, Math.min(to, from + MOST_ROWS_OF_A_LEAF)});
                from = to;
            }
        }
        List<Batch> encoded = Axis.evenly(leaves, LEAVES_ENCODED).stream()
                .map(leaf -> narrow.rows().select(byLeaf.rowsAt(leaf[0], leaf[1]), leaf[1] - leaf[0]))
                .toList();
        double[] reads = setup.columns().stream()
                .mapToDouble(column -> workload.scans().stream()
                        .filter(scan -> table.columnsOf(scan.spec()).get(column))
                        .mapToDouble(WeightedScan::weight)
                        .sum())
                .toArray();
        KeyLists lists = new KeyLists(
                keys -> {
                    List<SortKey> order = keys.stream()
                            .map(key -> SortKey.ascending(setup.columns().indexOf(key.slot())))
                            .toList();
                    long[] bytes = SampleWriter.measure(
                            narrow.schema(),
                            setup.base().withSettings(ColumnSettings.encodedAs(ValueEncoding.AUTO)),
                            encoded.stream()
                                    .map(rows -> new SampleWriter.Piece(
                                            () -> rows.select(RowSorter.order(rows, order), rows.size()), true, true))
                                    .toList(),
                            setup.workers());
                    return IntStream.range(0, reads.length)
                            .mapToDouble(column -> reads[column] * (double) bytes[column])
                            .sum();
                },
                setup.workers());
        List<OrderTerm> terms = setup.columns().stream()
                .filter(column -> table.schema().column(column).type().shape() == null)
                .limit(MOST_INNER_COLUMNS)
                .map(column -> OrderTerm.column(column, table.schema().column(column)))
                .toList();
        lists.search(List.of(List.of()), keys -> KeyLists.insertions(keys, terms), 1, MOST_INNER_KEYS);
        // Rows that tie keep their order, which is only worth something while the input comes sorted. Say it outright.
        Stream<OrderTerm> given = samples.whole().sortedBy().map(axis -> OrderTerm.of(axis)).stream();
        return Stream.concat(lists.ranked().findFirst().orElseThrow().stream(), given)
                .distinct()
                .toList();
    }
}
