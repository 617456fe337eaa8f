package dev.pqlab.reader.decode;

import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;

/** Reads variable-length numbers and spans from some bytes, never beyond them. */
final class ByteCursor {
    private final ByteView bytes;
    private int position;

    ByteCursor(ByteView bytes) {
        this.bytes = bytes;
    }

    int remaining() {
        return bytes.length() - position;
    }

    int nextByte() {
        if (remaining() == 0) {
            throw new MalformedException("the data ends before its last value");
        }
        return Byte.toUnsignedInt(bytes.array()[bytes.start() + position++]);
    }

    long unsigned() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = nextByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new MalformedException("a number runs on for more than 64 bits");
    }

    long signed() {
        long zigzag = unsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** Passes over some bytes, and returns the offset of the first in the array. */
    int skip(long count) {
        bytes.require(position, count);
        int offset = bytes.start() + position;
        position += (int) count;
        return offset;
    }
}
