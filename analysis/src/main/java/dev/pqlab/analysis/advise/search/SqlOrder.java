package dev.pqlab.analysis.advise.search;

import dev.pqlab.writer.order.RowOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order that any engine's ORDER BY can give: by a tree's leaves if there is a tree, and then by keys. */
public record SqlOrder(@Nullable TreeNode tree, List<OrderTerm> keys) {
    public static final SqlOrder AS_IS = new SqlOrder(null, List.of());

    /** With no more than so many leaves. */
    public SqlOrder coarsened(int mostLeaves) {
        return tree == null ? this : new SqlOrder(tree.top(mostLeaves), keys);
    }

    public RowOrder rowOrder() {
        String sort = keys.isEmpty() ? null : OrderTerm.list(keys, SqlDialect.PQLAB);
        if (tree != null) {
            return new RowOrder.ByTree(tree.cutTree(), sort);
        }
        return sort == null ? RowOrder.AS_IS : new RowOrder.Sorted(sort);
    }

    /** What follows ORDER BY, in pieces between which a line may end. As in pqlab, nulls come last and ties keep their order. */
    public List<String> orderBy(SqlDialect dialect) {
        List<String> pieces = new ArrayList<>(tree == null ? List.of() : tree.leafNumber(dialect));
        if (tree != null) {
            pieces.add(pieces.remove(pieces.size() - 1) + ",");
        }
        keys.forEach(key -> pieces.add(key.in(dialect) + (dialect == SqlDialect.SPARK ? " NULLS LAST," : ",")));
        if (!pieces.isEmpty()) {
            pieces.add(dialect == SqlDialect.SPARK ? "monotonically_increasing_id()" : "row_number() OVER ()");
        }
        return pieces;
    }
}
