package dev.pqlab.writer;

import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToLongFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The values of some rows of a leaf in one encoding, ready to be cut into pages. With ids, the values are a
 * dictionary's.
 */
final class PageValues {
    private static final int FIRST_SLAB_BYTES = 1 << 10;
    private static final int LARGEST_SLAB_BYTES = 1 << 20;

    private final LeafFormat format;
    private final ValueEncoding encoding;
    private final FlatVector values;
    private final int @Nullable [] ids;
    /** For each entry of a dictionary, the end of the last page that used it. */
    private final int[] usedUpTo;

    private final int[] entries;

    PageValues(LeafFormat format, ValueEncoding encoding, FlatVector values, int @Nullable [] ids) {
        this.format = format;
        this.encoding = encoding;
        this.values = values;
        this.ids = ids;
        usedUpTo = new int[ids == null ? 0 : values.size()];
        entries = new int[usedUpTo.length];
    }

    /** Whether readers in wide use can take a leaf in an encoding. */
    static boolean allows(LeafFormat format, ValueEncoding encoding) {
        PrimitiveTypeName storage = format.storage();
        return switch (encoding) {
            case PLAIN, AUTO -> true;
            case DICTIONARY -> storage != PrimitiveTypeName.BOOLEAN;
            case DELTA ->
                storage == PrimitiveTypeName.INT32
                        || storage == PrimitiveTypeName.INT64
                        || (storage == PrimitiveTypeName.BINARY
                                && format.column().type().isBytes());
            case BYTE_STREAM_SPLIT -> storage == PrimitiveTypeName.FLOAT || storage == PrimitiveTypeName.DOUBLE;
        };
    }

    ValueEncoding encoding() {
        return encoding;
    }

    /** A copy of some values themselves. */
    FlatVector slice(int from, int to) {
        return ids == null
                ? values.slice(from, to - from)
                : values.select(Arrays.copyOfRange(ids, from, to), to - from);
    }

    /** The size of some values in the plain encoding. */
    long plainBytes(int from, int to) {
        if (ids == null || !(values instanceof BytesVector texts) || format.storage() != PrimitiveTypeName.BINARY) {
            return format.plainBytes(values, from, to);
        }
        long bytes = 0;
        for (int value = from; value < to; value++) {
            bytes += texts.offset(ids[value] + 1) - texts.offset(ids[value]);
        }
        return bytes;
    }

    /** Writes a page's values, and returns the encoding to label it with. */
    Encoding put(int from, int to, PageBuffer page) throws IOException {
        if (ids != null) {
            int bits = 1;
            for (int value = from; value < to; value++) {
                bits |= ids[value];
            }
            page.reserve(1).put((byte) PageBuffer.bitsFor(bits));
            page.putRuns(ids, from, to, PageBuffer.bitsFor(bits));
            return Encoding.RLE_DICTIONARY;
        }
        if (encoding == ValueEncoding.DELTA) {
            return putDeltas(from, to, page);
        }
        int start = page.size();
        format.putPlain(values, from, to, page);
        if (encoding == ValueEncoding.PLAIN) {
            return Encoding.PLAIN;
        }
        byte[] plain = Arrays.copyOfRange(page.array(), start, page.size());
        for (int stream = 0; stream < format.width(); stream++) {
            for (int value = 0; value < to - from; value++) {
                page.array()[start + stream * (to - from) + value] = plain[value * format.width() + stream];
            }
        }
        return Encoding.BYTE_STREAM_SPLIT;
    }

    private Encoding putDeltas(int from, int to, PageBuffer page) throws IOException {
        if (!(values instanceof BytesVector texts)) {
            putPackedDeltas(format.storage(), from, to, row -> format.integer(values, row), page);
            return Encoding.DELTA_BINARY_PACKED;
        }
        // Each value is the bytes that it shares with the one before, and then its own.
        byte[] data = texts.data();
        int[] shared = new int[to - from];
        for (int row = from + 1; row < to; row++) {
            int first = Arrays.mismatch(
                    data, texts.start(row - 1), texts.end(row - 1), data, texts.start(row), texts.end(row));
            shared[row - from] = first < 0 ? texts.length(row) : first;
        }
        putPackedDeltas(PrimitiveTypeName.INT32, from, to, row -> shared[row - from], page);
        putPackedDeltas(PrimitiveTypeName.INT32, from, to, row -> texts.length(row) - shared[row - from], page);
        ByteBuffer out = page.reserve(plainBytes(from, to));
        for (int row = from; row < to; row++) {
            out.put(data, texts.start(row) + shared[row - from], texts.length(row) - shared[row - from]);
        }
        return Encoding.DELTA_BYTE_ARRAY;
    }

    private static void putPackedDeltas(
            PrimitiveTypeName storage, int from, int to, IntToLongFunction number, PageBuffer page) throws IOException {
        HeapByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
        boolean narrow = storage == PrimitiveTypeName.INT32;
        try (ValuesWriter writer = narrow
                ? new DeltaBinaryPackingValuesWriterForInteger(FIRST_SLAB_BYTES, LARGEST_SLAB_BYTES, heap)
                : new DeltaBinaryPackingValuesWriterForLong(FIRST_SLAB_BYTES, LARGEST_SLAB_BYTES, heap)) {
            for (int row = from; row < to; row++) {
                if (narrow) {
                    writer.writeInteger((int) number.applyAsLong(row));
                } else {
                    writer.writeLong(number.applyAsLong(row));
                }
            }
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            writer.getBytes().writeAllTo(encoded);
            page.reserve(encoded.size()).put(encoded.toByteArray());
        }
    }

    /**
     * Pages must be asked for in order. The library sees only the extremes, unless it has NaNs to count.
     */
    Statistics<?> statistics(int from, int to, long nulls) {
        Statistics<?> statistics = format.newStatistics();
        statistics.incrementNumNulls(nulls);
        if (values instanceof DoubleVector doubles) {
            addFloats(doubles.values(), from, to, statistics);
        } else if (ids != null) {
            int count = listEntries(ids, from, to);
            addExtremes(values.select(entries, count), 0, count, statistics);
        } else {
            addExtremes(values, from, to, statistics);
        }
        return statistics;
    }

    private void addFloats(double[] reals, int from, int to, Statistics<?> statistics) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        for (int value = from; value < to; value++) {
            double real = reals[ids == null ? value : ids[value]];
            least = Math.min(least, real);
            greatest = Math.max(greatest, real);
        }
        if (from == to || Double.isNaN(least)) {
            IntStream.range(from, to)
                    .forEach(value -> format.update(statistics, values, ids == null ? value : ids[value]));
            return;
        }
        DoubleVector extremes = new DoubleVector(2);
        extremes.append(least);
        extremes.append(greatest);
        format.update(statistics, extremes, 0);
        format.update(statistics, extremes, 1);
    }

    /** Lists the entries that a page uses, once each, and returns their number. */
    private int listEntries(int[] entryOfValue, int from, int to) {
        int count = 0;
        for (int value = from; value < to && count < usedUpTo.length; value++) {
            int entry = entryOfValue[value];
            entries[count] = entry;
            count += (usedUpTo[entry] - to) >>> 31;
            usedUpTo[entry] = to;
        }
        return count;
    }

    private void addExtremes(FlatVector some, int from, int to, Statistics<?> statistics) {
        if (from < to) {
            format.update(statistics, some, some.extreme(from, to, false));
            format.update(statistics, some, some.extreme(from, to, true));
        }
    }

    /** Visits every distinct value at least once, but no entry of a dictionary that no page has used. */
    void forEachValue(ObjIntConsumer<FlatVector> visit) {
        BitSet used = new BitSet();
        if (ids == null) {
            used.set(0, values.size());
        } else {
            Arrays.stream(ids).forEach(used::set);
        }
        used.stream().forEach(row -> visit.accept(values, row));
    }
}
