package dev.pqlab.core.function;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * Adds, subtracts, multiplies or divides the numbers as they are stored; {@link Operators} lines up their scales first.
 * Exact results never overflow.
 */
record Arithmetic(Operator operator, Expression left, Expression right, ColumnType type) implements Expression {
    /** Division is only of floats. */
    enum Operator {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE
    }

    @Override
    public List<Expression> inputs() {
        return List.of(left, right);
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        FlatVector lefts = rows.valuesOf(left).flat();
        FlatVector rights = rows.valuesOf(right).flat();
        return lefts instanceof LongVector longs
                ? exact(longs, (LongVector) rights)
                : floating((DoubleVector) lefts, (DoubleVector) rights);
    }

    private LongVector exact(LongVector lefts, LongVector rights) {
        int size = lefts.size();
        LongVector results = new LongVector(size);
        results.extend(size);
        if (lefts.hasWide() || rights.hasWide() || !fitsLongs(lefts.values(), rights.values(), results.values())) {
            results.clear();
            for (int row = 0; row < size; row++) {
                BigInteger a = lefts.big(row);
                BigInteger b = rights.big(row);
                results.append(
                        operator == Operator.ADD
                                ? a.add(b)
                                : operator == Operator.SUBTRACT ? a.subtract(b) : a.multiply(b));
            }
        }
        results.copyNulls(lefts);
        results.copyNulls(rights);
        return results;
    }

    /** Computes in longs, and returns false if any result overflowed. */
    private boolean fitsLongs(long[] a, long[] b, long[] results) {
        long overflow = 0;
        if (operator == Operator.MULTIPLY) {
            for (int row = 0; row < results.length; row++) {
                long product = a[row] * b[row];
                overflow |= Math.multiplyHigh(a[row], b[row]) ^ (product >> 63);
                results[row] = product;
            }
            return overflow == 0;
        }
        if (operator == Operator.ADD) {
            for (int row = 0; row < results.length; row++) {
                long sum = a[row] + b[row];
                overflow |= (a[row] ^ sum) & (b[row] ^ sum);
                results[row] = sum;
            }
        } else {
            for (int row = 0; row < results.length; row++) {
                long difference = a[row] - b[row];
                overflow |= (a[row] ^ b[row]) & (a[row] ^ difference);
                results[row] = difference;
            }
        }
        return overflow >= 0;
    }

    private DoubleVector floating(DoubleVector lefts, DoubleVector rights) {
        int size = lefts.size();
        DoubleVector out = new DoubleVector(size);
        out.extend(size);
        double[] a = lefts.values();
        double[] b = rights.values();
        double[] results = out.values();
        for (int row = 0; row < size; row++) {
            results[row] = operator == Operator.ADD
                    ? a[row] + b[row]
                    : operator == Operator.SUBTRACT
                            ? a[row] - b[row]
                            : operator == Operator.MULTIPLY ? a[row] * b[row] : a[row] / b[row];
        }
        for (int row = 0; type.width() < Double.SIZE && row < size; row++) {
            results[row] = (float) results[row];
        }
        out.copyNulls(lefts);
        out.copyNulls(rights);
        return out;
    }

    @Override
    public Zone zone(Zones zones) {
        return Monotone.zone(this, inputs(), Monotone.Extent.EVERYWHERE, zones);
    }

    @Override
    public boolean canBeJudged() {
        return Monotone.carriesOrder(inputs());
    }

    @Override
    public Optional<String> function() {
        String name = switch (operator) {
            case ADD, SUBTRACT -> "addition";
            case MULTIPLY -> "multiplication";
            case DIVIDE -> "division";
        };
        return Optional.of(name);
    }
}
