package dev.pqlab.writer;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.store.Staging;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.writer.order.GroupedRows;
import dev.pqlab.writer.order.OrderKeys;
import dev.pqlab.writer.order.RowOrder;
import dev.pqlab.writer.order.SortedRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Orders a table, or each of its partitions, and writes the files into a hidden folder. */
final class WriteJob {
    private static final long MOST_BYTES_SIDE_BY_SIDE = 1 << 20;

    private final TableWriter writer;
    private final Schema schema;
    private final Map<String, String> metadata;
    private final RowOrder order;
    private final @Nullable OrderKeys keys;
    private final StoredForm form;
    private final List<SortKey> sortedBy;
    private final Staging staging;
    private final Progress progress;
    private final AtomicInteger partitionsWritten = new AtomicInteger();

    /** Takes only the columns and the metadata of the table, which all its partitions share. */
    WriteJob(TableWriter writer, BatchSource table, Layout layout, Staging staging, Progress progress) {
        this.writer = writer;
        this.staging = staging;
        this.progress = progress;
        schema = table.schema();
        metadata = table.metadata();
        order = layout.order();
        keys = order.keys(schema).orElse(null);
        form = StoredForm.of(schema, metadata, layout);
        sortedBy = keys == null ? List.of() : form.sortKeys(keys.leadingColumns());
    }

    void write(PartitionedTable table) throws IOException {
        for (PartitionedTable.Piece piece : table.pieces()) {
            Partition known = piece.partition();
            if (known == null) {
                distribute(piece.rows(), table.keys(), table.folders());
            } else {
                write(piece.rows(), known, table.folders());
            }
        }
        if (partitionsWritten.get() == 0) {
            write(
                    BatchSource.of(schema, metadata, consumer -> {}),
                    table.folders().ofNoRows(),
                    table.folders());
        }
    }

    /** Puts the rows aside by partition, so that each thread has only one file open. */
    private void distribute(BatchSource rows, KeyColumns columns, PartitionFolders folders) throws IOException {
        PartitionNumbers numbers = new PartitionNumbers(columns.keys());
        List<Partition> found = numbers.partitions();
        try (GroupedRows groups =
                new GroupedRows(schema.types(), writer.sortMemoryBytes(), staging.scratch(), writer.workers())) {
            rows.forEach(batch -> {
                int before = found.size();
                groups.add(batch, numbers.of(columns.keysOf(batch)));
                // A value that no folder can have is refused at once, and not after the last row.
                found.subList(before, found.size()).forEach(folders::pathOf);
                PartitionNumbers.requireFewEnough(partitionsWritten.get() + found.size());
            });
            groups.finish();
            folders.settle(found);
            Consumer<Integer> writeGroup = group -> Uncheck.run(() -> write(
                    BatchSource.of(schema, metadata, consumer -> groups.forEach(group, consumer)),
                    found.get(group),
                    folders));
            // A large partition keeps all cores busy by itself, and may need all the memory.
            Map<Boolean, List<Integer>> bySize = IntStream.range(0, found.size())
                    .boxed()
                    .collect(Collectors.partitioningBy(group -> groups.bytesOf(group) <= MOST_BYTES_SIDE_BY_SIDE));
            requireNonNull(bySize.get(false)).forEach(writeGroup);
            writer.workers().forEach(requireNonNull(bySize.get(true)), writeGroup);
        }
    }

    private void write(BatchSource rows, Partition partition, PartitionFolders folders) throws IOException {
        write(rows, staging.content().resolve(folders.pathOf(partition)));
        partitionsWritten.incrementAndGet();
    }

    /** Orders some rows, and writes them to a file or as the parts of a folder. */
    void write(BatchSource rows, Path place) throws IOException {
        int width = form.schema().size();
        try (PartWriter parts = new PartWriter(form, sortedBy, place, writer.workers())) {
            Consumer<Batch> stored = order instanceof RowOrder.ByTree byTree
                    ? new TreeBlockCutter(parts, byTree.tree(), width)
                    : batch -> parts.accept(batch.firstColumns(width));
            forEachInOrder(rows, batch -> stored.accept(form.rows(batch)));
            parts.finish();
        }
    }

    private void forEachInOrder(BatchSource rows, Consumer<Batch> consumer) {
        if (keys == null) {
            rows.forEach(consumer);
            return;
        }
        SortedRows sorted =
                new SortedRows(rows, keys, writer.sortMemoryBytes(), staging.scratch(), writer.workers(), progress);
        if (!(order instanceof RowOrder.Sorted by && sorted.merge(by.orderBy(), consumer))) {
            sorted.forEach(consumer);
        }
    }
}
