package dev.pqlab.writer;

import dev.pqlab.core.error.BadRequestException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A page's bytes as they are put together. Numbers are little-endian. */
final class PageBuffer {
    /** A shorter run costs more as a run of its own than packed among its neighbours. */
    private static final int SHORTEST_RUN = 16;
    /** Groups of eight in one packed run, as many as the library's own writer puts there. */
    private static final int MOST_GROUPS = 63;

    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** The buffer, with room for this many more bytes. */
    ByteBuffer reserve(long count) {
        if (bytes.remaining() < count) {
            long needed = bytes.position() + count;
            if (needed > Integer.MAX_VALUE - Long.SIZE) {
                throw new BadRequestException("a page would be over Parquet's limit of 2 GiB; give it fewer rows");
            }
            bytes = ByteBuffer.allocate((int) Math.min(Integer.MAX_VALUE - Long.SIZE, needed + needed / 2))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }

    int size() {
        return bytes.position();
    }

    byte[] array() {
        return bytes.array();
    }

    void clear() {
        bytes.clear();
    }

    /** Levels of a version 1 page: their length, and then their runs. */
    void putLevels(int[] levels, int from, int to, int highest) {
        if (highest > 0) {
            int start = size();
            reserve(Integer.BYTES).putInt(0);
            putRuns(levels, from, to, bitsFor(highest));
            bytes.putInt(start, size() - start - Integer.BYTES);
        }
    }

    /** Levels of a version 1 page that are all the highest. */
    void putSameLevel(int highest, int count) {
        int start = size();
        reserve(Integer.BYTES).putInt(0);
        putHeader((long) count << 1);
        reserve(1).put((byte) highest).putInt(start, size() - start - Integer.BYTES);
    }

    static int bitsFor(int highest) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
    }

    /** The hybrid of repeated and bit-packed runs. */
    void putRuns(int[] values, int from, int to, int width) {
        int packedFrom = from;
        for (int at = from; at < to; ) {
            int end = at + 1;
            // Looking ahead first spares the inner loop on data without runs.
            boolean mayRepeat = values[at] == values[Math.min(at + SHORTEST_RUN, to) - 1];
            while (mayRepeat && end < to && values[end] == values[at]) {
                end++;
            }
            if (end - at >= SHORTEST_RUN || (end == to && at == packedFrom)) {
                putPacked(values, packedFrom, at, width);
                putHeader((long) (end - at) << 1);
                for (int shift = 0; shift < width; shift += Byte.SIZE) {
                    reserve(1).put((byte) (values[at] >>> shift));
                }
                packedFrom = end;
                at = end;
            } else {
                at += Byte.SIZE;
            }
        }
        putPacked(values, packedFrom, to, width);
    }

    private void putPacked(int[] values, int from, int to, int width) {
        for (int start = from; start < to; start += MOST_GROUPS * Byte.SIZE) {
            int count = Math.min(to - start, MOST_GROUPS * Byte.SIZE);
            int groups = (count + 7) / Byte.SIZE;
            putHeader(groups << 1 | 1);
            putBits(values, start, count, width, groups * width);
        }
    }

    /** Packs values from the low bit up, and pads with zeros to a number of bytes. */
    void putBits(int[] values, int from, int count, int width, int length) {
        ByteBuffer out = reserve(length + (long) Long.BYTES);
        int end = out.position() + length;
        long pending = 0;
        int bits = 0;
        for (int i = from; i < from + count; i++) {
            pending |= (long) values[i] << bits;
            bits += width;
            if (bits >= Integer.SIZE) {
                out.putInt((int) pending);
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        for (; out.position() < end; pending >>>= Byte.SIZE) {
            out.put((byte) pending);
        }
    }

    private void putHeader(long header) {
        long rest = header;
        for (; rest > 0x7F; rest >>>= 7) {
            reserve(1).put((byte) (rest | 0x80));
        }
        reserve(1).put((byte) rest);
    }
}
