package dev.pqlab.advisor.estimate;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the row-group and page rows that suit an arrangement, among powers of two, by the planner's verdicts on it. */
public final class SizeRanking {
    public static final int MOST_ROW_GROUP_ROWS = 1 << 20;

    /** DuckDB writes row groups in multiples of this. */
    public static final int FEWEST_ROW_GROUP_ROWS = 1 << 11;

    private static final int FEWEST_PAGE_ROWS = 1 << 9;
    private static final int MOST_PAGE_ROWS = 1 << 15;

    /** Of all the columns together. Writers and readers hold a whole page at once. */
    private static final int MOST_PAGE_BYTES = 12 << 20;

    /** The min and max of fewer sampled rows than this say too little of the block that they stand for. */
    private static final int FEWEST_SAMPLED_ROWS = 32;

    private final TrialSetup setup;
    private final Arrangement arranged;
    private final int finestRows;
    private final int mostPageRows;

    /** Blocks of the finest size, and then of each double of it. */
    private final List<BlockZones> levels = new ArrayList<>();

    /** A choice of sizes. */
    public record Ranked(Layout layout, double cost) {}

    /** Blocks are not made so small that there would be more than the given number. */
    public SizeRanking(TrialSetup setup, Arrangement arranged, int mostBlocks) {
        this.setup = setup;
        this.arranged = arranged;
        int shrink = arranged.sample().table().shrink();
        int rows = setup.skipsPages() ? FEWEST_PAGE_ROWS : FEWEST_ROW_GROUP_ROWS;
        while (rows < MOST_ROW_GROUP_ROWS
                && rows / shrink < Math.max(FEWEST_SAMPLED_ROWS, arranged.size() / mostBlocks)) {
            rows *= 2;
        }
        finestRows = rows;
        mostPageRows = Integer.highestOneBit(
                Math.max(FEWEST_PAGE_ROWS, arranged.sample().table().rows().rowsIn(MOST_PAGE_BYTES, MOST_PAGE_ROWS)));
        for (; rows <= MOST_ROW_GROUP_ROWS; rows *= 2) {
            int[] ends = BlockZones.evenEnds(0, arranged.size(), arranged.shrunk(finestRows) << levels.size());
            levels.add(arranged.zones(ends));
        }
    }

    /** What one scan keeps at each level. */
    private final class Reach {
        private final int[] blocks = new int[levels.size()];
        private final int[] rows = new int[levels.size()];
        private final int[] runs = new int[levels.size()];
        private final int[] next = new int[levels.size()];
        private final Planner planner;
        private final Segment unjudged;

        Reach(ScanSpec spec) {
            planner = setup.plannerFor(spec);
            unjudged = planner.unjudged(0, 1);
            Arrays.fill(next, -1);
            int top = levels.size() - 1;
            IntStream.range(0, levels.get(top).size()).forEach(block -> visit(top, block));
        }

        private void visit(int level, int block) {
            BlockZones zones = levels.get(level);
            if (block < zones.size() && zones.isKept(block, planner, unjudged)) {
                blocks[level]++;
                rows[level] += zones.rows(block);
                runs[level] += next[level] == block ? 0 : 1;
                next[level] = block + 1;
                if (level > 0) {
                    visit(level - 1, 2 * block);
                    visit(level - 1, 2 * block + 1);
                }
            }
        }

        double cost(BlockPrices prices, int group, int page) {
            double pagesPerGroup =
                    (double) levels.get(page).size() / levels.get(group).size();
            return prices.footer() * levels.get(group).size()
                    + blocks[group] * (prices.rowGroup() + pagesPerGroup * prices.indexedPage())
                    + rows[page] * arranged.sample().table().scale() * prices.row()
                    + blocks[page] * prices.page()
                    + runs[page] * prices.run();
        }
    }

    /** Of sizes that cost the same, the largest. The layout has no tree, since a tree sets its own sizes. */
    public Ranked best(Workload workload, ColumnSizes sizes) {
        List<Reach> reaches =
                workload.scans().stream().map(scan -> new Reach(scan.spec())).toList();
        List<BlockPrices> prices = workload.scans().stream()
                .map(scan -> BlockPrices.of(setup, arranged.sample().table(), sizes, scan))
                .toList();
        List<Ranked> ranked = new ArrayList<>();
        for (int group = levels.size() - 1; group >= 0 && finestRows << group >= FEWEST_ROW_GROUP_ROWS; group--) {
            for (int page = group; page >= (setup.skipsPages() ? 0 : group); page--) {
                if (!setup.skipsPages() || page == 0 || finestRows << page <= mostPageRows) {
                    double cost = 0;
                    for (int scan = 0; scan < reaches.size(); scan++) {
                        cost += reaches.get(scan).cost(prices.get(scan), group, page);
                    }
                    Layout layout = setup.base().withRowGroupRows(finestRows << group);
                    ranked.add(new Ranked(
                            setup.skipsPages()
                                    ? layout.withPageRows(Math.min(mostPageRows, finestRows << page))
                                    : layout,
                            cost));
                }
            }
        }
        return Collections.min(ranked, Comparator.comparingDouble(Ranked::cost));
    }
}
