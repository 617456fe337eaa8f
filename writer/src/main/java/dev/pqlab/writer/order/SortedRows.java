package dev.pqlab.writer.order;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Workers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A table in sorted order. Rows beyond the memory budget are sorted in runs, spilled, and merged. */
public final class SortedRows implements BatchSource {
    /** Keeps every column of a run well within the largest array. */
    private static final long LARGEST_RUN_BYTES = 1L << 30;
    /** A merge holds one block of each run, so it stays within the budget up to this many runs. */
    private static final int BLOCKS_PER_RUN = 256;

    private final BatchSource source;
    private final OrderKeys order;
    private final long runBytes;
    private final Path spillBeside;
    private final Workers workers;

    public SortedRows(BatchSource source, OrderKeys order, long memoryBytes, Path spillBeside, Workers workers) {
        this.source = source;
        this.order = order;
        this.runBytes = Math.min(memoryBytes, LARGEST_RUN_BYTES);
        this.spillBeside = spillBeside;
        this.workers = workers;
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        Consumer<Batch> withoutKeys = batch -> consumer.accept(batch.firstColumns(schema().size()));
        UnaryOperator<Batch> extender = order.extender().get();
        BatchBuilder run = new BatchBuilder(order.types());
        try (SpillFile spill = new SpillFile(spillBeside, order.types())) {
            source.forEach(batch -> {
                run.append(extender.apply(batch));
                if (run.usedBytes() + (long) run.size() * RowSorter.BYTES_PER_ROW >= runBytes) {
                    spill(run, spill);
                }
            });
            if (spill.runs().isEmpty()) {
                drain(run, Batch.ROWS, withoutKeys);
            } else {
                spill(run, spill);
                RunMerger.merge(spill.runs(), order, withoutKeys);
            }
        }
    }

    private void spill(BatchBuilder run, SpillFile spill) {
        drain(run, Math.max(1, Math.min(Batch.ROWS, run.size() / BLOCKS_PER_RUN)), spill::append);
        spill.endRun();
    }

    private void drain(BatchBuilder run, int batchRows, Consumer<Batch> consumer) {
        Batch rows = run.view();
        int[] sorted = RowSorter.order(rows, order.keys());
        Iterator<Integer> starts = IntStream.iterate(0, start -> start < sorted.length, start -> start + batchRows)
                .iterator();
        workers.map(starts, 4 * workers.threads(), start -> {
                    int[] chosen = Arrays.copyOfRange(sorted, start, Math.min(sorted.length, start + batchRows));
                    return rows.select(chosen, chosen.length);
                })
                .forEachRemaining(consumer);
        run.clear();
    }
}
