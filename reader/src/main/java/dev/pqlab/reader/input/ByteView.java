package dev.pqlab.reader.input;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Some bytes within an array that goes on for at least {@link #PADDING} more, so that decoders may load whole longs.
 */
public final class ByteView {
    public static final int PADDING = 16;

    private final byte[] array;
    private final int start;
    private final int length;

    public ByteView(byte[] array, int start, int length) {
        this.array = array;
        this.start = start;
        this.length = length;
    }

    public static ByteView allocate(int length) {
        return new ByteView(new byte[length + PADDING], 0, length);
    }

    public byte[] array() {
        return array;
    }

    public int start() {
        return start;
    }

    public int length() {
        return length;
    }

    public int end() {
        return start + length;
    }

    /** A part of these bytes, counted from their start. */
    public ByteView slice(long from, long count) {
        require(from, count);
        return new ByteView(array, start + (int) from, (int) count);
    }

    /** Throws unless a part lies within these bytes. */
    public void require(long from, long count) {
        if (from < 0 || count < 0 || from + count > length) {
            throw new MalformedException(
                    "%d bytes are claimed where %d are left".formatted(count, Math.max(0, length - from)));
        }
    }

    public ByteView from(long from) {
        return slice(from, Math.max(0, length - from));
    }

    /** A copy of these bytes and then some others. */
    public ByteView followedBy(ByteView next) {
        ByteView joined = allocate(Math.addExact(length, next.length));
        joined.buffer().put(buffer()).put(next.buffer());
        return joined;
    }

    public int littleEndianInt(int at) {
        return slice(at, Integer.BYTES).buffer().order(ByteOrder.LITTLE_ENDIAN).getInt();
    }

    public ByteBuffer buffer() {
        return ByteBuffer.wrap(array, start, length);
    }

    public ByteArrayInputStream stream() {
        return new UnlockedStream(this);
    }

    /** Thrift reads byte by byte, and the JDK's stream would take a lock for each. */
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    private static final class UnlockedStream extends ByteArrayInputStream {
        UnlockedStream(ByteView bytes) {
            super(bytes.array, bytes.start, bytes.length);
        }

        @Override
        public int read(byte[] into, int offset, int wanted) {
            if (wanted != 1 || pos >= count) {
                return super.read(into, offset, wanted);
            }
            into[offset] = buf[pos++];
            return 1;
        }
    }
}
