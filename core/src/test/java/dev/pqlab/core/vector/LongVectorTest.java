package dev.pqlab.core.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Wide values are checked against BigInteger, on both sides of each limit. */
class LongVectorTest {
    private static final List<BigInteger> NUMBERS = IntStream.of(
                    0, 7, 8, 31, 62, 63, 64, 65, 71, 72, 126, 127, 128, 200)
            .mapToObj(BigInteger.ONE::shiftLeft)
            .flatMap(power -> Stream.of(
                    power,
                    power.subtract(BigInteger.ONE.shiftLeft(63)),
                    power.subtract(BigInteger.ONE.shiftLeft(64)),
                    power.subtract(BigInteger.ONE.shiftLeft(65))))
            .flatMap(number -> Stream.of(number, number.negate()))
            .flatMap(number -> Stream.of(number.subtract(BigInteger.ONE), number, number.add(BigInteger.ONE)))
            .toList();

    private static LongVector vector() {
        LongVector vector = new LongVector(0);
        NUMBERS.forEach(vector::append);
        return vector;
    }

    @Test
    void valuesKeepTheirOrderAndTheirSum() {
        LongVector vector = (LongVector) vector().copy();

        for (int row = 0; row < NUMBERS.size(); row++) {
            assertThat(vector.big(row)).isEqualTo(NUMBERS.get(row));
            assertThat(vector.isWide(row)).isEqualTo(NUMBERS.get(row).bitLength() >= Long.SIZE);
            assertThat(((LongVector) vector.slice(0, row)).sum())
                    .isEqualTo(NUMBERS.stream().limit(row).reduce(BigInteger.ZERO, BigInteger::add));
            for (int other = 0; other < NUMBERS.size(); other++) {
                assertThat(Integer.signum(vector.compare(row, vector, other)))
                        .isEqualTo(NUMBERS.get(row).compareTo(NUMBERS.get(other)));
            }
        }
    }

    @Test
    void bytesOfAnyLengthAreTwosComplement() {
        LongVector vector = vector();

        for (int row = 0; row < NUMBERS.size(); row++) {
            assertThat(vector.byteLength(row)).isEqualTo(NUMBERS.get(row).toByteArray().length);
            for (int length = vector.byteLength(row); length < 30; length++) {
                byte[] bytes = new byte[length + 2];
                vector.putBytes(row, bytes, 1, length);
                LongVector back = new LongVector(0);
                back.appendBytes(bytes, 1, length);

                assertThat(new BigInteger(bytes, 1, length)).isEqualTo(NUMBERS.get(row));
                assertThat(back.compare(0, vector, row)).isZero();
                assertThat(back.hash(0)).isEqualTo(vector.hash(row));
            }
        }
    }
}
