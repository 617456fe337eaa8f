package dev.pqlab.writer.order;

import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** Merges sorted runs. Of equal rows, the one from the earlier run comes first, which keeps the sort stable. */
final class RunMerger {
    private RunMerger() {}

    static void merge(List<Iterator<Batch>> runs, OrderKeys order, Consumer<Batch> consumer) {
        Batch[] blocks = new Batch[runs.size()];
        int[] rows = new int[runs.size()];
        IntHeapPriorityQueue open = new IntHeapPriorityQueue((left, right) -> {
            int byKeys = SortKey.compare(order.keys(), blocks[left], rows[left], blocks[right], rows[right]);
            return byKeys != 0 ? byKeys : Integer.compare(left, right);
        });
        for (int run = 0; run < runs.size(); run++) {
            if (runs.get(run).hasNext()) {
                blocks[run] = runs.get(run).next();
                open.enqueue(run);
            }
        }
        BatchBuilder merged = new BatchBuilder(order.types());
        while (!open.isEmpty()) {
            int run = open.firstInt();
            merged.append(blocks[run], rows[run]++, 1);
            if (rows[run] < blocks[run].size()) {
                open.changed();
            } else if (runs.get(run).hasNext()) {
                blocks[run] = runs.get(run).next();
                rows[run] = 0;
                open.changed();
            } else {
                open.dequeueInt();
            }
            if (merged.size() == Batch.ROWS || open.isEmpty()) {
                consumer.accept(merged.view());
                merged.clear();
            }
        }
    }
}
