package dev.pqlab.writer.order;

import dev.pqlab.core.error.BadRequestException;
import java.io.Serializable;
import java.util.List;

/**
 * Splits rows in two on one key, again and again, until each leaf is a row group or a page. Any row has a place in it,
 * since what fails a test, null included, takes the second branch.
 *
 * @param steps the nodes, each before its first branch and then its second: a test such as {@code delay < 60}, or one
 *     of the two words for a leaf
 */
public record CutTree(List<String> steps) implements Serializable {
    /** A leaf that ends its page and its row group. */
    public static final String ROW_GROUP = "row group";

    /** A leaf that ends only its page. */
    public static final String PAGE = "page";

    private static final int MOST_STEPS = 50_000;

    public CutTree {
        steps = List.copyOf(steps);
        if (steps.size() > MOST_STEPS) {
            throw new BadRequestException("the tree has more than the limit of " + MOST_STEPS + " steps");
        }
        int open = 1;
        for (int step = 0; step < steps.size(); step++) {
            if (open == 0) {
                throw new BadRequestException("the tree is complete after step " + step + ", but goes on");
            }
            open += isLeaf(steps.get(step)) ? -1 : 1;
        }
        if (open > 0) {
            throw new BadRequestException("the tree leaves %d of its branches open; end each with \"%s\" or \"%s\""
                    .formatted(open, ROW_GROUP, PAGE));
        }
    }

    static boolean isLeaf(String step) {
        return step.equalsIgnoreCase(ROW_GROUP) || step.equalsIgnoreCase(PAGE);
    }

    public int leaves() {
        return (steps.size() + 1) / 2;
    }

    /** For each leaf in order, the number of its row group. */
    public int[] rowGroups() {
        int[] groups = new int[leaves()];
        List<String> ends = steps.stream().filter(CutTree::isLeaf).toList();
        for (int leaf = 1; leaf < groups.length; leaf++) {
            groups[leaf] = groups[leaf - 1] + (ends.get(leaf - 1).equalsIgnoreCase(ROW_GROUP) ? 1 : 0);
        }
        return groups;
    }
}
