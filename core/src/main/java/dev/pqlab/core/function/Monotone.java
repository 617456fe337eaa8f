package dev.pqlab.core.function;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import java.util.List;

/** Carries a zone through a function of one varying input that keeps, or reverses, the order of its input. */
final class Monotone {
    private Monotone() {}

    /** Where a function is monotone. */
    @FunctionalInterface
    interface Extent {
        Extent NOWHERE = (min, max) -> false;
        Extent EVERYWHERE = (min, max) -> true;

        boolean covers(Value min, Value max);
    }

    /** Whether a monotone function of these inputs has a zone to start from. */
    static boolean carriesOrder(List<Expression> inputs) {
        List<Expression> varying = varying(inputs);
        return varying.size() == 1
                && varying.get(0).canBeJudged()
                && varying.get(0).type().kind() != ColumnType.Kind.FLOAT;
    }

    private static List<Expression> varying(List<Expression> inputs) {
        return inputs.stream().filter(input -> !(input instanceof Literal)).toList();
    }

    /** The zone of a function that gives null exactly when an input is null. */
    static Zone zone(Expression function, List<Expression> inputs, Extent extent, Zones zones) {
        List<Expression> varying = varying(inputs);
        if (varying.size() != 1) {
            return Zone.UNKNOWN;
        }
        Expression input = varying.get(0);
        Zone zone = input.zone(zones);
        if (!zone.mayHaveValues()) {
            return zone;
        }
        Value min = zone.min();
        Value max = zone.max();
        // Floats stay out: their bounds hide NaN and the sign of zero.
        if (min == null || max == null || min instanceof Value.Real || !(min.equals(max) || extent.covers(min, max))) {
            return Zone.UNKNOWN;
        }
        FlatVector bounds = FlatVector.of(input.type(), 2);
        bounds.append(min);
        bounds.append(max);
        FlatVector ends = function.evaluate(Evaluator.knowing(varying, Batch.of(List.of(bounds), 2)))
                .flat();
        if (ends.hasNulls()) {
            return Zone.UNKNOWN;
        }
        int lower = ends.compare(0, ends, 1) <= 0 ? 0 : 1;
        return new Zone(ends.get(lower), ends.get(1 - lower), zone.mayHaveNulls(), true, false);
    }
}
