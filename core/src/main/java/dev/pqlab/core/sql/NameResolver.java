package dev.pqlab.core.sql;

import dev.pqlab.core.expression.Expression;
import java.util.List;

/** Says what the parts of a dotted name stand for, or throws. */
@FunctionalInterface
public interface NameResolver {
    Expression resolve(List<String> parts);

    /** Within an aggregate, a column hides any alias of its name. */
    default NameResolver withinAggregate() {
        return this;
    }
}
