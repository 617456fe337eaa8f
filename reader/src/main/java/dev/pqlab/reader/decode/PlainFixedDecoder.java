package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.input.Slice;
import java.nio.ByteOrder;

/** Values of one width, back to back, so any of them can be read alone. */
final class PlainFixedDecoder implements ValueDecoder {
    private final Slice bytes;
    private final ValueFormat format;
    private final int width;
    private long decoded;

    PlainFixedDecoder(Slice bytes, StoredType stored) {
        this.bytes = bytes;
        this.format = stored.format();
        this.width = stored.width();
    }

    /** BYTE_STREAM_SPLIT stores all first bytes, then all second bytes, and so on. */
    static ValueDecoder ofSplitStreams(Slice split, StoredType stored) {
        int width = stored.width();
        if (split.length() % width != 0) {
            throw new MalformedException(split.length() + " bytes do not split into " + width + " streams");
        }
        int count = split.length() / width;
        Slice plain = Slice.allocate(split.length());
        byte[] from = split.array();
        byte[] to = plain.array();
        for (int stream = 0; stream < width; stream++) {
            int start = split.start() + stream * count;
            for (int i = 0; i < count; i++) {
                to[i * width + stream] = from[start + i];
            }
        }
        return new PlainFixedDecoder(plain, stored);
    }

    @Override
    public void range(int first, int count, FlatVector out) {
        Slice wanted = bytes.slice((long) first * width, (long) count * width);
        byte[] data = bytes.array();
        int start = wanted.start();
        decoded += count;
        if (format == ValueFormat.INT64 && out instanceof LongVector longs) {
            int at = longs.extend(count);
            wanted.buffer().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(longs.values(), at, count);
        } else if (format == ValueFormat.DOUBLE && out instanceof DoubleVector doubles) {
            int at = doubles.extend(count);
            wanted.buffer().order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().get(doubles.values(), at, count);
        } else if (format == ValueFormat.INT32 && out instanceof LongVector longs) {
            int at = longs.extend(count);
            long[] values = longs.values();
            for (int i = 0; i < count; i++) {
                values[at + i] = LittleEndian.intAt(data, start + i * Integer.BYTES);
            }
        } else if (format == ValueFormat.FLOAT && out instanceof DoubleVector doubles) {
            int at = doubles.extend(count);
            double[] values = doubles.values();
            for (int i = 0; i < count; i++) {
                values[at + i] = Float.intBitsToFloat(LittleEndian.intAt(data, start + i * Float.BYTES));
            }
        } else {
            for (int i = 0; i < count; i++) {
                format.append(data, start + i * width, width, out);
            }
        }
    }

    @Override
    public void pick(int[] picks, int from, int to, int shift, FlatVector out) {
        byte[] data = bytes.array();
        int start = bytes.slice(0, (picks[to - 1] + shift + 1L) * width).start() + shift * width;
        decoded += to - from;
        if (format == ValueFormat.INT64 && out instanceof LongVector longs) {
            int at = longs.extend(to - from) - from;
            long[] values = longs.values();
            for (int i = from; i < to; i++) {
                values[at + i] = LittleEndian.longAt(data, start + picks[i] * Long.BYTES);
            }
        } else {
            for (int i = from; i < to; i++) {
                format.append(data, start + picks[i] * width, width, out);
            }
        }
    }

    @Override
    public long decoded() {
        return decoded;
    }
}
