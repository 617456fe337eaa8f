package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import java.nio.ByteOrder;

/** Values of one width, back to back, so any of them can be read alone. */
final class PlainFixedDecoder implements ValueDecoder {
    private static final int EVEN_BYTES = 0x00FF_00FF;

    private final ByteView bytes;
    private final ValueFormat format;
    private final int width;
    private long decoded;

    PlainFixedDecoder(ByteView bytes, StoredType stored) {
        this.bytes = bytes;
        this.format = stored.format();
        this.width = stored.width();
    }

    /** BYTE_STREAM_SPLIT stores all first bytes, then all second bytes, and so on. */
    static ValueDecoder ofSplitStreams(ByteView split, StoredType stored) {
        int width = stored.width();
        if (split.length() % width != 0) {
            throw new MalformedException(split.length() + " bytes do not split into " + width + " streams");
        }
        int count = split.length() / width;
        ByteView plain = ByteView.allocate(split.length());
        byte[] from = split.array();
        byte[] to = plain.array();
        int stream = 0;
        for (; stream + Integer.BYTES <= width; stream += Integer.BYTES) {
            interleave(from, split.start() + stream * count, count, to, stream, width);
        }
        for (; stream < width; stream++) {
            int start = split.start() + stream * count;
            for (int i = 0; i < count; i++) {
                to[i * width + stream] = from[start + i];
            }
        }
        return new PlainFixedDecoder(plain, stored);
    }

    /** Joins four streams, four values at a time, by swapping the bytes of a 4 x 4 square across its diagonal. */
    private static void interleave(byte[] from, int start, int count, byte[] to, int at, int width) {
        int i = 0;
        for (; i + Integer.BYTES <= count; i += Integer.BYTES) {
            int first = LittleEndian.intAt(from, start + i);
            int second = LittleEndian.intAt(from, start + count + i);
            int third = LittleEndian.intAt(from, start + 2 * count + i);
            int fourth = LittleEndian.intAt(from, start + 3 * count + i);
            int evenLow = (first & EVEN_BYTES) | (second & EVEN_BYTES) << 8;
            int oddLow = (first >>> 8 & EVEN_BYTES) | (second & ~EVEN_BYTES);
            int evenHigh = (third & EVEN_BYTES) | (fourth & EVEN_BYTES) << 8;
            int oddHigh = (third >>> 8 & EVEN_BYTES) | (fourth & ~EVEN_BYTES);
            int target = at + i * width;
            LittleEndian.putInt(to, target, (evenLow & 0xFFFF) | evenHigh << 16);
            LittleEndian.putInt(to, target + width, (oddLow & 0xFFFF) | oddHigh << 16);
            LittleEndian.putInt(to, target + 2 * width, evenLow >>> 16 | (evenHigh & ~0xFFFF));
            LittleEndian.putInt(to, target + 3 * width, oddLow >>> 16 | (oddHigh & ~0xFFFF));
        }
        for (; i < count; i++) {
            for (int stream = 0; stream < Integer.BYTES; stream++) {
                to[at + i * width + stream] = from[start + stream * count + i];
            }
        }
    }

    @Override
    public void range(int first, int count, FlatVector out) {
        ByteView wanted = bytes.slice((long) first * width, (long) count * width);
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
        } else if (format == ValueFormat.INT32 && out instanceof LongVector longs) {
            int at = longs.extend(to - from) - from;
            long[] values = longs.values();
            for (int i = from; i < to; i++) {
                values[at + i] = LittleEndian.intAt(data, start + picks[i] * Integer.BYTES);
            }
        } else if (format == ValueFormat.DOUBLE && out instanceof DoubleVector doubles) {
            int at = doubles.extend(to - from) - from;
            double[] values = doubles.values();
            for (int i = from; i < to; i++) {
                values[at + i] = Double.longBitsToDouble(LittleEndian.longAt(data, start + picks[i] * Double.BYTES));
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
