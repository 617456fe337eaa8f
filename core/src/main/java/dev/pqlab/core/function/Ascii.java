package dev.pqlab.core.function;

import dev.pqlab.core.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Work on text eight bytes at a time, for values that are all ASCII and so need no decoding. */
final class Ascii {
    static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    static final long HIGH_BITS = EACH_BYTE << 7;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int LETTERS = 26;

    private Ascii() {}

    /** A vector's array goes on for more than eight bytes beyond its last value. */
    static long eightAt(byte[] data, int at) {
        return (long) LONGS.get(data, at);
    }

    static boolean holds(BytesVector texts, int row) {
        byte[] data = texts.data();
        int at = texts.start(row);
        int end = texts.end(row);
        long bits = 0;
        for (; at < end - 7; at += Long.BYTES) {
            bits |= eightAt(data, at);
        }
        return ((bits | (eightAt(data, at) & ((1L << ((end - at) * Byte.SIZE)) - 1))) & HIGH_BITS) == 0;
    }

    /** Appends a value with the alphabet that starts at a letter put into the other case. */
    static void appendRecased(BytesVector texts, int row, char first, BytesVector out) {
        out.append(texts.data(), texts.start(row), texts.length(row));
        byte[] data = out.data();
        for (int at = out.start(out.size() - 1), end = out.end(out.size() - 1); at < end; at += Long.BYTES) {
            long eight = eightAt(data, at);
            long letters = (eight + (0x80 - first) * EACH_BYTE) & ~(eight + (0x80 - first - LETTERS) * EACH_BYTE);
            LONGS.set(data, at, eight ^ ((letters & HIGH_BITS) >>> 2));
        }
    }
}
