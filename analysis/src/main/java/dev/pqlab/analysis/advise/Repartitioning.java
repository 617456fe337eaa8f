package dev.pqlab.analysis.advise;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.advisor.draw.ValueSpread;
import dev.pqlab.advisor.estimate.TrialFile;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.partition.Partition;
import dev.pqlab.advisor.partition.Partitions;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.advisor.search.Candidate;
import dev.pqlab.advisor.search.OrderTerm;
import dev.pqlab.advisor.search.SqlOrder;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.PartitionKey;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Other partitions that would be clearly better. They are only ever offered, since loading and retention depend on the present ones.
 *
 * @param bytes what the user's scans would read
 * @param count about how many partitions there would be
 * @param finer whether a key is added, rather than dropped or coarsened
 */
public record Repartitioning(Layout layout, double bytes, long count, double bytesOfPartition, boolean finer) {
    /** They must bring the cost below this share of the recommendation's. */
    private static final double MUST_BEAT = 0.75;

    /** No key is added that makes the usual file smaller than this. Below it, larger partitions are tried. */
    private static final double SMALLEST_FILE_BYTES = 32e6;

    /** Larger partitions that cost this many times as much before their blocks are sized are given up. */
    private static final double HOPELESS = 1.3;

    private static final int MOST_VALUES = 64;
    private static final int MOST_ROWS_OF_MERGED = 1 << 19;

    static Optional<Repartitioning> of(Testbed.Subject subject, Testbed testbed, MeasuredLayout best) {
        Partitions partitions = testbed.standIns().partitions();
        double bytesOfPartition = (double) best.fileBytes() / partitions.all().size();
        return bytesOfPartition < SMALLEST_FILE_BYTES
                ? partitions.coarser().flatMap(merged -> coarser(subject, testbed, merged, best))
                : finer(testbed, best, bytesOfPartition);
    }

    /** The column that no longer has folders becomes a sort key: the first, or the last. */
    private static Optional<Repartitioning> coarser(
            Testbed.Subject subject, Testbed usual, Partitions merged, MeasuredLayout best) {
        Partitions present = usual.standIns().partitions();
        int mostRows = Math.min(
                MOST_ROWS_OF_MERGED, requireNonNullElse(subject.request().sampleRows(), MOST_ROWS_OF_MERGED));
        Testbed testbed = new Testbed(subject, merged, mostRows, usual.setup().pricing());
        TrialSetup setup = testbed.setup();
        int slot = present.schema()
                .names()
                .indexOf(present.keys().get(present.keys().size() - 1).column());
        List<OrderTerm> freed = List.of(OrderTerm.column(slot, present.schema().column(slot)));
        List<OrderTerm> keys =
                requireNonNull(requireNonNull(best.candidate()).sqlOrder()).keys();
        Workload own = testbed.trials().own().ofTypical();
        Candidate start = Candidate.cheapest(Stream.of(Stream.of(freed, keys), Stream.of(keys, freed))
                .map(parts -> new SqlOrder(null, parts.flatMap(List::stream).toList()))
                .map(order -> Candidate.piloted(
                        setup,
                        own,
                        best.layout().withSplitting(setup.base().splitting()).withOrder(order.rowOrder()),
                        setup.arrange(testbed.samples().whole(), order.rowOrder()),
                        order)));
        double limit = setup.pricing().of(best.own().measured());
        if (start.cost() >= HOPELESS * limit) {
            return Optional.empty();
        }
        MeasuredLayout found = testbed.trials()
                .measure(testbed.refinement(setup, testbed.draws().choosing()).sized(start));
        // Fewer files save time that the pricing does not count.
        ToDoubleFunction<MeasuredLayout> seconds = layout -> subject.request()
                .goal()
                .billOf(usual.trials().own().ofTable(), layout.own().scans())
                .seconds();
        double shareOfTime = Math.min(1, seconds.applyAsDouble(found) / seconds.applyAsDouble(best));
        return Optional.of(new Repartitioning(
                        found.layout(),
                        found.own().measured().bytes(),
                        merged.all().size(),
                        (double) found.fileBytes() / merged.all().size(),
                        false))
                .filter(unused -> shareOfTime * setup.pricing().of(found.own().measured()) < MUST_BEAT * limit);
    }

    /** Tries the most filtered column that has few enough values, on the typical partition. */
    private static Optional<Repartitioning> finer(Testbed testbed, MeasuredLayout best, double bytesOfPartition) {
        TrialSetup setup = testbed.trials().setup();
        Workload own = testbed.trials().own().ofTypical();
        return testbed.samples().whole().axes().stream()
                .filter(axis -> axis.path().size() == 1
                        && setup.mayCut(axis)
                        && setup.engine().uses(Technique.PARTITIONS))
                .filter(axis -> Set.of(ColumnType.Kind.TEXT, ColumnType.Kind.INTEGER)
                        .contains(axis.column().type().kind()))
                .filter(axis -> axis.spread().distinct().size() > 1
                        && axis.spread().distinct().size() <= MOST_VALUES)
                .filter(axis -> middleShareOf(axis.spread()) * bytesOfPartition >= SMALLEST_FILE_BYTES)
                .findFirst()
                .flatMap(axis -> {
                    Layout layout = best.layout()
                            .partitionedBy(Stream.concat(
                                            best.layout().splitting().partitionBy().stream(),
                                            Stream.of(PartitionKey.of(
                                                    axis.column().name())))
                                    .toList());
                    List<Usage> parts = partsOf(testbed.samples().whole(), axis.slot(), setup, layout, own);
                    Usage split = parts.stream().reduce(Usage.NOTHING, Usage::plus);
                    Usage whole = requireNonNull(best.own().predicted());
                    return Optional.of(new Repartitioning(
                                    layout,
                                    best.own().measured().bytes() * split.bytes() / whole.bytes(),
                                    (long) parts.size()
                                            * testbed.standIns()
                                                    .partitions()
                                                    .all()
                                                    .size(),
                                    bytesOfPartition / parts.size(),
                                    true))
                            .filter(found -> parts.size() <= MOST_VALUES
                                    && setup.pricing().of(split)
                                            < MUST_BEAT * setup.pricing().of(whole));
                });
    }

    private static double middleShareOf(ValueSpread spread) {
        return spread.distinct().stream()
                .mapToDouble(spread::shareOf)
                .sorted()
                .toArray()[(spread.distinct().size() - 1) / 2];
    }

    /** What a workload takes of the file for each of a column's values. */
    private static List<Usage> partsOf(
            CodedSample sample, int slot, TrialSetup setup, Layout layout, Workload workload) {
        TableSample table = sample.table();
        FlatVector values = table.rows().column(slot).flat();
        Map<Literal, IntArrayList> rowsOfValue = new LinkedHashMap<>();
        for (int row = 0; row < values.size(); row++) {
            rowsOfValue
                    .computeIfAbsent(
                            new Literal(table.schema().column(slot).type(), values.get(row)),
                            unused -> new IntArrayList())
                    .add(row);
        }
        List<Usage> usages = new ArrayList<>();
        rowsOfValue.forEach((value, rows) -> {
            Workload within = Partition.scansWithin(workload, Map.of(slot, value));
            try (TrialFile file =
                    TrialFile.whole(setup, setup.arrange(sample.part(rows.toIntArray()), layout.order()), layout)) {
                usages.add(within.total(file.usages(within)));
            }
        });
        return usages;
    }
}
