package dev.pqlab.reader.input;

import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A seekable stream over counted input, for libraries that want one. Each read is one request; nothing is buffered. */
public final class CountedStream extends InputStream {
    public static final int SEQUENTIAL_REQUEST_BYTES = 1 << 20;

    private final CountedInput input;
    private final Ledger ledger;
    private final Labels labels;
    private long position;

    /** Says what the bytes of a request are. */
    @FunctionalInterface
    public interface Labels {
        List<Part> of(long offset, long length);
    }

    public CountedStream(CountedInput input, Ledger ledger, Labels labels) {
        this.input = input;
        this.ledger = ledger;
        this.labels = labels;
    }

    /** A stream whose bytes all have one purpose. */
    public static CountedStream of(CountedInput input, Ledger ledger, Purpose purpose) {
        return new CountedStream(input, ledger, (offset, length) -> List.of(Part.ofFile(offset, length, purpose)));
    }

    /** The whole file from its start, in requests of one mebibyte. */
    public static InputStream sequential(CountedInput input, Ledger ledger) {
        CountedStream stream = of(input, ledger, Purpose.DATA);
        // A larger read would pass the buffer by, and make the requests depend on the caller.
        return new BufferedInputStream(stream, (int) Math.max(1, Math.min(SEQUENTIAL_REQUEST_BYTES, input.length()))) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) throws IOException {
                return super.read(into, offset, Math.min(length, SEQUENTIAL_REQUEST_BYTES - 1));
            }
        };
    }

    public long position() {
        return position;
    }

    public void seek(long newPosition) {
        position = newPosition;
    }

    @Override
    public int available() {
        return position < input.length() ? 1 : 0;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (position < 0 || position >= input.length()) {
            return -1;
        }
        int count = (int) Math.min(length, input.length() - position);
        input.read(
                new Request(input.name(), position, count, labels.of(position, count), Phase.STREAM),
                into,
                offset,
                ledger);
        position += count;
        return count;
    }
}
