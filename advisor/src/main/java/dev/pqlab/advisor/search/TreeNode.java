package dev.pqlab.advisor.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.writer.order.CutTree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a fitted tree, and all below it.
 *
 * @param rows how many of the table's rows it holds
 * @param alive the query boxes that min and max cannot keep from it
 */
public record TreeNode(double rows, BitSet alive, @Nullable Split split, boolean endsRowGroup) {
    /**
     * Where a node is cut.
     *
     * @param cut the first value of the high side; null to part the nulls from the values
     * @param nulls whether the node holds nulls on this axis. They lie on the high side
     */
    record Cut(OrderTerm key, ColumnType type, @Nullable Value cut, boolean nulls) {
        String test(boolean low, SqlDialect dialect) {
            String name = key.in(dialect);
            if (cut == null) {
                return name + (low ? " IS NOT NULL" : " IS NULL");
            }
            return name
                    + (low ? " < " : " >= ")
                    + dialect.constant(type, cut)
                    + (!low && nulls ? " OR " + name + " IS NULL" : "");
        }
    }

    record Split(Cut cut, boolean lowFirst, TreeNode first, TreeNode second) {}

    TreeNode asLeaf() {
        return new TreeNode(rows, alive, null, endsRowGroup);
    }

    TreeNode withBranches(TreeNode first, TreeNode second) {
        return new TreeNode(
                rows, alive, new Split(requireNonNull(split).cut(), split.lowFirst(), first, second), endsRowGroup);
    }

    /** The same node with its branches the other way round. */
    TreeNode mirrored() {
        return new TreeNode(
                rows,
                alive,
                new Split(
                        requireNonNull(split).cut(),
                        !split.lowFirst(),
                        /* first= */ split.second(),
                        /* second= */ split.first()),
                endsRowGroup);
    }

    TreeNode endingRowGroup() {
        return new TreeNode(rows, alive, split, true);
    }

    TreeNode firstLeaf() {
        return split == null ? this : split.first().firstLeaf();
    }

    TreeNode lastLeaf() {
        return split == null ? this : split.second().lastLeaf();
    }

    /** Each node before its branches. */
    Stream<TreeNode> nodes() {
        List<TreeNode> nodes = new ArrayList<>();
        for (Deque<TreeNode> open = new ArrayDeque<>(List.of(this)); !open.isEmpty(); ) {
            TreeNode node = open.pop();
            nodes.add(node);
            if (node.split != null) {
                open.push(node.split.second());
                open.push(node.split.first());
            }
        }
        return nodes.stream();
    }

    public int leaves() {
        return (int) nodes().filter(node -> node.split == null).count();
    }

    /** The top of the tree, down to where it has so many leaves. The largest nodes are opened first. */
    TreeNode top(int mostLeaves) {
        double smallest = nodes().filter(node -> node.split != null)
                .map(TreeNode::rows)
                .sorted(Comparator.reverseOrder())
                .skip(mostLeaves - 1L)
                .findFirst()
                .orElse(0.0);
        return above(smallest);
    }

    private TreeNode above(double fewestRows) {
        return split == null || rows <= fewestRows
                ? asLeaf()
                : withBranches(split.first().above(fewestRows), split.second().above(fewestRows));
    }

    CutTree cutTree() {
        List<String> steps = new ArrayList<>();
        addSteps(steps);
        steps.set(steps.size() - 1, CutTree.ROW_GROUP);
        return new CutTree(steps);
    }

    private void addSteps(List<String> steps) {
        steps.add(split == null ? CutTree.PAGE : split.cut().test(split.lowFirst(), SqlDialect.PQLAB));
        if (split != null) {
            split.first().addSteps(steps);
            split.second().addSteps(steps);
        }
        if (endsRowGroup) {
            steps.set(steps.size() - 1, CutTree.ROW_GROUP);
        }
    }

    /** A CASE that gives the number of a row's leaf, in pieces. */
    public List<String> leafNumber(SqlDialect dialect) {
        List<String> pieces = new ArrayList<>();
        addCase(dialect, new AtomicInteger(), pieces);
        return pieces;
    }

    private void addCase(SqlDialect dialect, AtomicInteger leaves, List<String> pieces) {
        if (split == null) {
            pieces.add(String.valueOf(leaves.getAndIncrement()));
            return;
        }
        pieces.add("CASE");
        TreeNode node = this;
        for (Split next = split; next != null; node = next.second(), next = node.split) {
            pieces.add("WHEN " + next.cut().test(next.lowFirst(), dialect) + " THEN");
            next.first().addCase(dialect, leaves, pieces);
        }
        pieces.add("ELSE " + leaves.getAndIncrement() + " END");
    }
}
