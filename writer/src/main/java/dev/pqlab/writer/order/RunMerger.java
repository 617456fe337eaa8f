package dev.pqlab.writer.order;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchPile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs in rounds. Each round takes from every run the rows that no unread row can precede, and leaves them
 * to be sorted together, so columns move in bulk. Of equal rows, those of the earlier run come first.
 */
final class RunMerger {
    private final OrderKeys order;
    private final List<Run> runs = new ArrayList<>();

    private static final class Run {
        private final int number;
        private final Iterator<Batch> unread;
        private final Deque<Batch> held = new ArrayDeque<>();
        /** The last row read, which no unread row precedes. */
        private Batch last;

        Run(int number, Iterator<Batch> unread) {
            this.number = number;
            this.unread = unread;
            last = readBlock();
        }

        private Batch readBlock() {
            held.add(unread.next());
            return held.getLast().slice(held.getLast().size() - 1, 1).flat();
        }
    }

    RunMerger(List<Iterator<Batch>> sortedRuns, OrderKeys order) {
        this.order = order;
        sortedRuns.stream().filter(Iterator::hasNext).forEach(blocks -> runs.add(new Run(runs.size(), blocks)));
    }

    /** Hands over each round, in which a stable sort gives the final order. The consumer empties the pile. */
    void merge(Consumer<BatchPile> rounds) {
        PriorityQueue<Run> open = new PriorityQueue<>((left, right) -> compare(left.last, 0, left, right));
        runs.stream().filter(run -> run.unread.hasNext()).forEach(open::add);
        BatchPile round = new BatchPile(order.types());
        do {
            for (int blocks = 0; blocks < runs.size() && !open.isEmpty(); blocks++) {
                Run behind = open.remove();
                behind.last = behind.readBlock();
                if (behind.unread.hasNext()) {
                    open.add(behind);
                }
            }
            runs.forEach(run -> take(run, open.peek(), round));
            rounds.accept(round);
        } while (!open.isEmpty());
    }

    private int compare(Batch rows, int row, Run owner, Run bound) {
        int byKeys = SortKey.compare(order.keys(), rows, row, bound.last, 0);
        return byKeys != 0 ? byKeys : Integer.compare(owner.number, bound.number);
    }

    /** Moves a run's rows up to the last row of the bounding run, or all of them if every run is read. */
    private void take(Run run, @Nullable Run bound, BatchPile round) {
        while (!run.held.isEmpty()) {
            Batch block = run.held.remove();
            int low = bound == null ? block.size() : 0;
            for (int high = block.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (compare(block, middle, run, requireNonNull(bound)) <= 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            if (low > 0) {
                round.add(block.slice(0, low));
            }
            if (low < block.size()) {
                run.held.addFirst(block.slice(low, block.size() - low));
                return;
            }
        }
    }
}
