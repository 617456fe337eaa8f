package dev.pqlab.reader.workload;

import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.Value;
import java.util.List;

/** The form of a test against constants, which stays the same when its constants change. */
public enum SetKind {
    POINTS,
    RANGE,
    BELOW,
    FROM,
    /** Tests for null, negations and unions of ranges. */
    OTHER;

    public static SetKind of(ValueSet set) {
        List<Value> cuts = set.cuts();
        if (cuts.isEmpty() || set.hasNull()) {
            return OTHER;
        }
        if (cuts.size() == 1) {
            return set.startsInside() ? BELOW : FROM;
        }
        if (cuts.size() == 2
                && !set.startsInside()
                && !cuts.get(1).equals(cuts.get(0).next())) {
            return RANGE;
        }
        return set.points().isPresent() ? POINTS : OTHER;
    }
}
