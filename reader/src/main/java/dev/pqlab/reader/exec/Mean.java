package dev.pqlab.reader.exec;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;

/** A sum over a count, rounded as {@code avg} rounds it. */
public record Mean(Expression sum, Expression count) implements Expression {
    @Override
    public ColumnType type() {
        return ColumnType.DOUBLE;
    }

    @Override
    public List<Expression> inputs() {
        return List.of(sum, count);
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        FlatVector sums = rows.valuesOf(sum).flat();
        long[] counts = ((LongVector) rows.valuesOf(count).flat()).values();
        DoubleVector means = new DoubleVector(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            if (sums.isNull(row)) {
                means.appendNull();
            } else {
                means.append(
                        sums instanceof LongVector exact
                                ? of(exact.big(row), sum.type().scale(), counts[row])
                                : ((DoubleVector) sums).values()[row] / (double) counts[row]);
            }
        }
        return means;
    }

    /** The double nearest to the exact mean. */
    static double of(BigInteger sum, int scale, long values) {
        double divisor = (double) values * Math.pow(10, scale);
        boolean bothExact = sum.bitLength() <= 53 && divisor < 0x1p53;
        return bothExact
                ? sum.doubleValue() / divisor
                : new BigDecimal(sum, scale)
                        .divide(BigDecimal.valueOf(values), MathContext.DECIMAL128)
                        .doubleValue();
    }
}
