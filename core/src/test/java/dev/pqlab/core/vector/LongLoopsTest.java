package dev.pqlab.core.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongLoopsTest {
    private static final long[] EDGES = {
        Long.MIN_VALUE, Long.MIN_VALUE + 1, -(1L << 62), -(1L << 32), -1, 0, 1, 1L << 32, 1L << 62, Long.MAX_VALUE
    };

    private static long[] values(int size) {
        Random random = new Random(size);
        return LongStream.generate(() -> random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextLong())
                .limit(size)
                .toArray();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 4095, 4096, 4097, 9000})
    void sumsExactly(int size) {
        long[] values = values(size + 5);
        assertThat(LongLoops.sum(values, size))
                .isEqualTo(Arrays.stream(values, 0, size)
                        .mapToObj(BigInteger::valueOf)
                        .reduce(BigInteger.ZERO, BigInteger::add));
    }

    @ParameterizedTest
    @ValueSource(ints = {33, 4096, 4097})
    void marksRangesOfAnyWidth(int size) {
        long[] values = values(size);
        for (long first : EDGES) {
            for (long end : EDGES) {
                for (boolean inside : new boolean[] {true, false}) {
                    byte[] marks = new byte[size];
                    byte[] expected = new byte[size];
                    LongLoops.markRange(values, size, first, end, inside, marks);
                    for (int row = 0; row < size; row++) {
                        long value = values[row];
                        boolean within = first <= end ? value >= first && value < end : value >= first || value < end;
                        expected[row] = (byte) (within == inside ? 1 : 0);
                    }
                    assertThat(marks).as("%d to %d", first, end).isEqualTo(expected);
                }
            }
        }
    }
}
