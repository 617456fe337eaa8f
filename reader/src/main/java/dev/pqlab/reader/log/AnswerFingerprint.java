package dev.pqlab.reader.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.io.Hashes;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Condenses an answer as it streams by. Equal values give the same fingerprint whatever their types' widths and units. */
public final class AnswerFingerprint implements Consumer<Batch> {
    static final double TOLERANCE = 1e-9;
    private static final int DIGEST_BYTES = 16;

    private final List<ColumnType> types;
    private final BitSet approximate = new BitSet();
    private final MessageDigest rowHash = Hashes.sha256();
    private final MessageDigest orderHash = Hashes.sha256();
    private final List<ApproximateRow> approximateRows = new ArrayList<>();
    private BigInteger sumOfRowHashes = BigInteger.ZERO;
    private long rows;
    private long floats;
    private double floatCheck;

    /** The float sums and averages of a row, and the hash of the rest of it. */
    private record ApproximateRow(BigInteger exactPart, DoubleArrayList numbers) {}

    public AnswerFingerprint(Query query) {
        types = query.resultSchema().types();
        IntStream.range(0, types.size())
                .filter(column ->
                        query.isApproximate(column) && types.get(column).kind() == ColumnType.Kind.FLOAT)
                .forEach(approximate::set);
    }

    @Override
    public void accept(Batch batch) {
        Batch flat = batch.flat();
        for (int row = 0; row < flat.size(); row++) {
            DoubleArrayList numbers = new DoubleArrayList(0);
            for (int column = 0; column < types.size(); column++) {
                FlatVector values = flat.column(column).flat();
                boolean rounded = approximate.get(column) && Double.isFinite(((DoubleVector) values).values()[row]);
                byte[] bytes = values.isNull(row) || rounded ? new byte[0] : canonical(types.get(column), values, row);
                rowHash.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, values.isNull(row) ? -1 : bytes.length));
                rowHash.update(bytes);
                if (rounded) {
                    numbers.add(((DoubleVector) values).values()[row]);
                }
            }
            byte[] hash = Arrays.copyOf(rowHash.digest(), DIGEST_BYTES);
            orderHash.update(hash);
            sumOfRowHashes = sumOfRowHashes.add(new BigInteger(1, hash));
            for (int index = 0; index < numbers.size(); index++) {
                // The logarithm weighs a small value as much as a large one; the weight ties each value to its row.
                double number = numbers.getDouble(index);
                floatCheck += (1 + Byte.toUnsignedInt(hash[index % DIGEST_BYTES]) / 256.0)
                        * Math.copySign(StrictMath.log1p(Math.abs(number)), number);
                floats++;
            }
            if (!numbers.isEmpty()) {
                approximateRows.add(new ApproximateRow(new BigInteger(1, hash), numbers));
            }
        }
        rows += flat.size();
    }

    private static byte[] canonical(ColumnType type, FlatVector values, int row) {
        if (type.isBytes()) {
            return ((BytesVector) values).bytes(row);
        }
        String text = ValueText.of(type, values, row);
        boolean finite = type.isExactNumber()
                || (values instanceof DoubleVector doubles && Double.isFinite(doubles.values()[row]));
        return (finite
                        ? new BigDecimal(text).stripTrailingZeros().toString()
                        : type.utc() ? text.replace("+00", "") : text)
                .getBytes(UTF_8);
    }

    /** Call once, after the last row. */
    public AnswerDigest digest(Determinacy determinacy) {
        String anyOrder = "%032x".formatted(sumOfRowHashes.mod(BigInteger.ONE.shiftLeft(DIGEST_BYTES * Byte.SIZE)));
        return new AnswerDigest(
                rows,
                anyOrder,
                HexFormat.of().formatHex(orderHash.digest(), 0, DIGEST_BYTES),
                floats,
                floatCheck,
                determinacy);
    }

    /** Whether each sum of floats agrees within one part in a billion, which is stricter than the digests' check. */
    public boolean approximatelyEquals(AnswerFingerprint other) {
        Comparator<ApproximateRow> order = Comparator.comparing(ApproximateRow::exactPart)
                .thenComparing(ApproximateRow::numbers, DoubleArrayList::compareTo);
        approximateRows.sort(order);
        other.approximateRows.sort(order);
        return approximateRows.size() == other.approximateRows.size()
                && IntStream.range(0, approximateRows.size()).allMatch(row -> {
                    DoubleArrayList mine = approximateRows.get(row).numbers();
                    DoubleArrayList theirs = other.approximateRows.get(row).numbers();
                    return IntStream.range(0, mine.size())
                            .allMatch(index -> isClose(mine.getDouble(index), theirs.getDouble(index)));
                });
    }

    /** Whether two sums of floats differ by no more than the order of their terms can explain. */
    public static boolean isClose(double a, double b) {
        if (!Double.isFinite(a) || !Double.isFinite(b)) {
            return Double.compare(a, b) == 0;
        }
        return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.max(Math.abs(a), Math.abs(b)));
    }
}
