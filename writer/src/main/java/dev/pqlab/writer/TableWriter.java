package dev.pqlab.writer;

import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Workers;
import dev.pqlab.writer.format.AvroOutput;
import dev.pqlab.writer.format.CsvOutput;
import dev.pqlab.writer.format.ParquetOutput;
import dev.pqlab.writer.order.SortedRows;
import java.nio.file.Path;

/**
 * Writes a table to a file. The same rows and layout give the same bytes, whatever the threads and memory.
 *
 * @param sortMemoryBytes what sorting may hold before it spills to a hidden file beside the target
 */
public record TableWriter(Workers workers, long sortMemoryBytes) {
    /** All cores, and a third of the heap for sorting: growing arrays briefly take more than they hold. */
    public static TableWriter standard() {
        return new TableWriter(Workers.allCores(), Runtime.getRuntime().maxMemory() / 3);
    }

    /** Replaces the target only when the whole file is written. */
    public void write(BatchSource table, Layout layout, Path target) {
        BatchSource rows = layout.order()
                .keys(table.schema())
                .<BatchSource>map(keys -> new SortedRows(table, keys, sortMemoryBytes, target, workers))
                .orElse(table);
        AtomicFile.write(target, out -> {
            switch (layout.format()) {
                case PARQUET -> ParquetOutput.write(rows, layout, out, workers);
                case AVRO -> AvroOutput.write(rows, layout.codec(), out);
                case CSV -> CsvOutput.write(rows, out);
            }
        });
    }
}
