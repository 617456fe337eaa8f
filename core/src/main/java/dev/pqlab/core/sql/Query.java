package dev.pqlab.core.sql;

import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement bound to a schema: names are resolved and types checked, so only the data can make it fail.
 *
 * @param grouping null if the query does not aggregate
 * @param projections the result's columns, followed by any that only ORDER BY needs; over groups if there are groups
 * @param names one for each of the result's columns
 * @param order keys among the projections
 * @param limit {@link #NO_LIMIT} if there is none
 */
public record Query(
        ScanSpec scan,
        @Nullable Grouping grouping,
        List<Expression> projections,
        List<String> names,
        List<SortKey> order,
        long offset,
        long limit) {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /**
     * With no keys there is exactly one group, even of no rows.
     *
     * @param derived aggregates that are not taken of the rows, but worked out from those that are
     */
    public record Grouping(
            List<Expression> keys, List<Aggregate> aggregates, Condition having, Map<Aggregate, Expression> derived) {}

    public Schema resultSchema() {
        return new Schema(IntStream.range(0, names.size())
                .mapToObj(index ->
                        new Column(names.get(index), projections.get(index).type(), true))
                .toList());
    }

    /** How many rows, in final order, decide the result. */
    public long rowsNeeded() {
        return limit > NO_LIMIT - offset ? NO_LIMIT : offset + limit;
    }

    /** Whether a projection's last digits can depend on the order of the table's rows. */
    public boolean isApproximate(int projection) {
        return Aggregate.within(List.of(projections.get(projection))).stream().anyMatch(Aggregate::isApproximate);
    }
}
