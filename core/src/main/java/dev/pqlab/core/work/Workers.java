package dev.pqlab.core.work;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Threads to share work between. Results always come back in the order of their inputs. */
public final class Workers {
    private static final Workers ALL_CORES = new Workers(Runtime.getRuntime().availableProcessors());

    /** Made beforehand, since it is needed when memory has run out. */
    private static final IntBinaryOperator LEAST = Math::min;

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

    /**
     * Works on all the items and returns when they are done. May be called from within other work. Once an item fails, no later
     * one is begun, and the earliest failure is thrown.
     */
    public <T> void forEach(List<T> items, Consumer<T> work) {
        if (items.size() == 1) {
            work.accept(items.get(0));
            return;
        }
        List<ForkJoinTask<?>> others = new ArrayList<>();
        AtomicInteger firstFailed = new AtomicInteger(items.size());
        IntConsumer step = index -> {
            try {
                if (index < firstFailed.get()) {
                    work.accept(items.get(index));
                }
            } catch (RuntimeException | Error failure) {
                firstFailed.accumulateAndGet(index, LEAST);
                throw failure;
            }
        };
        IntStream.range(1, items.size()).forEach(index -> others.add(pool.submit(() -> step.accept(index))));
        try {
            if (!items.isEmpty()) {
                step.accept(0);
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
