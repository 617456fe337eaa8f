package dev.pqlab.reader.format.parquet;

import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.scan.Iterators;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fetches a file's row groups in order, for an engine whose requests for one row group depend on the other row groups. */
final class RowGroupSequence {

    /** A query that needs more of a row group than this always tests its rows first. */
    private static final double MOST_SHARE_FOR_EAGER = 0.95;

    private final ParquetScan file;

    RowGroupSequence(ParquetScan file) {
        this.file = file;
    }

    static boolean isNeededBy(Engine engine) {
        return engine.has(Trait.MERGES_ACROSS_ROW_GROUPS) || engine.has(Trait.EAGER_WHILE_MATCHING);
    }

    /** A row group whose indexes have been read, and that no probe ruled out. */
    private record Narrowed(RowGroupScan scan, PagePlan plan) {}

    /** The work that remains of each row group, which is fetched when it is asked for. */
    Iterator<List<RowGroupMorsel>> fetch(Iterator<ParquetScan.Kept> groups) {
        if (!file.scan().engine().has(Trait.MERGES_ACROSS_ROW_GROUPS)) {
            return Iterators.map(
                    groups,
                    group -> narrow(group).map(left -> fetch(left, null)).orElseGet(() -> {
                        file.scan().history().pass();
                        return List.of();
                    }));
        }
        return Iterators.flatten(Iterators.map(file.bySplit(groups).iterator(), split -> {
            List<Narrowed> left = new ArrayList<>();
            file.scan()
                    .workers()
                    .map(split.iterator(), file.scan().window(), this::narrow)
                    .forEachRemaining(group -> group.ifPresent(left::add));
            ReadAhead planned = new ReadAhead(
                    file,
                    left.stream()
                            .flatMap(group -> group.plan().mostParts().stream())
                            .toList());
            return Iterators.map(Iterators.draining(left), group -> {
                group.plan().mostParts().stream().mapToLong(Part::offset).min().ifPresent(planned::forgetBefore);
                return fetch(group, planned);
            });
        }));
    }

    private Optional<Narrowed> narrow(ParquetScan.Kept group) {
        RowGroupScan scan = new RowGroupScan(file, group);
        return scan.narrow().map(plan -> new Narrowed(scan, plan));
    }

    private List<RowGroupMorsel> fetch(Narrowed group, @Nullable ReadAhead planned) {
        boolean eager = file.scan().engine().has(Trait.EAGER_WHILE_MATCHING)
                && file.scan().history().expectsMatch()
                && group.scan().neededShare() <= MOST_SHARE_FOR_EAGER;
        List<RowGroupMorsel> morsels = group.scan().fetch(group.plan(), eager, planned);
        file.scan().history().add(group.scan().hadMatch());
        return morsels;
    }
}
