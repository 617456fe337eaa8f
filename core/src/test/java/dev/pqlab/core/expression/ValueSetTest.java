package dev.pqlab.core.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Sets, their vector kernels and their verdicts, against plain membership over a few awkward values. */
class ValueSetTest {
    static Stream<Arguments> universes() {
        BigInteger longs = BigInteger.ONE.shiftLeft(63);
        Stream<BigInteger> edges = Stream.of(longs.negate(), BigInteger.ZERO, longs)
                .flatMap(edge -> IntStream.rangeClosed(-2, 1).mapToObj(step -> edge.add(BigInteger.valueOf(step))));
        return Stream.of(
                Arguments.of(ColumnType.HUGEINT, edges.map(Value.Exact::new).toList()),
                Arguments.of(
                        ColumnType.DOUBLE,
                        Stream.of(
                                        Double.NEGATIVE_INFINITY,
                                        -1.0,
                                        -Double.MIN_VALUE,
                                        -0.0,
                                        0.0,
                                        Double.MIN_VALUE,
                                        Double.POSITIVE_INFINITY,
                                        Double.NaN)
                                .map(Value.Real::new)
                                .toList()),
                Arguments.of(
                        ColumnType.TEXT,
                        Stream.of("", "\0", "a", "a\0", "ab", "é", "\uFF21", "😀")
                                .map(Value::of)
                                .toList()));
    }

    @ParameterizedTest
    @MethodSource("universes")
    void marksAndVerdictsAgreeWithMembership(ColumnType type, List<Value> ascending) {
        Random random = new Random(7);
        FlatVector column = FlatVector.of(type, 0);
        ascending.forEach(column::append);
        column.appendNull();
        for (int round = 0; round < 500; round++) {
            ValueSet set = ValueSet.EMPTY;
            boolean[] member = new boolean[column.size()];
            for (int step = random.nextInt(5); step >= 0; step--) {
                Value cut = ascending.get(random.nextInt(ascending.size()));
                boolean strict = random.nextBoolean();
                boolean flipped = random.nextBoolean();
                boolean both = random.nextBoolean();
                ValueSet half = ValueSet.from(strict ? cut.next() : cut);
                half = flipped ? half.complement() : half;
                set = both ? set.and(half) : set.or(half);
                for (int row = 0; row < member.length; row++) {
                    boolean inHalf =
                            flipped != (!column.isNull(row) && column.get(row).compareTo(cut) >= (strict ? 1 : 0));
                    member[row] = both ? member[row] && inHalf : member[row] || inHalf;
                }
            }
            Condition condition = new InSet(new ColumnRef(0, type), set);
            byte[] marks = new Evaluator(Batch.of(List.of(column), column.size())).marksOf(condition);
            assertThat(IntStream.range(0, member.length).allMatch(row -> member[row] == (marks[row] == 1)))
                    .as("round %d", round)
                    .isTrue();

            int low = random.nextInt(ascending.size());
            int high = low + random.nextInt(ascending.size() - low);
            Verdict verdict = condition.judge(slot -> Zone.between(ascending.get(low), ascending.get(high)));
            Verdict truth = IntStream.rangeClosed(low, high)
                    .mapToObj(row -> Verdict.of(member[row]))
                    .reduce(Verdict::merge)
                    .orElseThrow();
            assertThat(verdict)
                    .as("round %d", round)
                    .isIn(low == high ? List.of(truth) : List.of(truth, Verdict.MAYBE));
        }
    }

    @Test
    void boundsProveNothingAboutNullsOrNaN() {
        ValueSet belowTen = ValueSet.from(new Value.Real(10)).otherValues();
        Value one = new Value.Real(1);
        assertThat(belowTen.judge(new Zone(one, one, false, true, false))).isEqualTo(Verdict.ALL_ROWS);
        assertThat(belowTen.judge(new Zone(one, one, true, true, false))).isEqualTo(Verdict.MAYBE);
        assertThat(belowTen.judge(new Zone(one, one, false, true, true))).isEqualTo(Verdict.MAYBE);
        assertThat(belowTen.otherValues().judge(new Zone(one, one, true, true, false)))
                .isEqualTo(Verdict.NO_ROWS);
        assertThat(belowTen.otherValues().judge(new Zone(one, one, true, true, true)))
                .isEqualTo(Verdict.MAYBE);
        assertThat(belowTen.judge(Zone.ONLY_NULLS)).isEqualTo(Verdict.NO_ROWS);
        assertThat(belowTen.judge(Zone.UNKNOWN)).isEqualTo(Verdict.MAYBE);
    }
}
