package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongLoops;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import it.unimi.dsi.fastutil.bytes.ByteArrays;

/** The three delta encodings. */
final class Deltas {
    /** The widest number that one load holds wherever in a byte it starts. */
    private static final int BITS_IN_ONE_LOAD = 57;

    private static final int MOST_BYTES_RESERVED = 1 << 24;

    private Deltas() {}

    static FlatVector integers(ByteView bytes, StoredType stored, int mostValues) {
        LongVector bits = unpack(new ByteCursor(bytes), bytes.array(), mostValues);
        if (stored.format() == ValueFormat.INT32) {
            long[] wrapped = bits.values();
            for (int i = 0; i < wrapped.length; i++) {
                wrapped[i] = wrapped[i] << Integer.SIZE >> Integer.SIZE;
            }
        }
        if (stored.format() == ValueFormat.INT32 || stored.format() == ValueFormat.INT64) {
            return bits;
        }
        LongVector values = new LongVector(bits.size());
        for (int i = 0; i < bits.size(); i++) {
            stored.format().appendInteger(bits.values()[i], values);
        }
        return values;
    }

    /** Lengths and then bytes; with prefixes, each value first repeats the start of the one before. */
    static FlatVector byteArrays(ByteView bytes, StoredType stored, int mostValues, boolean withPrefixes) {
        ByteCursor in = new ByteCursor(bytes);
        LongVector prefixes = withPrefixes ? unpack(in, bytes.array(), mostValues) : null;
        LongVector suffixes = unpack(in, bytes.array(), mostValues);
        if (prefixes != null && prefixes.size() != suffixes.size()) {
            throw new MalformedException(
                    "there are " + prefixes.size() + " prefixes for " + suffixes.size() + " values");
        }
        FlatVector values = stored.newVector(suffixes.size());
        if (prefixes == null && stored.width() == StoredType.VARIABLE && values instanceof BytesVector texts) {
            int[] starts = new int[suffixes.size()];
            int[] lengths = new int[starts.length];
            for (int i = 0; i < starts.length; i++) {
                lengths[i] = (int) suffixes.values()[i];
                starts[i] = in.skip(lengths[i]);
            }
            texts.appendAll(bytes.array(), starts, lengths, starts.length);
            return texts;
        }
        if (values instanceof BytesVector texts) {
            // Growing step by step would copy the page several times. A false length is refused below.
            texts.reserve(
                    0,
                    Math.min(
                            MOST_BYTES_RESERVED,
                            totalOf(suffixes)
                                    + (prefixes == null ? 0 : totalOf(prefixes))
                                    + (long) Integer.BYTES * suffixes.size()));
        }
        byte[] value = new byte[Long.BYTES];
        int length = 0;
        for (int i = 0; i < suffixes.size(); i++) {
            int prefix = prefixes == null ? 0 : (int) prefixes.values()[i];
            int suffix = (int) suffixes.values()[i];
            int offset = in.skip(suffix);
            if (prefix < 0
                    || prefix > length
                    || (stored.width() != StoredType.VARIABLE && prefix + suffix != stored.width())) {
                throw new MalformedException("value " + i + " has an impossible length");
            }
            length = prefix + suffix;
            value = ByteArrays.grow(value, length);
            System.arraycopy(bytes.array(), offset, value, prefix, suffix);
            stored.format().append(value, 0, length, values);
        }
        return values;
    }

    private static long totalOf(LongVector lengths) {
        return LongLoops.sum(lengths.values(), lengths.size()).longValue();
    }

    /** Sums wrap around, so 32-bit values are right in their low bits. */
    private static LongVector unpack(ByteCursor in, byte[] data, int mostValues) {
        long blockSize = in.unsigned();
        long miniblocks = in.unsigned();
        long count = in.unsigned();
        long last = in.signed();
        if (count < 0 || count > mostValues) {
            throw new MalformedException("a delta header claims " + count + " values in a page of " + mostValues);
        }
        if (miniblocks <= 0
                || blockSize <= 0
                || blockSize > Integer.MAX_VALUE
                || blockSize % miniblocks != 0
                || blockSize / miniblocks % Byte.SIZE != 0) {
            throw new MalformedException(
                    "a delta block of " + blockSize + " values cannot have " + miniblocks + " miniblocks");
        }
        int perMiniblock = (int) (blockSize / miniblocks);
        LongVector out = new LongVector((int) Math.min(count, 1 << 20));
        if (count > 0) {
            out.append(last);
        }
        while (out.size() < count) {
            long leastDelta = in.signed();
            int widths = in.skip(miniblocks);
            for (int miniblock = 0; miniblock < miniblocks && out.size() < count; miniblock++) {
                int width = Byte.toUnsignedInt(data[widths + miniblock]);
                if (width > Long.SIZE) {
                    throw new MalformedException("deltas are said to be " + width + " bits wide");
                }
                int taken = (int) Math.min(perMiniblock, count - out.size());
                // Writers may leave out the padding of the last miniblock.
                int offset = in.skip(Math.max(
                        ((long) taken * width + 7) / 8, Math.min(in.remaining(), (long) perMiniblock * width / 8)));
                int at = out.extend(taken);
                addDeltas(data, offset, width, leastDelta, out.values(), at, taken);
            }
        }
        return out;
    }

    private static void addDeltas(
            byte[] data, int offset, int width, long leastDelta, long[] values, int at, int count) {
        long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
        long last = values[at - 1];
        if (width == 0) {
            for (int i = 0; i < count; i++) {
                last += leastDelta;
                values[at + i] = last;
            }
            return;
        }
        long bit = 0;
        for (int i = 0; i < count; i++, bit += width) {
            int index = offset + (int) (bit >>> 3);
            long delta = LittleEndian.longAt(data, index) >>> (bit & 7);
            if (width > BITS_IN_ONE_LOAD) {
                delta |= (long) data[index + Long.BYTES] << 1 << (63 - (bit & 7));
            }
            last += leastDelta + (delta & mask);
            values[at + i] = last;
        }
    }
}
