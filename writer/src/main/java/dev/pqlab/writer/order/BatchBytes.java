package dev.pqlab.writer.order;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;

/** A batch as bytes, for this process alone to read back. For each column: its values, then the rows that are null. */
final class BatchBytes {
    private BatchBytes() {}

    static ByteBuffer encode(Batch batch) {
        int rows = batch.size();
        List<FlatVector> columns = IntStream.range(0, batch.width())
                .mapToObj(index -> batch.column(index).flat())
                .toList();
        long bound = Integer.BYTES
                + columns.stream()
                        .mapToLong(column -> column.usedBytes() + Integer.BYTES * (rows + 2L))
                        .sum();
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(bound))
                .order(ByteOrder.nativeOrder())
                .putInt(rows);
        for (FlatVector column : columns) {
            if (column instanceof BytesVector bytes) {
                for (int row = 0; row < rows; row++) {
                    out.putInt(bytes.length(row));
                }
                out.put(bytes.data(), 0, bytes.start(rows));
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
        return out.flip();
    }

    private static void putExact(LongVector column, ByteBuffer out) {
        out.put((byte) (column.hasWide() ? 1 : 0));
        if (!column.hasWide()) {
            out.asLongBuffer().put(column.values(), 0, column.size());
            skip(out, column.size() * Long.BYTES);
            return;
        }
        for (int row = 0; row < column.size(); row++) {
            byte[] digits = column.big(row).toByteArray();
            out.putInt(digits.length).put(digits);
        }
    }

    static Batch decode(byte[] encoded, List<ColumnType> types) {
        ByteBuffer in = ByteBuffer.wrap(encoded).order(ByteOrder.nativeOrder());
        int rows = in.getInt();
        List<FlatVector> columns =
                types.stream().map(type -> FlatVector.of(type, rows)).toList();
        for (FlatVector column : columns) {
            if (column instanceof BytesVector bytes) {
                int at = in.position() + rows * Integer.BYTES;
                for (int row = 0; row < rows; row++) {
                    int length = in.getInt();
                    bytes.append(encoded, at, length);
                    at += length;
                }
                in.position(at);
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
            column.append(new BigInteger(digits));
        }
    }

    private static void skip(ByteBuffer buffer, int bytes) {
        buffer.position(buffer.position() + bytes);
    }
}
