package dev.pqlab.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.PartFiles;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.store.Staging;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.writer.order.OrderKeys;
import dev.pqlab.writer.order.RowOrder;
import dev.pqlab.writer.order.SortedRows;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/**
 * Writes a table to a file, or to a folder of files. The same rows and layout give the same bytes, whatever the threads
 * and memory.
 *
 * @param sortMemoryBytes what sorting may hold before it spills to a hidden folder beside the target
 */
public record TableWriter(Workers workers, long sortMemoryBytes) {
    /** All cores, and a third of the heap for sorting: joining and encoding columns take more beside it. */
    public static TableWriter standard() {
        return new TableWriter(Workers.allCores(), Runtime.getRuntime().maxMemory() / 3);
    }

    /** Throws if the layout asks for something that a table of this schema cannot be given. */
    public static void check(Schema schema, Layout layout) {
        layout.order().keys(schema);
        Uncheck.run(() -> open(
                schema,
                FileMetadata.ofWhole(schema, Map.of()),
                layout,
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
        check(table.schema(), layout);
        requireReplaceable(layout, target);
        Optional<OrderKeys> keys = layout.order().keys(table.schema());
        new Destination(target).replace(staging -> {
            try (Parts parts = new Parts(
                    table, layout, keys.map(OrderKeys::leadingColumns).orElse(List.of()), staging.content())) {
                SortedRows sorted = keys.map(order ->
                                new SortedRows(table, order, sortMemoryBytes, staging.scratch(), workers, progress))
                        .orElse(null);
                if (sorted == null) {
                    table.forEach(parts::add);
                } else if (!(layout.order() instanceof RowOrder.Sorted by && sorted.merge(by.orderBy(), parts::add))) {
                    sorted.forEach(parts::add);
                }
                parts.finish();
            }
            check.accept(staging.content());
        });
    }

    /**
     * Throws unless the target's name suits the format, and it is free, or a file or folder of parts as the layout
     * makes.
     */
    public static void requireReplaceable(Layout layout, Path target) {
        String name = String.valueOf(target.getFileName());
        if (layout.fileRows() == null
                && name.contains(".")
                && FileFormat.ofName(name).orElse(layout.format()) != layout.format()) {
            throw new BadRequestException(
                    target + " is not a name for " + layout.format().label() + ", which the layout says to write");
        }
        new Destination(target).requireShape(layout.fileRows() != null);
    }

    private static FormatOutput open(
            Schema schema,
            FileMetadata metadata,
            Layout layout,
            List<SortKey> sortedBy,
            OutputStream out,
            Workers workers)
            throws IOException {
        Codec codec = requireNonNull(layout.fileSettings().codec());
        int level = codec.level(layout.fileSettings().level());
        return switch (layout.format()) {
            case PARQUET -> new ParquetOutput(schema, metadata, layout, sortedBy, out, workers);
            case AVRO -> new AvroOutput(schema, metadata.ofTable(), codec, level, out);
            case CSV -> CsvOutput.ofTable(schema, new BufferedWriter(new OutputStreamWriter(out, UTF_8)), workers);
        };
    }

    /** The one file, or the numbered files of a folder. There is always at least one. */
    private final class Parts implements Closeable {
        private final BatchSource table;
        private final Layout layout;
        private final List<SortKey> sortedBy;
        private final Path content;
        private final long fileRows;
        private OutputStream stream = OutputStream.nullOutputStream();
        private FileMetadata metadata;
        private FormatOutput output;
        private int files;
        private long rowsInFile;

        Parts(BatchSource table, Layout layout, List<SortKey> sortedBy, Path content) throws IOException {
            this.table = table;
            this.layout = layout;
            this.sortedBy = sortedBy;
            this.content = layout.fileRows() == null ? content : Files.createDirectory(content);
            fileRows = requireNonNullElse(layout.fileRows(), Long.MAX_VALUE);
            metadata = newMetadata();
            output = next();
        }

        private FileMetadata newMetadata() {
            Map<String, String> keys = new TreeMap<>(table.metadata());
            if (layout.fileRows() != null && layout.order() instanceof RowOrder.Sorted by) {
                keys.put(BatchSource.SORTED_BY_KEY, by.orderBy());
            }
            return new FileMetadata(
                    table.schema(), keys, layout.order().equals(RowOrder.AS_IS), layout.fileRows() != null);
        }

        private FormatOutput next() throws IOException {
            stream = Staging.create(
                    layout.fileRows() == null
                            ? content
                            : content.resolve(PartFiles.stagedName(files++, layout.format())));
            rowsInFile = 0;
            FormatOutput file = open(table.schema(), metadata, layout, sortedBy, stream, workers);
            return layout.order() instanceof RowOrder.ByTree order
                    ? new TreeBlockCutter(file, order.tree(), table.schema().size())
                    : file;
        }

        void add(Batch sorted) {
            Batch batch = layout.order() instanceof RowOrder.ByTree
                    ? sorted
                    : sorted.firstColumns(table.schema().size());
            try {
                for (int from = 0; from < batch.size(); ) {
                    if (rowsInFile == fileRows) {
                        finish();
                        metadata = newMetadata();
                        output = next();
                    }
                    int count = (int) Math.min(batch.size() - from, fileRows - rowsInFile);
                    output.accept(batch.slice(from, count));
                    from += count;
                    rowsInFile += count;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void finish() throws IOException {
            output.finish();
            close();
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }
}
