package dev.pqlab.reader.decode;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/**
 * Decompresses pages from array to array, with the codec libraries that parquet-java itself uses. Each result is valid
 * until the next.
 */
public final class Decompressor {
    private static final ThreadLocal<ZstdDecompressCtx> ZSTD = ThreadLocal.withInitial(ZstdDecompressCtx::new);
    private static final int FRAME_HEADER_BYTES = 2 * Integer.BYTES;

    private static final int SNAPPY_LITERAL_TAG = 61 << 2;

    private static final long MOST_SPARE_BYTES = 1 << 20;

    private byte[] buffer = {};

    public static boolean supports(CompressionCodec codec) {
        return mostExpansion(codec) > 0;
    }

    /** A bound on the ratio that each format can reach, to refuse a false size before allocating it. */
    private static int mostExpansion(CompressionCodec codec) {
        return switch (codec) {
            case UNCOMPRESSED -> 1;
            case SNAPPY -> 32;
            case LZ4, LZ4_RAW -> 256;
            case GZIP -> 1100;
            case ZSTD -> 1 << 15;
            default -> 0;
        };
    }

    public ByteView decompress(CompressionCodec codec, ByteView stored, int size) {
        if (codec == CompressionCodec.UNCOMPRESSED || (size == 0 && stored.length() == 0)) {
            return stored;
        }
        if (size < 0 || size > Math.min(Integer.MAX_VALUE - 64, (long) stored.length() * mostExpansion(codec))) {
            throw new MalformedException("%d bytes of %s cannot expand to the %d that the header claims"
                    .formatted(stored.length(), codec, size));
        }
        if (codec == CompressionCodec.SNAPPY && isOneSnappyLiteral(stored, size)) {
            return stored.from(stored.length() - size);
        }
        if (buffer.length < size + ByteView.PADDING) {
            buffer = new byte
                    [(int) Math.min(
                            Integer.MAX_VALUE - 32,
                            size + Math.min(size >> 3, MOST_SPARE_BYTES) + (long) ByteView.PADDING)];
        }
        try {
            int produced = expand(codec, stored, size);
            if (produced != size) {
                throw new MalformedException(
                        "the %s data does not expand to the %d bytes that the header claims".formatted(codec, size));
            }
        } catch (IOException | ZstdException | MalformedInputException e) {
            throw new MalformedException("the " + codec + " data is damaged (" + e.getMessage() + ")", e);
        }
        return new ByteView(buffer, 0, size);
    }

    /**
     * Snappy stores what it cannot shrink, such as packed ids, as one literal. Before it come the size, a tag, and the
     * size less one in two bytes.
     */
    private static boolean isOneSnappyLiteral(ByteView stored, int size) {
        if (stored.length() <= size) {
            return false;
        }
        ByteCursor header = new ByteCursor(stored);
        return header.unsigned() == size
                && header.remaining() == 3 + size
                && header.nextByte() == SNAPPY_LITERAL_TAG
                && (header.nextByte() | header.nextByte() << Byte.SIZE) == size - 1;
    }

    private int expand(CompressionCodec codec, ByteView in, int size) throws IOException {
        return switch (codec) {
            // Snappy writes as much as its own header says, whatever the buffer's size.
            case SNAPPY ->
                in.length() > 0 && Snappy.uncompressedLength(in.array(), in.start(), in.length()) == size
                        ? Snappy.uncompress(in.array(), in.start(), in.length(), buffer, 0)
                        : -1;
            case ZSTD -> ZSTD.get().decompressByteArray(buffer, 0, size, in.array(), in.start(), in.length());
            case GZIP -> {
                try (InputStream expanded = new GZIPInputStream(in.stream(), 1 << 16)) {
                    yield expanded.readNBytes(buffer, 0, size + 1);
                }
            }
            default ->
                codec == CompressionCodec.LZ4 && isHadoopFramed(in, size) ? expandFrames(in, size) : lz4(in, 0, size);
        };
    }

    /** Pages labelled LZ4 are bare blocks from some writers, and from Hadoop frames that each start with two sizes. */
    private static boolean isHadoopFramed(ByteView in, int size) {
        long expanded = 0;
        long at = 0;
        while (at + FRAME_HEADER_BYTES <= in.length()) {
            ByteBuffer header = in.from(at).buffer();
            expanded += Integer.toUnsignedLong(header.getInt());
            at += FRAME_HEADER_BYTES + Integer.toUnsignedLong(header.getInt());
        }
        return at == in.length() && expanded == size;
    }

    private int expandFrames(ByteView in, int size) {
        int produced = 0;
        for (int at = 0; at < in.length(); ) {
            ByteView block = in.slice(
                    at + FRAME_HEADER_BYTES,
                    in.from(at + Integer.BYTES).buffer().getInt());
            produced += lz4(block, produced, size);
            at += FRAME_HEADER_BYTES + block.length();
        }
        return produced;
    }

    private int lz4(ByteView block, int at, int size) {
        int produced =
                new Lz4Decompressor().decompress(block.array(), block.start(), block.length(), buffer, at, size - at);
        if (produced < 0) {
            throw new MalformedException("the LZ4 data is longer than the header claims");
        }
        return produced;
    }
}
