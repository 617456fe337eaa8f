package dev.pqlab.reader.decode;

import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The hybrid of repeated runs and bit-packed runs that holds levels and dictionary ids. Reads go forward only. */
public final class RleDecoder {
    private static final int PICKS_PER_GAP = 32;

    private final ByteView source;
    private final byte[] data;
    private final ByteCursor headers;
    private final int width;
    private final int mask;
    private int runStart;
    private int runEnd;
    private boolean packed;
    /** The value of a repeated run, or the offset of a packed one. */
    private int content;

    public RleDecoder(ByteView bytes, int width) {
        if (width > Integer.SIZE) {
            throw new MalformedException("ids are said to be " + width + " bits wide; at most 32 are allowed");
        }
        this.source = bytes;
        this.data = bytes.array();
        this.headers = new ByteCursor(bytes);
        this.width = width;
        this.mask = (int) ((1L << width) - 1);
    }

    /** Levels in the deprecated encoding, which packs them from the high bit down with no header. */
    public static RleDecoder ofBitPackedLevels(ByteView bytes, int width, int count) {
        int groups = (count + 7) / 8;
        ByteBuffer hybrid = ByteBuffer.allocate(Integer.BYTES + 1 + groups * width + ByteView.PADDING);
        for (int header = groups << 1 | 1; header != 0; header >>>= 7) {
            hybrid.put((byte) (header > 0x7F ? header | 0x80 : header));
        }
        for (long bit = 0; bit < (long) count * width; bit++) {
            long target = bit - bit % width + (width - 1 - bit % width);
            int set = bytes.array()[bytes.start() + (int) (bit >>> 3)] >>> (7 - (bit & 7)) & 1;
            hybrid.array()[hybrid.position() + (int) (target >>> 3)] |= (byte) (set << (target & 7));
        }
        return new RleDecoder(new ByteView(hybrid.array(), 0, hybrid.position() + groups * width), width);
    }

    /** Another decoder of the same values, at the first. */
    public RleDecoder restarted() {
        return new RleDecoder(source, width);
    }

    /** How many values from this index on are known to be the same without unpacking; 0 in a packed run. */
    public int repeatsAt(int index) {
        seek(index);
        return packed ? 0 : runEnd - index;
    }

    /** The value of the run that {@link #repeatsAt} last found. */
    public int repeatedValue() {
        return content;
    }

    public void range(int first, int count, int[] out, int at) {
        rangeUpTo(Integer.MAX_VALUE, first, count, out, at);
    }

    /** Reads some values, and returns whether all are between zero and a limit. */
    boolean rangeUpTo(int highest, int first, int count, int[] out, int at) {
        untrimmed(first, count, out, at);
        return trim(highest, out, at, at + count);
    }

    private void untrimmed(int first, int count, int[] out, int at) {
        for (int done = 0; done < count; ) {
            seek(first + done);
            int taken = Math.min(count - done, runEnd - first - done);
            if (packed) {
                unpack(first + done - runStart, taken, out, at + done);
            } else {
                Arrays.fill(out, at + done, at + done + taken, content);
            }
            done += taken;
        }
    }

    /**
     * Drops the bits that unpacking left above each value, with vector instructions, and tests the values on the way.
     */
    private boolean trim(int highest, int[] values, int from, int to) {
        int lowBits = mask;
        int signs = 0;
        for (int i = from; i < to; i++) {
            int value = values[i] & lowBits;
            values[i] = value;
            signs |= value | (highest - value);
        }
        return signs >= 0;
    }

    /** Reads the values at {@code picks[i] + shift} for i from {@code from} up to {@code to}, which must ascend. */
    public void pick(int[] picks, int from, int to, int shift, int[] out, int at) {
        pickUpTo(Integer.MAX_VALUE, picks, from, to, shift, out, at);
    }

    /** Does the same, and returns whether all are between zero and a limit. */
    boolean pickUpTo(int highest, int[] picks, int from, int to, int shift, int[] out, int at) {
        if (from < to && picks[to - 1] - picks[from] < to - from + (to - from) / PICKS_PER_GAP) {
            pickStretches(picks, from, to, shift, out, at - from);
        } else {
            pickEach(picks, from, to, shift, out, at - from);
        }
        return trim(highest, out, at, at + to - from);
    }

    private void pickEach(int[] picks, int from, int to, int shift, int[] out, int outShift) {
        for (int i = from; i < to; ) {
            seek(picks[i] + shift);
            int limit = (int) Math.min(Integer.MAX_VALUE, (long) runEnd - shift);
            if (packed) {
                i = pickPacked(picks, i, to, limit, shift - runStart, out, outShift);
            } else {
                for (int value = content; i < to && picks[i] < limit; i++) {
                    out[i + outShift] = value;
                }
            }
        }
    }

    /** Where picks have few gaps, those between two gaps are read as a range. */
    private void pickStretches(int[] picks, int from, int to, int shift, int[] out, int outShift) {
        for (int i = from, end; i < to; i = end) {
            end = i + 1;
            int gaps = picks[i] - i;
            while (end + 7 < to && picks[end + 7] - (end + 7) == gaps) {
                end += 8;
            }
            while (end < to && picks[end] - end == gaps) {
                end++;
            }
            untrimmed(picks[i] + shift, end - i, out, i + outShift);
        }
    }

    /**
     * Reads the picks below a limit from the packed run, and returns the index of the next. Picks lie within one batch.
     */
    private int pickPacked(int[] picks, int from, int to, int limit, int shift, int[] out, int outShift) {
        byte[] bytes = data;
        int bits = width;
        long firstBit = (long) (picks[from] + shift) * bits;
        int offset = content + (int) (firstBit >>> 3);
        int bitShift = (int) (firstBit & 7) - picks[from] * bits;
        for (int i = from; i < to; i++) {
            int pick = picks[i];
            if (pick >= limit) {
                return i;
            }
            int bit = pick * bits + bitShift;
            out[i + outShift] = (int) (LittleEndian.longAt(bytes, offset + (bit >>> 3)) >>> (bit & 7));
        }
        return to;
    }

    private void unpack(int first, int count, int[] out, int at) {
        int head = Math.min(count, -first & 7);
        unpackEach(first, head, out, at);
        int groups = width <= Short.SIZE ? (count - head) >>> 3 : 0;
        unpackGroups(content + ((first + head) >>> 3) * width, groups, out, at + head);
        int done = head + groups * 8;
        unpackEach(first + done, count - done, out, at + done);
    }

    /** Eight values of up to 16 bits come from two loads. */
    private void unpackGroups(int offset, int groups, int[] out, int at) {
        byte[] bytes = data;
        int bits = width;
        int halfway = bits >>> 1;
        int halfwayShift = (bits & 1) << 2;
        for (int group = 0; group < groups; group++) {
            long low = LittleEndian.longAt(bytes, offset + group * bits);
            long high = LittleEndian.longAt(bytes, offset + group * bits + halfway) >>> halfwayShift;
            int to = at + group * 8;
            out[to] = (int) low;
            out[to + 1] = (int) (low >>> bits);
            out[to + 2] = (int) (low >>> (2 * bits));
            out[to + 3] = (int) (low >>> (3 * bits));
            out[to + 4] = (int) high;
            out[to + 5] = (int) (high >>> bits);
            out[to + 6] = (int) (high >>> (2 * bits));
            out[to + 7] = (int) (high >>> (3 * bits));
        }
    }

    private void unpackEach(int first, int count, int[] out, int at) {
        long bit = (long) first * width;
        for (int i = 0; i < count; i++, bit += width) {
            out[at + i] = (int) (LittleEndian.longAt(data, content + (int) (bit >>> 3)) >>> (bit & 7));
        }
    }

    private void seek(int index) {
        while (index >= runEnd) {
            nextRun();
        }
    }

    private void nextRun() {
        runStart = runEnd;
        content = 0;
        if (width == 0) {
            // Every value is zero, and some writers do not say so.
            runEnd = Integer.MAX_VALUE;
            return;
        }
        long header = headers.unsigned();
        long length = Math.min(header >>> 1, Integer.MAX_VALUE);
        packed = (header & 1) != 0;
        if (packed) {
            // Writers may leave out the padding of the last group.
            long bytes = Math.min(length * width, headers.remaining());
            content = headers.skip(bytes);
            length = bytes * Byte.SIZE / width;
        } else {
            for (int shift = 0; shift < width; shift += Byte.SIZE) {
                content |= headers.nextByte() << shift;
            }
            if ((content & ~mask) != 0) {
                throw new MalformedException("a run repeats " + Integer.toUnsignedLong(content)
                        + ", which does not fit its " + width + " bits");
            }
        }
        runEnd = (int) Math.min(Integer.MAX_VALUE, runStart + length);
    }
}
