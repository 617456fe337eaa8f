package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** Values that each follow their length. Unwanted ones are stepped over without being copied. */
final class PlainBytesDecoder implements ValueDecoder {
    private final byte[] data;
    private final int end;
    private final ValueFormat format;
    private int[] starts = {};
    private int[] lengths = {};
    private int offset;
    private int next;
    private long decoded;

    PlainBytesDecoder(ByteView bytes, StoredType stored) {
        data = bytes.array();
        offset = bytes.start();
        end = bytes.end();
        format = stored.format();
    }

    @Override
    public void range(int first, int count, FlatVector out) {
        skipTo(first);
        int after = out instanceof BytesVector texts ? texts.appendPlain(data, offset, end, count) : -1;
        if (after < 0) {
            // This way also names the value that is damaged.
            locate(count);
            append(count, out);
        } else {
            offset = after;
            next += count;
            decoded += count;
        }
    }

    private void skipTo(int first) {
        while (next < first) {
            locate(Math.min(Batch.ROWS, first - next));
        }
    }

    @Override
    public void pick(int[] picks, int from, int to, int shift, FlatVector out) {
        int first = picks[from] + shift;
        skipTo(first);
        locate(picks[to - 1] + shift - first + 1);
        for (int i = from; i < to; i++) {
            starts[i - from] = starts[picks[i] + shift - first];
            lengths[i - from] = lengths[picks[i] + shift - first];
        }
        append(to - from, out);
    }

    /** Finds the start and length of each of the next values. */
    private void locate(int count) {
        starts = IntArrays.ensureCapacity(starts, count, 0);
        lengths = IntArrays.ensureCapacity(lengths, count, 0);
        int at = offset;
        for (int i = 0; i < count; i++) {
            int length = LittleEndian.intAt(data, at);
            at += Integer.BYTES;
            if (length < 0 || length > end - at) {
                throw new MalformedException("value " + (next + i) + " runs past the end of its page");
            }
            starts[i] = at;
            lengths[i] = length;
            at += length;
        }
        offset = at;
        next += count;
    }

    private void append(int count, FlatVector out) {
        decoded += count;
        if (out instanceof BytesVector texts) {
            texts.appendAll(data, starts, lengths, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            format.append(data, starts[i], lengths[i], out);
        }
    }

    @Override
    public long decoded() {
        return decoded;
    }
}
