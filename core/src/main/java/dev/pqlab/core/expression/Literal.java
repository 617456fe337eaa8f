package dev.pqlab.core.expression;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A constant. A null takes on the type of whatever it meets. */
public record Literal(ColumnType type, @Nullable Value value) implements Expression {
    public static final Literal NULL = new Literal(ColumnType.INT, null);

    public static Literal of(String text) {
        return new Literal(ColumnType.TEXT, Value.of(text));
    }

    public static Literal of(boolean truth) {
        return new Literal(ColumnType.BOOLEAN, Value.of(truth ? 1 : 0));
    }

    /** An integer or a decimal, with exactly the digits given. */
    public static Literal of(BigDecimal number) {
        BigDecimal exact = number.setScale(Math.max(0, number.scale()));
        int bits = exact.unscaledValue().bitLength();
        ColumnType integer =
                bits < Integer.SIZE ? ColumnType.INT : bits < Long.SIZE ? ColumnType.BIGINT : ColumnType.HUGEINT;
        ColumnType decimal = ColumnType.decimal(Math.max(exact.precision(), exact.scale()), exact.scale());
        return new Literal(exact.scale() == 0 ? integer : decimal, new Value.Exact(exact.unscaledValue()));
    }

    /** The expression's value if all its inputs are constants, else the expression. */
    public static Expression fold(Expression expression) {
        if (!expression.inputs().stream().allMatch(Literal.class::isInstance)) {
            return expression;
        }
        Evaluator oneRow = new Evaluator(Batch.of(List.of(), 1));
        return new Literal(expression.type(), expression.evaluate(oneRow).flat().get(0));
    }

    public static boolean isNull(Expression expression) {
        return expression instanceof Literal literal && literal.value == null;
    }

    /** The text, if the expression is a text constant. */
    public static Optional<String> textOf(Expression expression) {
        return expression instanceof Literal literal
                        && literal.type.equals(ColumnType.TEXT)
                        && literal.value instanceof Value.Bytes bytes
                ? Optional.of(bytes.text())
                : Optional.empty();
    }

    /** The number, if the expression is an integer constant that fits a long. */
    public static OptionalLong integerOf(Expression expression) {
        return expression instanceof Literal literal
                        && literal.type.kind() == ColumnType.Kind.INTEGER
                        && literal.value instanceof Value.Exact exact
                        && exact.units().bitLength() < Long.SIZE
                ? OptionalLong.of(exact.units().longValue())
                : OptionalLong.empty();
    }

    @Override
    public List<Term> inputs() {
        return List.of();
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        return RunVector.of(type, value, rows.size());
    }

    @Override
    public Zone zone(Zones zones) {
        return Zone.of(value);
    }

    @Override
    public boolean canBeJudged() {
        return true;
    }
}
