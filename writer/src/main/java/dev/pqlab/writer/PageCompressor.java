package dev.pqlab.writer;

import com.github.luben.zstd.ZstdCompressCtx;
import io.airlift.compress.lz4.Lz4Compressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.xerial.snappy.Snappy;

/** Compresses pages from array to array, with the codec libraries that parquet-java itself uses. */
record PageCompressor(Codec codec, int level) {
    /** Making one costs more than compressing a small page does. */
    private static final ThreadLocal<ZstdCompressCtx> ZSTD = ThreadLocal.withInitial(ZstdCompressCtx::new);

    /** Each thread's room for a page of the usual size. */
    private static final ThreadLocal<byte[]> PACKED = ThreadLocal.withInitial(() -> new byte[3 << 19]);

    /** The result is the caller's to keep. */
    BytesInput compress(PageBuffer page) throws IOException {
        byte[] plain = page.array();
        int size = page.size();
        if (codec == Codec.UNCOMPRESSED || codec == Codec.GZIP) {
            return BytesInput.from(codec == Codec.GZIP ? gzip(plain, size) : Arrays.copyOf(plain, size));
        }
        // Of the three codecs, snappy can expand its input the most.
        int most = Math.toIntExact(size + size / 6L + 128);
        byte[] packed = most <= PACKED.get().length ? PACKED.get() : new byte[most];
        int length = switch (codec) {
            case SNAPPY -> Snappy.compress(plain, 0, size, packed, 0);
            case ZSTD -> ZSTD.get().setLevel(level).compressByteArray(packed, 0, most, plain, 0, size);
            default -> new Lz4Compressor().compress(plain, 0, size, packed, 0, most);
        };
        return BytesInput.from(Arrays.copyOf(packed, length));
    }

    private byte[] gzip(byte[] plain, int size) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed, 1 << 14) {
            {
                def.setLevel(level);
            }
        }) {
            out.write(plain, 0, size);
        }
        return packed.toByteArray();
    }
}
