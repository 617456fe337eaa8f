package dev.pqlab.reader.decode;

import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import org.apache.parquet.format.Encoding;

/** The values of one page that are not null, numbered from zero. Reads go forward only. */
public interface ValueDecoder {
    void range(int first, int count, FlatVector out);

    /** Appends the values at {@code picks[i] + shift} for i from {@code from} up to {@code to}, which must ascend. */
    void pick(int[] picks, int from, int to, int shift, FlatVector out);

    /** How many values have been produced, wanted or not. */
    long decoded();

    /** A decoder for any encoding but the dictionary's. The page holds at most the given number of values. */
    static ValueDecoder of(Encoding encoding, ByteView bytes, StoredType stored, int mostValues) {
        ValueDecoder decoder = asStored(encoding, bytes, stored, mostValues);
        return stored.rebase() == null ? decoder : new RebasedDecoder(decoder, stored.rebase());
    }

    private static ValueDecoder asStored(Encoding encoding, ByteView bytes, StoredType stored, int mostValues) {
        if (stored.format() == ValueFormat.BOOLEAN) {
            return BooleanDecoder.of(encoding, bytes);
        }
        boolean integers = stored.format().compareTo(ValueFormat.UINT64) <= 0;
        boolean byteArrays = stored.format() == ValueFormat.BYTES
                || stored.format() == ValueFormat.DECIMAL_BYTES
                || stored.format() == ValueFormat.FLOAT16;
        if (encoding == Encoding.PLAIN) {
            return stored.width() == StoredType.VARIABLE
                    ? new PlainBytesDecoder(bytes, stored)
                    : new PlainFixedDecoder(bytes, stored);
        } else if (encoding == Encoding.BYTE_STREAM_SPLIT && stored.width() != StoredType.VARIABLE) {
            return PlainFixedDecoder.ofSplitStreams(bytes, stored);
        } else if (encoding == Encoding.DELTA_BINARY_PACKED && integers) {
            return new DecodedPage(Deltas.integers(bytes, stored, mostValues));
        } else if ((encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY || encoding == Encoding.DELTA_BYTE_ARRAY)
                && byteArrays) {
            return new DecodedPage(Deltas.byteArrays(bytes, stored, mostValues, encoding == Encoding.DELTA_BYTE_ARRAY));
        }
        throw new MalformedException("the encoding " + encoding + " cannot hold values of type " + stored.type());
    }
}
