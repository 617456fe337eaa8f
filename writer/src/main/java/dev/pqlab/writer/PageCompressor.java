package dev.pqlab.writer;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Compressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Compresses pages from array to array, with the codec libraries that parquet-java itself uses. */
record PageCompressor(Codec codec, int level) implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        if (codec == Codec.UNCOMPRESSED) {
            return page;
        }
        byte[] plain = new byte[Math.toIntExact(page.size())];
        page.toInputStream().readNBytes(plain, 0, plain.length);
        return switch (codec) {
            case SNAPPY -> {
                byte[] packed = new byte[Snappy.maxCompressedLength(plain.length)];
                yield BytesInput.from(packed, 0, Snappy.compress(plain, 0, plain.length, packed, 0));
            }
            case ZSTD -> BytesInput.from(Zstd.compress(plain, level));
            case GZIP -> gzip(plain);
            default -> {
                Lz4Compressor lz4 = new Lz4Compressor();
                byte[] packed = new byte[lz4.maxCompressedLength(plain.length)];
                yield BytesInput.from(packed, 0, lz4.compress(plain, 0, plain.length, packed, 0, packed.length));
            }
        };
    }

    private BytesInput gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed, 1 << 14) {
            {
                def.setLevel(level);
            }
        }) {
            out.write(plain);
        }
        return BytesInput.from(packed);
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.valueOf(codec.name());
    }

    @Override
    public void release() {}
}
