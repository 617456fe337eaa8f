package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Junction;
import java.util.List;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;

/**
 * Binds as much of a filter as some columns can decide. Whatever else it names is taken to be true.
 *
 * @param withinOr whether to look inside an OR that also names other columns
 */
record PartialFilter(Scope scope, boolean withinOr) {
    ScanSpec of(List<net.sf.jsqlparser.expression.Expression> nodes) {
        Conjuncts filter = new Conjuncts();
        nodes.forEach(node -> filter.add(weakened(node), ""));
        return scope.scan(filter.merged(), List.of());
    }

    private Condition weakened(net.sf.jsqlparser.expression.Expression written) {
        var node = Nodes.unwrap(written);
        if (node instanceof AndExpression || (withinOr && node instanceof OrExpression)) {
            boolean all = node instanceof AndExpression;
            return Junction.of(
                    all,
                    Nodes.operands(node, all ? AndExpression.class : OrExpression.class).stream()
                            .map(this::weakened)
                            .toList());
        }
        try {
            Condition bound = new ExpressionBinder(parts -> scope.find(parts).orElseThrow(() -> scope.unknown(parts)))
                    .conditions()
                    .bind(node, false);
            return Aggregate.within(List.of(bound)).isEmpty() ? bound : Junction.TRUE;
        } catch (BadRequestException ofOtherColumns) {
            return Junction.TRUE;
        }
    }
}
