package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Booleans, at one bit each or in runs. */
final class BooleanDecoder implements ValueDecoder {
    private static final int[] IN_ORDER = Marks.allRows(Batch.MOST_ROWS);

    private final ByteView bits;
    private final @Nullable RleDecoder runs;
    private long decoded;

    private BooleanDecoder(ByteView bits, @Nullable RleDecoder runs) {
        this.bits = bits;
        this.runs = runs;
    }

    static ValueDecoder of(Encoding encoding, ByteView bytes) {
        if (encoding != Encoding.PLAIN && encoding != Encoding.RLE) {
            throw new MalformedException("the encoding " + encoding + " cannot hold booleans");
        }
        return new BooleanDecoder(
                bytes,
                encoding == Encoding.PLAIN
                        ? null
                        : new RleDecoder(bytes.slice(Integer.BYTES, bytes.littleEndianInt(0)), 1));
    }

    @Override
    public void range(int first, int count, FlatVector out) {
        if (runs == null) {
            pick(IN_ORDER, 0, count, first, out);
        } else {
            int[] values = new int[count];
            runs.range(first, count, values, 0);
            append(values, (LongVector) out);
        }
    }

    @Override
    public void pick(int[] picks, int from, int to, int shift, FlatVector out) {
        int[] values = new int[to - from];
        if (runs != null) {
            runs.pick(picks, from, to, shift, values, 0);
        } else {
            int start = bits.slice(0, (picks[to - 1] + shift) / Byte.SIZE + 1L).start();
            for (int i = from; i < to; i++) {
                int index = picks[i] + shift;
                values[i - from] = bits.array()[start + (index >>> 3)] >>> (index & 7) & 1;
            }
        }
        append(values, (LongVector) out);
    }

    private void append(int[] values, LongVector out) {
        int at = out.extend(values.length);
        long[] longs = out.values();
        for (int i = 0; i < values.length; i++) {
            longs[at + i] = values[i];
        }
        decoded += values.length;
    }

    @Override
    public long decoded() {
        return decoded;
    }
}
