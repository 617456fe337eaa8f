package dev.pqlab.writer;

import dev.pqlab.core.io.IndexChecksums;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** An open stream in the shape that the library writes to, with a last say over the footer. */
final class ParquetStream extends PositionOutputStream implements OutputFile {
    private static final int TAIL_BYTES = 8;

    private OutputStream out;
    private long position;

    ParquetStream(OutputStream out) {
        this.out = out;
    }

    /** Ends the file. The library's indexes and footer are held back, so that the footer can be amended. */
    void end(ParquetFileWriter file, Map<String, String> metadata, FooterAmendments amendments) throws IOException {
        long offset = position;

        OutputStream target = out;
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        out = held;
        file.end(metadata);
        byte[] ending = held.toByteArray();
        ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(ending, ending.length - TAIL_BYTES, TAIL_BYTES);
        int length = tail.getInt(0);
        int start = ending.length - TAIL_BYTES - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(ending, start, length), length);
        amendments.apply(footer);
        if (footer.getRow_groupsSize() > 0) {
            footer.addToKey_value_metadata(
                    new KeyValue(IndexChecksums.KEY).setValue(IndexChecksums.write(footer, ending, offset)));
        }
        held.reset();
        Util.writeFileMetaData(footer, held);
        target.write(ending, 0, start);
        held.writeTo(target);
        target.write(tail.putInt(0, held.size()).array());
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
