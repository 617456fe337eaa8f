package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.input.Slice;

/** Values that each follow their length. Unwanted ones are stepped over without being copied. */
final class PlainBytesDecoder implements ValueDecoder {
    private final byte[] data;
    private final int end;
    private final ValueFormat format;
    private int offset;
    private int next;
    private long decoded;

    PlainBytesDecoder(Slice bytes, StoredType stored) {
        data = bytes.array();
        offset = bytes.start();
        end = bytes.end();
        format = stored.format();
    }

    @Override
    public void range(int first, int count, FlatVector out) {
        for (int i = 0; i < count; i++) {
            read(first + i, out);
        }
    }

    @Override
    public void pick(int[] picks, int from, int to, int shift, FlatVector out) {
        for (int i = from; i < to; i++) {
            read(picks[i] + shift, out);
        }
    }

    private void read(int index, FlatVector out) {
        int length = 0;
        for (; next <= index; next++) {
            length = LittleEndian.intAt(data, offset);
            if (length < 0 || length > end - offset - Integer.BYTES) {
                throw new MalformedException("value " + next + " runs past the end of its page");
            }
            offset += Integer.BYTES + length;
        }
        format.append(data, offset - length, length, out);
        decoded++;
    }

    @Override
    public long decoded() {
        return decoded;
    }
}
