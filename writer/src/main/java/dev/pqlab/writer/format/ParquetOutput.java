package dev.pqlab.writer.format;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Workers;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/** A Parquet file with exact row-group and page rows, a page index and page checksums. Columns encode in parallel. */
public final class ParquetOutput {
    /** Rows wait until they fill this much, so that each hand-over to the threads is worth its cost. */
    private static final long HANDOVER_BYTES = 4 << 20;

    private final Layout layout;
    private final Workers workers;
    private final ParquetFileWriter file;
    private final List<ChunkEncoder> encoders = new ArrayList<>();
    private final BatchBuilder waiting;
    private int groupRows;

    private ParquetOutput(Schema schema, Layout layout, OutputStream out, Workers workers) throws IOException {
        this.layout = layout;
        this.workers = workers;
        // The library looks at a page's size only at these intervals, so nothing but the row count ever ends one.
        ParquetProperties properties = ParquetProperties.builder()
                .withPageRowCountLimit(layout.pageRows())
                .withMinRowCountForPageSizeCheck(layout.pageRows())
                .withMaxRowCountForPageSizeCheck(layout.pageRows())
                .withPageWriteChecksumEnabled(true)
                .build();
        MessageType message = ParquetTypes.of(schema);
        for (int index = 0; index < schema.size(); index++) {
            encoders.add(new ChunkEncoder(
                    index, schema.column(index), message.getType(index).asPrimitiveType(), properties, layout.codec()));
        }
        waiting = new BatchBuilder(schema.types());
        file = new ParquetFileWriter(
                new StreamFile(out), message, ParquetFileWriter.Mode.CREATE, 0, 0, null, properties);
    }

    public static void write(BatchSource rows, Layout layout, OutputStream out, Workers workers) throws IOException {
        ParquetOutput output = new ParquetOutput(rows.schema(), layout, out, workers);
        try {
            output.file.start();
            rows.forEach(output::append);
            output.endRowGroup();
            output.file.end(Map.of());
        } finally {
            output.encoders.forEach(ChunkEncoder::release);
        }
    }

    private void append(Batch batch) {
        for (int from = 0; from < batch.size(); ) {
            int count = Math.min(batch.size() - from, layout.rowGroupRows() - groupRows);
            waiting.append(batch, from, count);
            from += count;
            groupRows += count;
            if (groupRows == layout.rowGroupRows()) {
                endRowGroup();
            } else if (waiting.usedBytes() >= HANDOVER_BYTES) {
                encodeWaiting();
            }
        }
    }

    private void encodeWaiting() {
        Batch rows = waiting.view();
        workers.forEach(encoders, encoder -> encoder.append(rows));
        waiting.clear();
    }

    private void endRowGroup() {
        if (groupRows == 0) {
            return;
        }
        encodeWaiting();
        workers.forEach(encoders, ChunkEncoder::endPages);
        try {
            file.startBlock(groupRows);
            for (ChunkEncoder encoder : encoders) {
                encoder.moveTo(file);
            }
            file.endBlock();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        groupRows = 0;
    }

    /** An open stream, in the shape that the library writes to. */
    private static final class StreamFile extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        StreamFile(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
