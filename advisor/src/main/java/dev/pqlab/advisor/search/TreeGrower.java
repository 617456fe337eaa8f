package dev.pqlab.advisor.search;

import dev.pqlab.advisor.sample.CodedSample;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fits a tree from the top down. A cut is scored by what it saves, less the price of another block. That is divided by
 * the entropy of the split, which favours cuts that peel off few rows: they leave the rest free to be cut again.
 */
final class TreeGrower {
    private static final int MOST_LEAVES = 8_000;
    private static final int FEWEST_SAMPLED_ROWS = 32;
    private static final int FEWEST_ROWS = 256;
    private static final int DEEPEST = 60;

    /** About the share of a file's page indexes that a scan reads. */
    private static final double INDEX_SHARE = 0.4;

    private final List<TreeAxis> axes;
    private final BinnedRows rows;
    private final List<QueryBox> boxes;
    private final int[][] related;
    private final double scale;
    private final int fewestRows;
    private final boolean paged;
    private final double blockPrice;
    private final FitSettings settings;

    /**
     * What sets one fit apart from another.
     *
     * @param evenness the power of the entropy; a lower one favours even splits
     * @param brokenRuns the share of skipped pages that are taken to break a run of read ones
     */
    record FitSettings(double evenness, double brokenRuns) {}

    private record Choice(int axis, int bin, double score) {}

    TreeGrower(CodedSample sample, List<TreeAxis> axes, List<QueryBox> boxes, boolean paged, FitSettings settings) {
        this.axes = axes;
        this.boxes = boxes;
        this.paged = paged;
        this.settings = settings;
        rows = new BinnedRows(sample, axes);
        related = IntStream.range(0, axes.size()).mapToObj(rows::relatedTo).toArray(int[][]::new);
        scale = sample.table().scale();
        fewestRows = (int) Math.max(
                Math.max(FEWEST_SAMPLED_ROWS, FEWEST_ROWS / scale), Math.ceil((double) rows.size() / MOST_LEAVES));
        blockPrice = boxes.stream()
                .mapToDouble(box -> paged
                        ? INDEX_SHARE * box.prices().indexedPage()
                        : box.prices().footer())
                .sum();
    }

    TreeNode grow() {
        BitSet all = new BitSet();
        all.set(0, boxes.size());
        return grow(0, rows.size(), all, 0);
    }

    private TreeNode grow(int from, int to, BitSet candidates, int depth) {
        int[] least = new int[axes.size()];
        int[] greatest = new int[axes.size()];
        rows.bound(from, to, least, greatest);
        BitSet alive = new BitSet();
        candidates.stream()
                .filter(box -> boxes.get(box).reaches(least, greatest))
                .forEach(alive::set);
        List<QueryBox> reaching = alive.stream().mapToObj(boxes::get).toList();
        Choice best = new Choice(-1, 0, 0);
        for (int axis = 0; axis < axes.size() && to - from >= 2 * fewestRows && depth < DEEPEST; axis++) {
            Choice choice = bestCut(axis, from, to, least[axis], greatest[axis] - least[axis] + 1, reaching);
            best = choice.score() > best.score() ? choice : best;
        }
        if (best.axis() < 0) {
            return new TreeNode((to - from) * scale, alive, null, false);
        }
        TreeAxis axis = axes.get(best.axis());
        int middle = rows.partition(from, to, best.axis(), best.bin());
        return new TreeNode(
                (to - from) * scale,
                alive,
                new TreeNode.Split(
                        axis.cutBefore(best.bin(), greatest[best.axis()] == axis.nullBin()),
                        true,
                        grow(from, middle, alive, depth + 1),
                        grow(middle, to, alive, depth + 1)),
                false);
    }

    private Choice bestCut(int axis, int from, int to, int firstBin, int bins, List<QueryBox> reaching) {
        int[] counts = new int[bins];
        for (int row = from; row < to; row++) {
            counts[rows.bin(row, axis) - firstBin]++;
        }
        int[] occupied = IntStream.range(0, bins).filter(bin -> counts[bin] > 0).toArray();
        Sweep[] sweeps = sweeps(axis, from, to, firstBin, occupied);
        // At each end, for each number of bins, what the boxes that skip at least so many save: per row, and per block.
        double[][] perRow = new double[2][occupied.length + 1];
        double[][] perBlock = new double[2][occupied.length + 1];
        double price = blockPrice;
        for (QueryBox box : reaching) {
            double block = paged ? box.prices().page() : box.prices().rowGroup();
            price += block;
            for (int end = 0; end < 2; end++) {
                int skipped = sweeps[end].skipped(box);
                perRow[end][skipped] += box.prices().row() * scale;
                perBlock[end][skipped] +=
                        block - settings.brokenRuns() * box.prices().run();
            }
        }
        for (int end = 0; end < 2; end++) {
            for (int skipped = occupied.length - 1; skipped > 0; skipped--) {
                perRow[end][skipped] += perRow[end][skipped + 1];
                perBlock[end][skipped] += perBlock[end][skipped + 1];
            }
        }
        Choice best = new Choice(axis, 0, 0);
        for (int low = 1, lowRows = 0; low < occupied.length; low++) {
            lowRows += counts[occupied[low - 1]];
            int highRows = to - from - lowRows;
            int high = occupied.length - low;
            double saving = perRow[0][low] * lowRows
                    + perBlock[0][low]
                    + perRow[1][high] * highRows
                    + perBlock[1][high]
                    - price;
            if (saving > 0 && Math.min(lowRows, highRows) >= fewestRows) {
                double score = saving / StrictMath.pow(entropy((double) lowRows / (to - from)), settings.evenness());
                best = score > best.score() ? new Choice(axis, firstBin + occupied[low], score) : best;
            }
        }
        return best;
    }

    /** From the low end, and from the high one. */
    private Sweep[] sweeps(int axis, int from, int to, int firstBin, int[] occupied) {
        int[] others = related[axis];
        int[] placeOfAxis = new int[axes.size()];
        Arrays.fill(placeOfAxis, -1);
        int[][][] least = new int[2][others.length][occupied.length];
        int[][][] greatest = new int[2][others.length][occupied.length];
        for (int place = 0; place < others.length; place++) {
            placeOfAxis[others[place]] = place;
            int[] low = new int[occupied[occupied.length - 1] + 1];
            int[] high = new int[low.length];
            Arrays.fill(low, Integer.MAX_VALUE);
            for (int row = from; place > 0 && row < to; row++) {
                int bin = rows.bin(row, axis) - firstBin;
                low[bin] = Math.min(low[bin], rows.bin(row, others[place]));
                high[bin] = Math.max(high[bin], rows.bin(row, others[place]));
            }
            for (int step = 0; step < occupied.length; step++) {
                int back = occupied.length - 1 - step;
                least[0][place][step] = place == 0 ? firstBin + occupied[step] : low[occupied[step]];
                greatest[0][place][step] = place == 0 ? firstBin + occupied[step] : high[occupied[step]];
                least[1][place][back] = least[0][place][step];
                greatest[1][place][back] = greatest[0][place][step];
            }
        }
        return new Sweep[] {new Sweep(placeOfAxis, least[0], greatest[0]), new Sweep(placeOfAxis, least[1], greatest[1])
        };
    }

    private static double entropy(double share) {
        return -share * StrictMath.log(share) - (1 - share) * StrictMath.log(1 - share);
    }
}
