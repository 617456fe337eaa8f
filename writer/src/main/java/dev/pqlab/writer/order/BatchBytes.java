package dev.pqlab.writer.order;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A batch as bytes, for this build alone to read back. Each column is either ids into the next of the dictionaries,
 * which stay in memory, or its values and then the rows that are null.
 */
public record BatchBytes(ByteBuffer bytes, List<Dictionary> dictionaries) {
    private static final long LARGEST_DICTIONARY_BYTES = 1 << 17;

    /** Bytes that need no dictionaries, for {@link #unpack} in another process. */
    public static byte[] pack(Batch batch) {
        ByteBuffer bytes = encode(batch.flat()).bytes();
        byte[] packed = new byte[bytes.remaining()];
        bytes.get(packed);
        return packed;
    }

    public static Batch unpack(byte[] packed, List<ColumnType> types) {
        return decode(packed, List.of(), types);
    }

    static BatchBytes encode(Batch batch) {
        int rows = batch.size();
        List<Vector> columns = IntStream.range(0, batch.width())
                .mapToObj(batch::column)
                .map(column -> isSmall(column) ? column : column.flat())
                .toList();
        long bound = Integer.BYTES
                + columns.stream()
                        .mapToLong(column -> valueBytes(column) + Integer.BYTES * (rows + 3L))
                        .sum();
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(bound))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(rows);
        List<Dictionary> dictionaries = new ArrayList<>();
        for (Vector any : columns) {
            out.put((byte) (any instanceof DictionaryVector ? 1 : 0));
            if (any instanceof DictionaryVector encoded) {
                dictionaries.add(encoded.dictionary());
                for (int row = 0; row < rows; row++) {
                    out.putChar((char) encoded.ids()[row]);
                }
                continue;
            }
            FlatVector column = any.flat();
            if (column instanceof BytesVector bytes) {
                out.put(bytes.data(), 0, bytes.offset(rows));
            } else if (column instanceof DoubleVector doubles) {
                out.asDoubleBuffer().put(doubles.values(), 0, rows);
                skip(out, rows * Double.BYTES);
            } else {
                putExact((LongVector) column, out);
            }
            for (int row = 0; column.hasNulls() && row < rows; row++) {
                if (column.isNull(row)) {
                    out.putInt(row);
                }
            }
            out.putInt(-1);
        }
        return new BatchBytes(out.flip(), dictionaries);
    }

    private static long valueBytes(Vector column) {
        return column instanceof LongVector longs && longs.hasWide()
                ? IntStream.range(0, longs.size())
                        .mapToLong(row -> Integer.BYTES + longs.byteLength(row))
                        .sum()
                : column instanceof FlatVector flat ? flat.usedBytes() : 0;
    }

    /** So small a dictionary has fewer entries than a char can count. */
    private static boolean isSmall(Vector column) {
        return column instanceof DictionaryVector encoded
                && encoded.dictionary().entries().usedBytes() <= LARGEST_DICTIONARY_BYTES;
    }

    private static void putExact(LongVector column, ByteBuffer out) {
        out.put((byte) (column.hasWide() ? 1 : 0));
        if (!column.hasWide()) {
            out.asLongBuffer().put(column.values(), 0, column.size());
            skip(out, column.size() * Long.BYTES);
            return;
        }
        for (int row = 0; row < column.size(); row++) {
            byte[] digits = new byte[column.byteLength(row)];
            column.putBytes(row, digits, 0, digits.length);
            out.putInt(digits.length).put(digits);
        }
    }

    static Batch decode(byte[] encoded, List<Dictionary> dictionaries, List<ColumnType> types) {
        ByteBuffer in = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
        int rows = in.getInt();
        List<Vector> columns = new ArrayList<>();
        Iterator<Dictionary> unused = dictionaries.iterator();
        for (ColumnType type : types) {
            if (in.get() == 1) {
                int[] ids = new int[rows];
                Arrays.setAll(ids, row -> in.getChar());
                Dictionary dictionary = unused.next();
                columns.add(new DictionaryVector(
                        dictionary, ids, rows, dictionary.entries().hasNulls()));
                continue;
            }
            FlatVector column = FlatVector.of(type, rows);
            columns.add(column);
            if (column instanceof BytesVector bytes) {
                in.position(bytes.appendPlain(encoded, in.position(), encoded.length - Integer.BYTES, rows));
            } else if (column instanceof DoubleVector doubles) {
                doubles.extend(rows);
                in.asDoubleBuffer().get(doubles.values(), 0, rows);
                skip(in, rows * Double.BYTES);
            } else {
                getExact(in, rows, (LongVector) column);
            }
            for (int row = in.getInt(); row >= 0; row = in.getInt()) {
                column.markNull(row);
            }
        }
        return Batch.of(columns, rows);
    }

    private static void getExact(ByteBuffer in, int rows, LongVector column) {
        if (in.get() == 0) {
            column.extend(rows);
            in.asLongBuffer().get(column.values(), 0, rows);
            skip(in, rows * Long.BYTES);
            return;
        }
        for (int row = 0; row < rows; row++) {
            byte[] digits = new byte[in.getInt()];
            in.get(digits);
            column.appendBytes(digits, 0, digits.length);
        }
    }

    private static void skip(ByteBuffer buffer, int bytes) {
        buffer.position(buffer.position() + bytes);
    }
}
