package dev.pqlab.bench;

import dev.pqlab.analysis.workload.WorkloadRun;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times contenders in turn, round after round, so that a noisy moment falls on all of them alike. */
final class Race {
    /** A contender stops running once it has taken this long in all, provided that it has the fewest runs. */
    private static final long PATIENCE_SECONDS = 4;

    private static final int FEWEST_RUNS = 4;
    private static final int MOST_RUNS = 30;

    private Race() {}

    /**
     * Each contender's median milliseconds over the later half of its runs; the earlier half warms it up. Throws if any
     * run's answer differs from the first.
     */
    static double[] medians(List<Callable<List<String>>> contenders) throws Exception {
        return medians(contenders, PATIENCE_SECONDS);
    }

    static double[] medians(List<Callable<List<String>>> contenders, long patienceSeconds) throws Exception {
        List<LongArrayList> nanos =
                Stream.generate(LongArrayList::new).limit(contenders.size()).toList();
        List<String> expected = null;
        for (int round = 0; round < MOST_RUNS; round++) {
            for (int index = 0; index < contenders.size(); index++) {
                if (round >= FEWEST_RUNS
                        && nanos.get(index).longStream().sum() > TimeUnit.SECONDS.toNanos(patienceSeconds)) {
                    continue;
                }
                long start = System.nanoTime();
                List<String> answer = contenders.get(index).call();
                nanos.get(index).add(System.nanoTime() - start);
                expected = expected == null ? answer : expected;
                if (!answer.equals(expected)) {
                    throw new IllegalStateException("contender " + index + " answers " + answer + ", not " + expected);
                }
            }
        }
        return nanos.stream()
                .mapToDouble(
                        runs -> WorkloadRun.medianMillis(new LongArrayList(runs.subList(runs.size() / 2, runs.size()))))
                .toArray();
    }
}
