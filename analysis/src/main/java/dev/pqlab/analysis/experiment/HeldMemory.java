package dev.pqlab.analysis.experiment;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.io.LocalInputFile;

/** The heap that the first rows of a Parquet file take as generic records, and as typed arrays, by how much it grows. */
public record HeldMemory(int rows, long recordBytes, long arrayBytes) {
    private static final int MOST_ROWS = 200_000;

    /** No other thread may be allocating. */
    public static HeldMemory of(TableOpener tables, Path file) {
        // The first read also loads what the library keeps for good.
        int rows = read(file).size();
        WholeTable table = tables.rows(Snapshot.of(file));
        return new HeldMemory(rows, heapOf(() -> read(file)), heapOf(() -> {
            BatchBuilder builder = new BatchBuilder(table.schema().types());
            table.forEach(batch -> builder.append(batch, 0, Math.min(batch.size(), rows - builder.size())));
            return builder.view().copy();
        }));
    }

    private static long heapOf(Supplier<Object> maker) {
        long before = heapInUse();
        Object held = maker.get();
        try {
            return heapInUse() - before;
        } finally {
            Reference.reachabilityFence(held);
        }
    }

    private static List<GenericRecord> read(Path file) {
        List<GenericRecord> records = new ArrayList<>();
        try (ParquetReader<GenericRecord> reader = AvroParquetReader.<GenericRecord>builder(
                        new LocalInputFile(file), new PlainParquetConfiguration())
                .withDataModel(new GenericData())
                .build()) {
            for (GenericRecord record = reader.read();
                    record != null && records.size() < MOST_ROWS;
                    record = reader.read()) {
                records.add(record);
            }
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
        return records;
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
