package dev.pqlab.core.function;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Vector;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A function computed row by row, which gives null when any argument is null. Calls are equal by name and arguments. */
final class Call implements Expression {
    private final String name;
    private final List<Expression> arguments;
    private final ColumnType type;
    private final Kernel kernel;
    private Monotone.Extent monotone = Monotone.Extent.NOWHERE;
    private boolean fallible;
    private boolean keepsValues;

    /** Appends the result for one row, in which no argument is null. */
    @FunctionalInterface
    interface Kernel {
        void append(Row arguments, FlatVector out);
    }

    /** The arguments of one row. */
    static final class Row {
        private final FlatVector[] vectors;
        private int row;

        private Row(FlatVector[] vectors) {
            this.vectors = vectors;
        }

        int index() {
            return row;
        }

        FlatVector vector(int argument) {
            return vectors[argument];
        }

        BytesVector bytes(int argument) {
            return (BytesVector) vectors[argument];
        }

        String text(int argument) {
            return bytes(argument).text(row);
        }

        /** The value, or the nearest that fits a long. */
        long integer(int argument) {
            LongVector longs = (LongVector) vectors[argument];
            return longs.isWide(row) ? longs.big(row).signum() * Long.MAX_VALUE : longs.values()[row];
        }

        BigInteger big(int argument) {
            return ((LongVector) vectors[argument]).big(row);
        }

        double real(int argument) {
            return ((DoubleVector) vectors[argument]).values()[row];
        }

        private boolean hasNull() {
            for (FlatVector vector : vectors) {
                if (vector.isNull(row)) {
                    return true;
                }
            }
            return false;
        }
    }

    Call(String name, List<Expression> arguments, ColumnType type, Kernel kernel) {
        this.name = name;
        this.arguments = List.copyOf(arguments);
        this.type = type;
        this.kernel = kernel;
    }

    static Call ofLong(String name, List<Expression> arguments, ColumnType type, ToLongFunction<Row> function) {
        return new Call(name, arguments, type, (row, out) -> ((LongVector) out).append(function.applyAsLong(row)));
    }

    static Call ofText(String name, List<Expression> arguments, Function<Row, String> function) {
        return new Call(
                name, arguments, ColumnType.TEXT, (row, out) -> ((BytesVector) out).append(function.apply(row)));
    }

    /** Declares where the function keeps or reverses order, which lets min and max judge it. For use while building. */
    Call monotone(Monotone.Extent extent) {
        monotone = extent;
        return this;
    }

    /** Declares that each result is its argument, in another type. For use while building. */
    Call keepingValues() {
        keepsValues = true;
        return this;
    }

    /** Declares that the kernel refuses some values. For use while building. */
    Call fallible() {
        fallible = true;
        return this;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public List<Expression> inputs() {
        return arguments;
    }

    @Override
    public boolean canFail() {
        return fallible || Expression.super.canFail();
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        Row row = new Row(arguments.stream()
                .map(argument -> rows.valuesOf(argument).flat())
                .toArray(FlatVector[]::new));
        FlatVector out = FlatVector.of(type, rows.size());
        try {
            for (; row.row < rows.size(); row.row++) {
                if (row.hasNull()) {
                    out.appendNull();
                } else {
                    kernel.append(row, out);
                }
            }
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadRequestException(name + ": a value is out of range (" + e.getMessage() + ")", e);
        }
        return out;
    }

    @Override
    public Zone zone(Zones zones) {
        try {
            return keepsValues ? arguments.get(0).zone(zones) : Monotone.zone(this, arguments, monotone, zones);
        } catch (BadRequestException boundRefused) {
            // A bound need not be a value that occurs, so refusing it says nothing of the rows.
            return Zone.UNKNOWN;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Call call && name.equals(call.name) && arguments.equals(call.arguments);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + arguments.hashCode();
    }

    @Override
    public boolean canBeJudged() {
        return keepsValues
                ? arguments.get(0).canBeJudged()
                : !monotone.equals(Monotone.Extent.NOWHERE) && Monotone.carriesOrder(arguments);
    }

    @Override
    public Optional<String> function() {
        return Optional.of(name.split(" ", 2)[0]);
    }
}
