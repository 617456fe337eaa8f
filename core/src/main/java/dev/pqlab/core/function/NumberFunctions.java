package dev.pqlab.core.function;

import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.ColumnType.Kind;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Functions of numbers. Rounding an integer or decimal is exact, with halves going away from zero. */
final class NumberFunctions {
    private static final int MOST_DIGITS = 300;

    private NumberFunctions() {}

    static void register(Functions functions) {
        functions.add("abs", 1, 1, call -> abs(call.number(0)));
        functions.add(
                "sign",
                1,
                1,
                call -> Call.ofLong(
                                "sign",
                                List.of(call.number(0)),
                                ColumnType.INT,
                                row -> row.vector(0) instanceof DoubleVector
                                        ? (long) Math.signum(row.real(0))
                                        : Long.signum(row.integer(0)))
                        .monotone(Monotone.Extent.EVERYWHERE));
        functions.add(
                "round",
                1,
                2,
                call -> round(call.number(0), call.count() == 1 ? 0 : call.constantInteger(1), RoundingMode.HALF_UP));
        functions.add("floor", 1, 1, call -> round(call.number(0), 0, RoundingMode.FLOOR));
        functions.add("ceil ceiling", 1, 1, call -> round(call.number(0), 0, RoundingMode.CEILING));
        functions.add("trunc", 1, 1, call -> round(call.number(0), 0, RoundingMode.DOWN));
        functions.add("mod", 2, 2, call -> Operators.remainder(call.any(0), call.any(1)));
        functions.add("sqrt", 1, 1, call -> ofDouble(call, StrictMath::sqrt));
        functions.add("exp", 1, 1, call -> ofDouble(call, StrictMath::exp));
        functions.add("ln", 1, 1, call -> ofDouble(call, StrictMath::log));
        functions.add("log10", 1, 1, call -> ofDouble(call, StrictMath::log10));
        functions.add(
                "power pow",
                2,
                2,
                call -> new Call(
                        "power",
                        doubles(call),
                        ColumnType.DOUBLE,
                        (row, out) -> ((DoubleVector) out).append(StrictMath.pow(row.real(0), row.real(1)))));
    }

    private static List<Expression> doubles(CallArguments call) {
        return IntStream.range(0, call.count())
                .mapToObj(index -> Casts.cast(call.number(index), ColumnType.DOUBLE))
                .toList();
    }

    private static Expression ofDouble(CallArguments call, DoubleUnaryOperator function) {
        return new Call(
                call.function(),
                doubles(call),
                ColumnType.DOUBLE,
                (row, out) -> ((DoubleVector) out).append(function.applyAsDouble(row.real(0))));
    }

    private static Expression abs(Expression number) {
        ColumnType type = number.type().kind() == Kind.INTEGER ? ColumnType.HUGEINT : number.type();
        Value zero = Value.of(0);
        return new Call("abs", List.of(number), type, (row, out) -> {
                    if (out instanceof DoubleVector doubles) {
                        doubles.append(Math.abs(row.real(0)));
                    } else if (Math.abs(row.integer(0) / 2) < Long.MAX_VALUE / 2) {
                        ((LongVector) out).append(Math.abs(row.integer(0)));
                    } else {
                        ((LongVector) out).append(row.big(0).abs());
                    }
                })
                .monotone((min, max) -> min.compareTo(zero) >= 0 || max.compareTo(zero) <= 0);
    }

    private static Expression round(Expression number, long requestedDigits, RoundingMode mode) {
        int digits = (int) Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, requestedDigits));
        String name = "round " + mode + " to " + digits;
        ColumnType from = number.type();
        if (from.kind() == Kind.FLOAT) {
            double unit = Math.pow(10, Math.abs(digits));
            return new Call(name, List.of(number), from, (row, out) -> {
                double value = row.real(0);
                double rounded = digits < 0 ? whole(value / unit, mode) * unit : whole(value * unit, mode) / unit;
                double result = Double.isFinite(rounded) ? rounded : value;
                ((DoubleVector) out).append(from.width() < Double.SIZE ? (float) result : result);
            });
        }
        if (digits >= from.scale()) {
            return number;
        }
        ColumnType type = from.kind() == Kind.INTEGER
                ? ColumnType.HUGEINT
                : ColumnType.decimal(ColumnType.WIDEST_DECIMAL, Math.max(0, digits));
        return new Call(
                        name,
                        List.of(number),
                        type,
                        (row, out) -> ((LongVector) out)
                                .append(new BigDecimal(row.big(0), from.scale())
                                        .setScale(digits, mode)
                                        .setScale(type.scale())
                                        .unscaledValue()))
                .monotone(Monotone.Extent.EVERYWHERE);
    }

    private static double whole(double number, RoundingMode mode) {
        double size = Math.abs(number);
        return switch (mode) {
            case FLOOR -> Math.floor(number);
            case CEILING -> Math.ceil(number);
            case DOWN -> Math.copySign(Math.floor(size), number);
            default -> Math.copySign(size - Math.floor(size) >= 0.5 ? Math.ceil(size) : Math.floor(size), number);
        };
    }
}
