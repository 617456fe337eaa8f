package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.partition.LocalScans;
import dev.pqlab.advisor.partition.Partition;
import dev.pqlab.core.store.Store;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.workload.WeightedScan;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One of the user's heaviest scans, read page by page on the present layout and on the best one.
 *
 * @param scan its place among the user's scans
 * @param partition the one that was read; empty for a table that has none
 */
public record PicturedScan(int scan, String partition, Trace present, Trace best) {
    private static final int MOST_SCANS = 3;

    /** The present files are read in full for a picture, so they must be local and no larger than this. */
    private static final long MOST_BYTES = 2_000_000_000;

    /** A scan that is to be pictured, and what stands for it on one partition. */
    record Choice(int scan, LocalScans.Local local) {}

    /** Those that read most now, each from another statement. */
    static List<Choice> choose(Trials trials, MeasuredLayout present) {
        List<WeightedScan> scans = trials.own().ofTable().scans();
        Set<List<Integer>> statements = new HashSet<>();
        return IntStream.range(0, scans.size())
                .boxed()
                .sorted(Comparator.comparingDouble(scan -> -scans.get(scan).weight()
                        * present.own().scans().get(scan).bytes()))
                .filter(scan -> statements.add(scans.get(scan).lines()))
                .flatMap(scan -> trials.own().local().mostOf(scan).map(local -> new Choice(scan, local)).stream())
                .filter(choice -> {
                    Snapshot files = partitionOf(choice, trials).files();
                    return files.bytes() <= MOST_BYTES
                            && !Store.of(files.files().get(0).path()).isSlow();
                })
                .limit(MOST_SCANS)
                .toList();
    }

    private static Partition partitionOf(Choice choice, Trials trials) {
        return trials.standIns().all().get(choice.local().partition()).partition();
    }

    static PicturedScan of(Choice choice, Trials trials, Trials.Written best) {
        Partition partition = partitionOf(choice, trials);
        return new PicturedScan(
                choice.scan(),
                partition.name(),
                trials.setup().trace(partition.files(), choice.local().spec(), ScanRunner.Depth.MATCH, plan -> plan),
                requireNonNull(best.pictures().get(choice.scan())));
    }
}
