package dev.pqlab.writer.format;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.writer.Codec;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Encodes one column, a row group at a time. It shares nothing with other columns, so each can have a thread. */
final class ChunkEncoder {
    private static final int FIRST_CODEC_BUFFER_BYTES = 1 << 14;

    private final int index;
    private final Column column;
    private final PrimitiveType type;
    private final MessageType alone;
    private final ParquetProperties properties;
    private final CodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), FIRST_CODEC_BUFFER_BYTES);
    private final CompressionCodecName codec;
    private @Nullable Chunk chunk;

    private record Chunk(ColumnChunkPageWriteStore pages, ColumnWriteStore values) {}

    ChunkEncoder(int index, Column column, PrimitiveType type, ParquetProperties properties, Codec codec) {
        this.index = index;
        this.column = column;
        this.type = type;
        this.alone = new MessageType("column", type);
        this.properties = properties;
        this.codec = CompressionCodecName.valueOf(codec.name());
    }

    /** Appends this encoder's column of a batch. */
    void append(Batch batch) {
        if (chunk == null) {
            ColumnChunkPageWriteStore pages = ColumnChunkPageWriteStore.builder()
                    .withCompressorProvider(unused -> codecs.getCompressor(codec))
                    .withSchema(alone)
                    .withAllocator(properties.getAllocator())
                    .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
                    .withPageWriteChecksumEnabled(properties.getPageWriteChecksumEnabled())
                    .build();
            chunk = new Chunk(pages, properties.newColumnWriteStore(alone, pages, pages));
        }
        ColumnWriteStore store = chunk.values();
        ColumnWriter writer = store.getColumnWriter(alone.getColumns().get(0));
        FlatVector values = batch.column(index).flat();
        int defined = column.nullable() ? 1 : 0;
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                Storable.requireNullable(column);
                writer.writeNull(0, 0);
            } else {
                write(values, row, writer, defined);
            }
            store.endRecord();
        }
    }

    private void write(FlatVector values, int row, ColumnWriter writer, int defined) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> writer.write(((LongVector) values).values()[row] != 0, 0, defined);
            case INT32 -> writer.write((int) ((LongVector) values).values()[row], 0, defined);
            case INT64 -> writer.write(Storable.asLong(column, (LongVector) values, row), 0, defined);
            case FLOAT -> writer.write((float) ((DoubleVector) values).values()[row], 0, defined);
            case DOUBLE -> writer.write(((DoubleVector) values).values()[row], 0, defined);
            case BINARY -> {
                BytesVector bytes = (BytesVector) values;
                writer.write(Binary.fromReusedByteArray(bytes.data(), bytes.start(row), bytes.length(row)), 0, defined);
            }
            case FIXED_LEN_BYTE_ARRAY, INT96 -> writer.write(signExtended((LongVector) values, row), 0, defined);
        }
    }

    private Binary signExtended(LongVector values, int row) {
        byte[] digits = values.big(row).toByteArray();
        byte[] padded = new byte[type.getTypeLength()];
        if (digits.length > padded.length) {
            throw Storable.tooLarge(column, values, row);
        }
        Arrays.fill(padded, (byte) (digits[0] >> 7));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        return Binary.fromConstantByteArray(padded);
    }

    /** Finishes the last page and the dictionary. */
    void endPages() {
        requireNonNull(chunk).values().flush();
    }

    void moveTo(ParquetFileWriter file) throws IOException {
        Chunk finished = requireNonNull(chunk);
        finished.pages().flushToFileWriter(file);
        finished.values().close();
        finished.pages().close();
        chunk = null;
    }

    void release() {
        codecs.release();
    }
}
