package dev.pqlab.spark;

import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.writer.order.BatchBytes;
import dev.pqlab.writer.order.OrderKeys;
import dev.pqlab.writer.order.RowOrder;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.Partitioner;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The part of a layout's order by which rows may be sent to different tasks. */
final class RangeOrder {
    private final UnaryOperator<Batch> extender;
    private final List<SortKey> extendedKeys;
    private final List<SortKey> keys;
    private final int @Nullable [] rowGroupOfLeaf;

    /** The sample is the same in every task, so that a curve ranks its keys alike in all of them. */
    RangeOrder(RowOrder order, BatchSource sample, int piece) {
        RowOrder own = order instanceof RowOrder.Shuffled shuffled
                ? new RowOrder.Shuffled(HashCommon.murmurHash3(shuffled.seed() + piece + 1))
                : order;
        OrderKeys bound = own.keys(sample.schema()).orElseThrow();
        extender = bound.extender().apply(sample);
        // A tree's row groups stay whole.
        rowGroupOfLeaf = order instanceof RowOrder.ByTree tree ? tree.tree().rowGroups() : null;
        extendedKeys = rowGroupOfLeaf == null ? bound.keys() : bound.keys().subList(0, 1);
        keys = IntStream.range(0, extendedKeys.size())
                .mapToObj(index -> new SortKey(
                        index,
                        extendedKeys.get(index).descending(),
                        extendedKeys.get(index).nullsFirst()))
                .toList();
    }

    private Batch keysOf(Batch rows) {
        Batch extended = extender.apply(rows);
        List<FlatVector> columns = extendedKeys.stream()
                .map(key -> extended.column(key.column()).flat())
                .toList();
        if (rowGroupOfLeaf != null) {
            long[] leaves = ((LongVector) columns.get(0)).values();
            for (int row = 0; row < rows.size(); row++) {
                leaves[row] = rowGroupOfLeaf[(int) leaves[row]];
            }
        }
        return Batch.of(columns, rows.size());
    }

    List<RangeKey> keyOfEach(Batch rows) {
        Batch columns = keysOf(rows);
        return IntStream.range(0, rows.size())
                .mapToObj(row -> RangeKey.of(keys, columns, row))
                .toList();
    }

    /** Cuts rows into packed blocks that each lie within one range, under the key of their first row. */
    List<Tuple2<RangeKey, byte[]>> blocks(Batch rows, Partitioner ranges) {
        Batch columns = keysOf(rows);
        int[] sorted = RowSorter.order(columns, keys);
        IntFunction<RangeKey> keyAt = place -> RangeKey.of(keys, columns, sorted[place]);
        List<Tuple2<RangeKey, byte[]>> blocks = new ArrayList<>();
        for (int from = 0, to; from < sorted.length; from = to) {
            RangeKey first = keyAt.apply(from);
            int range = ranges.getPartition(first);
            to = from + 1;
            for (int beyond = Math.min(sorted.length, from + Batch.ROWS); to < beyond; ) {
                int middle = (to + beyond) >>> 1;
                if (ranges.getPartition(keyAt.apply(middle)) == range) {
                    to = middle + 1;
                } else {
                    beyond = middle;
                }
            }
            blocks.add(
                    new Tuple2<>(first, BatchBytes.pack(rows.select(Arrays.copyOfRange(sorted, from, to), to - from))));
        }
        return blocks;
    }
}
