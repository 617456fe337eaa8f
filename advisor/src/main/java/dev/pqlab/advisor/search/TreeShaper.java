package dev.pqlab.advisor.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.estimate.BlockPrices;
import dev.pqlab.advisor.estimate.SizeRanking;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Finishes a grown tree: which branch comes first, which cuts pay, and where row groups end. */
final class TreeShaper {
    private final List<QueryBox> boxes;
    private final boolean paged;
    private final double footer;

    /** A tree, and what the workload pays for it. */
    record Shaped(TreeNode tree, double cost) {}

    TreeShaper(List<QueryBox> boxes, boolean paged) {
        this.boxes = boxes;
        this.paged = paged;
        footer = boxes.stream().mapToDouble(box -> box.prices().footer()).sum();
    }

    Shaped shape(TreeNode grown) {
        TreeNode oriented = oriented(grown, new BitSet(), new BitSet());
        if (!paged) {
            return rowGroups(oriented);
        }
        Shaped pages = pages(oriented);
        Shaped groups = rowGroups(pages.tree());
        return new Shaped(groups.tree(), pages.cost() + groups.cost());
    }

    private double sum(BitSet alive, ToDoubleFunction<BlockPrices> price) {
        double sum = 0;
        for (int box = alive.nextSetBit(0); box >= 0; box = alive.nextSetBit(box + 1)) {
            sum += price.applyAsDouble(boxes.get(box).prices());
        }
        return sum;
    }

    private double shared(BitSet one, BitSet other, ToDoubleFunction<BlockPrices> price) {
        BitSet both = (BitSet) one.clone();
        both.and(other);
        return sum(both, price);
    }

    /** Puts side by side the leaves that the same scans read, so that they make fewer requests and narrower blocks. */
    private TreeNode oriented(TreeNode node, BitSet before, BitSet after) {
        TreeNode.Split split = node.split();
        if (split == null) {
            return node;
        }
        BitSet low = split.first().alive();
        BitSet high = split.second().alive();
        boolean mirror = shared(before, high, BlockPrices::row) + shared(low, after, BlockPrices::row)
                > shared(before, low, BlockPrices::row) + shared(high, after, BlockPrices::row);
        TreeNode turned = mirror ? node.mirrored() : node;
        TreeNode.Split branches = requireNonNull(turned.split());
        TreeNode first = oriented(branches.first(), before, branches.second().alive());
        return turned.withBranches(
                first, oriented(branches.second(), first.lastLeaf().alive(), after));
    }

    /** Undoes the cuts whose pages cost more in headers and requests than they save. */
    private Shaped pages(TreeNode node) {
        Shaped whole = new Shaped(
                node.asLeaf(), sum(node.alive(), prices -> prices.row() * node.rows() + prices.page() + prices.run()));
        TreeNode.Split split = node.split();
        if (split == null) {
            return whole;
        }
        Shaped first = pages(split.first());
        Shaped second = pages(split.second());
        double cost = first.cost()
                + second.cost()
                - shared(
                        first.tree().lastLeaf().alive(),
                        second.tree().firstLeaf().alive(),
                        BlockPrices::run);
        return cost < whole.cost() ? new Shaped(node.withBranches(first.tree(), second.tree()), cost) : whole;
    }

    /** Where leaves are pages, the cost is only what the row groups add to theirs. */
    private Shaped rowGroups(TreeNode node) {
        double groups = Math.ceil(node.rows() / SizeRanking.MOST_ROW_GROUP_ROWS);
        int pages = paged ? node.leaves() : 0;
        Shaped whole = new Shaped(
                (paged ? node : node.asLeaf()).endingRowGroup(),
                groups * footer
                        + sum(
                                node.alive(),
                                prices -> groups * prices.rowGroup()
                                        + (paged ? pages * prices.indexedPage() : prices.row() * node.rows())));
        TreeNode.Split split = node.split();
        if (split == null) {
            return whole;
        }
        Shaped first = rowGroups(split.first());
        Shaped second = rowGroups(split.second());
        double cost = first.cost() + second.cost();
        return cost < whole.cost() || groups > 1
                ? new Shaped(node.withBranches(first.tree(), second.tree()), cost)
                : whole;
    }
}
