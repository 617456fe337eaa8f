package dev.pqlab.core.expression;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Vector;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * An aggregate function's result for each group. It has values only in an {@link Evaluator} that knows the groups.
 *
 * @param argument a constant for {@code count(*)}
 */
public record Aggregate(Kind kind, Expression argument, boolean distinct) implements Expression {
    /** The aggregate functions. All ignore nulls. */
    public enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX
    }

    @Override
    public ColumnType type() {
        ColumnType input = argument.type();
        return switch (kind) {
            case COUNT -> ColumnType.BIGINT;
            case AVG -> ColumnType.DOUBLE;
            case MIN, MAX -> input;
            case SUM ->
                switch (input.kind()) {
                    case FLOAT -> ColumnType.DOUBLE;
                    case DECIMAL -> ColumnType.decimal(ColumnType.WIDEST_DECIMAL, input.scale());
                    default -> ColumnType.HUGEINT;
                };
        };
    }

    /** The aggregates within some terms, without repeats. */
    public static Set<Aggregate> within(List<? extends Term> terms) {
        Set<Aggregate> found = new LinkedHashSet<>();
        terms.forEach(
                term -> found.addAll(term instanceof Aggregate aggregate ? Set.of(aggregate) : within(term.inputs())));
        return found;
    }

    /** Whether the last digits of the result can depend on the order of the rows. */
    public boolean isApproximate() {
        return (kind == Kind.SUM || kind == Kind.AVG) && argument.type().kind() == ColumnType.Kind.FLOAT;
    }

    @Override
    public List<Expression> inputs() {
        return List.of(argument);
    }

    @Override
    public Vector evaluate(Evaluator rows) {
        throw new IllegalStateException("an aggregate has no value for single rows");
    }
}
