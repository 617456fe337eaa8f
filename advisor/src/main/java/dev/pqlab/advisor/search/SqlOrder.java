package dev.pqlab.advisor.search;

import dev.pqlab.writer.order.RowOrder;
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
}
