package dev.pqlab.core.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.schema.Value;
import dev.pqlab.core.work.Workers;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockOrderTest {
    private static final int ROWS = 300_000;

    @Test
    void gathersTheSameValuesAfterMovingThem() {
        Random random = new Random(5);
        LongVector numbers = new LongVector(0);
        DoubleVector reals = new DoubleVector(0);
        BytesVector texts = new BytesVector(0);
        for (int row = 0; row < ROWS; row++) {
            // Nulls and wide numbers stop early, so their side arrays are shorter than the columns.
            boolean odd = row < ROWS / 2 && random.nextInt(9) == 0;
            numbers.append(
                    odd
                            ? row % 2 == 0
                                    ? null
                                    : new Value.Exact(BigInteger.valueOf(row).shiftLeft(70))
                            : Value.of(row));
            reals.append(odd ? null : new Value.Real(row));
            texts.append(odd ? null : Value.of("x".repeat(row % 23) + row));
        }
        Batch rows = Batch.of(
                List.of(
                        numbers,
                        reals,
                        texts,
                        new DictionaryVector(
                                new Dictionary(texts.copy()),
                                random.ints(ROWS, 0, ROWS).toArray(),
                                ROWS,
                                true)),
                ROWS);
        int[] order = IntArrays.shuffle(IntStream.range(0, ROWS).toArray(), random);
        int[] asked = order.clone();
        Batch expected = rows.select(order, ROWS).flat();

        BlockOrder.apply(rows, order, Workers.allCores());

        assertThat(Arrays.equals(order, asked)).isFalse();
        Batch found = rows.select(order, ROWS).flat();
        for (int column = 0; column < rows.width(); column++) {
            FlatVector wanted = expected.column(column).flat();
            FlatVector moved = found.column(column).flat();
            assertThat(IntStream.range(0, ROWS).filter(row -> !Objects.equals(wanted.get(row), moved.get(row))))
                    .isEmpty();
        }
    }
}
