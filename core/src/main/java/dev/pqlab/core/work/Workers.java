package dev.pqlab.core.work;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import java.util.function.Function;

/** Threads to share work between. Results always come back in the order of their inputs. */
public final class Workers {
    private static final Workers ALL_CORES = new Workers(Runtime.getRuntime().availableProcessors());

    private final ForkJoinPool pool;

    /** The threads are daemons, and end by themselves when idle. */
    public Workers(int threads) {
        pool = new ForkJoinPool(threads);
    }

    public static Workers allCores() {
        return ALL_CORES;
    }

    public int threads() {
        return pool.getParallelism();
    }

    /** Works on all the items and returns when they are done. May be called from within other work. */
    public <T> void forEach(List<T> items, Consumer<T> work) {
        List<ForkJoinTask<?>> others = new ArrayList<>();
        for (int index = 1; index < items.size(); index++) {
            T item = items.get(index);
            others.add(pool.submit(() -> work.accept(item)));
        }
        try {
            if (!items.isEmpty()) {
                work.accept(items.get(0));
            }
        } finally {
            others.forEach(ForkJoinTask::quietlyJoin);
        }
        others.forEach(ForkJoinTask::join);
    }

    /**
     * Maps lazily, with at most {@code window} inputs taken whose results have not been. A window of one does no work
     * ahead of the caller.
     */
    public <T, R> Iterator<R> map(Iterator<T> inputs, int window, Function<T, R> work) {
        return new Iterator<>() {
            private final Deque<ForkJoinTask<R>> started = new ArrayDeque<>();

            @Override
            public boolean hasNext() {
                return !started.isEmpty() || inputs.hasNext();
            }

            @Override
            public R next() {
                if (window == 1) {
                    return work.apply(inputs.next());
                }
                while (started.size() < window && inputs.hasNext()) {
                    T input = inputs.next();
                    if (started.isEmpty() && !inputs.hasNext()) {
                        // Waking another thread for it would only add a wait.
                        return work.apply(input);
                    }
                    started.add(pool.submit(() -> work.apply(input)));
                }
                return started.remove().join();
            }
        };
    }
}
