package dev.pqlab.writer;

import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/**
 * Writes a table to a file, or to a folder of files. The same rows and layout give the same bytes, whatever the threads
 * and memory.
 *
 * @param sortMemoryBytes what sorting may hold before it spills to a hidden folder beside the target
 */
public record TableWriter(Workers workers, long sortMemoryBytes) {
    /** Reading a row group and encoding one take about this much, whatever the heap. */
    private static final long BYTES_BESIDE_SORTING = 192 << 20;

    private static final long LEAST_SORT_BYTES = 16 << 20;

    /** All cores, and up to a third of the heap for sorting: joining and encoding columns take more beside it. */
    public static TableWriter standard() {
        long heap = Runtime.getRuntime().maxMemory();
        return new TableWriter(
                Workers.allCores(), Math.min(heap / 3, Math.max(LEAST_SORT_BYTES, (heap - BYTES_BESIDE_SORTING) / 2)));
    }

    /** Throws if the layout asks for something that a table of this schema cannot be given. */
    public static void check(Schema schema, Layout layout) {
        KeyColumns keys = new KeyColumns(schema, layout);
        keys.keys().forEach(FolderText::requireUsableName);
        keys.keys().forEach(FolderText::requireUsableType);
        checkFiles(keys.schema(), layout);
    }

    /** The same for the order and the files of a table that has its partition keys. */
    public static void checkFiles(Schema keyed, Layout layout) {
        layout.order().keys(keyed);
        StoredForm form = StoredForm.of(keyed, Map.of(), layout);
        Uncheck.run(() -> PartWriter.open(
                form.schema(),
                FileMetadata.ofWhole(form.schema(), Map.of()),
                form.layout(),
                List.of(),
                OutputStream.nullOutputStream(),
                Workers.allCores()));
    }

    /** Whether Parquet can store a column with some settings. */
    public static boolean allows(Column column, ColumnSettings settings) {
        try {
            check(new Schema(List.of(column)), Layout.of(FileFormat.PARQUET).withColumn(column.name(), settings));
            return true;
        } catch (BadRequestException refused) {
            return false;
        }
    }

    /** Replaces the target once all of it is written. */
    public void write(BatchSource table, Layout layout, Path target) {
        if (!layout.companions().isEmpty()) {
            throw new BadRequestException(
                    "an index, a cube or copies are built from the written file; use Workbench.rewrite");
        }
        write(table, layout, target, Progress.NONE, written -> {});
    }

    /**
     * Replaces the target only when all of it is written, and the check has been given the new content's hidden path.
     */
    public void write(BatchSource table, Layout layout, Path target, Progress progress, Consumer<Path> check) {
        if (layout.splitting().isPartitioned()) {
            write(PartitionedTable.of(table, layout), layout, target, progress, check);
            return;
        }
        checkFiles(table.schema(), layout);
        requireReplaceable(layout, target);
        new Destination(target).replace(staging -> {
            new WriteJob(this, table, layout, staging, progress).write(table, staging.content());
            check.accept(staging.content());
        });
    }

    /** The same for a layout with partitions. Each is ordered and written as a table of its own would be. */
    public void write(PartitionedTable table, Layout layout, Path target, Progress progress, Consumer<Path> check) {
        checkFiles(table.schema(), layout);
        requireReplaceable(layout, target);
        table.folders()
                .settle(table.pieces().stream()
                        .map(PartitionedTable.Piece::partition)
                        .filter(Objects::nonNull)
                        .toList());
        new Destination(target).replace(staging -> {
            new WriteJob(this, table.pieces().get(0).rows(), layout, staging, progress).write(table);
            check.accept(staging.content());
        });
    }

    /**
     * Throws unless the target's name suits the format, and it is free, or a file or folder of parts as the layout
     * makes.
     */
    public static void requireReplaceable(Layout layout, Path target) {
        String name = String.valueOf(target.getFileName());
        if (!layout.splitting().makesFolder()
                && name.contains(".")
                && FileFormat.ofName(name).orElse(layout.format()) != layout.format()) {
            throw new BadRequestException(
                    target + " is not a name for " + layout.format().label() + ", which the layout says to write");
        }
        new Destination(target).requireShape(layout.splitting().makesFolder());
    }
}
