package dev.pqlab.writer.order;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchPile;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.work.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Rows that are put aside in numbered groups, in one scratch file. A group can then be read any number of times, with its
 * rows in the order in which they came.
 */
public final class GroupedRows implements AutoCloseable {
    private final int width;
    private final long memoryBytes;
    private final Workers workers;
    private final BatchPile waiting;
    private final SpillFile spill;
    private final Map<Long, List<SpillFile.Block>> blocks = new HashMap<>();

    /** Some rows of one group. */
    private record Stretch(long group, BatchBytes rows) {}

    public GroupedRows(List<ColumnType> types, long memoryBytes, Path scratch, Workers workers) {
        width = types.size();
        this.memoryBytes = memoryBytes;
        this.workers = workers;
        waiting = new BatchPile(
                Stream.concat(types.stream(), Stream.of(ColumnType.BIGINT)).toList());
        spill = new SpillFile(scratch, types);
    }

    /** Takes some rows, and the group of each. */
    public void add(Batch rows, int[] groups) {
        LongVector numbers = new LongVector(groups.length);
        Arrays.stream(groups).forEach(numbers::append);
        waiting.add(rows.copy().withColumn(numbers));
        if (SortedPile.isFull(waiting, memoryBytes)) {
            spill();
        }
    }

    private void spill() {
        new SortedPile(waiting, List.of(SortKey.ascending(width)), workers)
                .drain(
                        Batch.ROWS,
                        this::stretchesOf,
                        stretches -> stretches.forEach(
                                stretch -> blocks.computeIfAbsent(stretch.group, first -> new ArrayList<>())
                                        .add(spill.write(stretch.rows))));
    }

    private List<Stretch> stretchesOf(Batch sorted) {
        long[] groups = ((LongVector) sorted.column(width).flat()).values();
        Batch rows = sorted.firstColumns(width);
        List<Stretch> stretches = new ArrayList<>();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            while (to < rows.size() && groups[to] == groups[from]) {
                to++;
            }
            stretches.add(new Stretch(groups[from], BatchBytes.encode(rows.slice(from, to - from))));
        }
        return stretches;
    }

    /** Frees the memory that rows hold. Call it after the last of them, before any group is read. */
    public void finish() {
        if (waiting.size() > 0) {
            spill();
        }
    }

    /** What a group takes in the scratch file. */
    public long bytesOf(long group) {
        return blocks.getOrDefault(group, List.of()).stream()
                .mapToLong(SpillFile.Block::length)
                .sum();
    }

    /** Threads may read groups at the same time. */
    public void forEach(long group, Consumer<Batch> consumer) {
        blocks.getOrDefault(group, List.of()).forEach(block -> consumer.accept(spill.read(block)));
    }

    @Override
    public void close() {
        spill.close();
    }
}
