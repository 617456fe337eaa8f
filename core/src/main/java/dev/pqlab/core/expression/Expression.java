package dev.pqlab.core.expression;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Vector;

/** Gives a value for each row. */
public interface Expression extends Term {
    ColumnType type();

    /** Callers use {@link Evaluator#valuesOf}, which adds sharing and work on encoded data. */
    Vector evaluate(Evaluator rows);

    /** What is certain of the results, given what is certain of the columns. */
    default Zone zone(Zones zones) {
        return Zone.UNKNOWN;
    }
}
