package dev.pqlab.advisor.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.ColumnSizes;
import dev.pqlab.advisor.estimate.SizeRanking;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranks sort keys and curves on a small sample. */
final class Screening {
    private static final int MOST_BLOCKS = 256;
    private static final int STRETCHES = 3;
    private static final int STRETCH_ROWS = 1024;
    private static final int MOST_KEYS = 5;
    private static final int MOST_COLUMNS = 8;
    private static final int MOST_TAILS = 4;
    private static final int MOST_REENCODED = 32;
    private static final int WIDEST_REENCODED_BYTES = 1024;

    private final TrialSetup setup;
    private final CodedSample sample;
    private final Workload workload;
    private final Map<RowOrder, Double> ranked = new ConcurrentHashMap<>();
    private final List<OrderTerm> columns;
    /** Columns that are read but not filtered. As last keys they skip nothing, but may compress. */
    private final List<OrderTerm> tails;

    private final KeyLists sorts;

    /** The columns that are encoded in every order: those that may be keys, and the narrow ones, or a few if there are many. */
    private final List<Integer> reencoded;

    /** What the other columns take as the rows come. */
    private final ColumnSizes ofOthers;

    Screening(TrialSetup setup, CodedSample sample, Workload workload) {
        this.setup = setup;
        this.sample = sample;
        this.workload = workload;
        List<Integer> filtered = workload.slotsByWeight(ScanSpec::filterSlots);
        columns = sample.axes().stream()
                .filter(axis -> filtered.contains(axis.slot()))
                .limit(MOST_COLUMNS)
                .map(OrderTerm::of)
                .toList();
        sorts = new KeyLists(keys -> costOf(new SqlOrder(null, keys).rowOrder()), setup.workers());
        Schema schema = sample.table().schema();
        tails = setup.columns().stream()
                .filter(slot ->
                        !filtered.contains(slot) && schema.column(slot).type().shape() == null)
                .limit(MOST_TAILS)
                .map(slot -> OrderTerm.column(slot, schema.column(slot)))
                .toList();
        Batch rows = sample.table().rows();
        Set<Integer> narrow = setup.columns().stream()
                .filter(slot -> rows.column(slot).usedBytes() <= (long) WIDEST_REENCODED_BYTES * rows.size())
                .limit(setup.columns().size() <= MOST_REENCODED ? MOST_REENCODED : MOST_COLUMNS)
                .collect(Collectors.toSet());
        Map<Boolean, List<Integer>> byNeed = setup.columns().stream()
                .collect(Collectors.partitioningBy(slot -> narrow.contains(slot)
                        || Stream.concat(columns.stream(), tails.stream()).anyMatch(key -> key.slot() == slot)));
        reencoded = requireNonNull(byNeed.get(true));
        ofOthers = ColumnSizes.of(
                setup,
                setup.arrange(sample, RowOrder.AS_IS),
                requireNonNull(byNeed.get(false)),
                STRETCHES,
                STRETCH_ROWS);
        sorts.search(
                List.of(List.of()),
                keys -> Stream.concat(KeyLists.insertions(keys, columns), appended(keys)),
                2,
                MOST_KEYS - 1);
    }

    private Stream<List<OrderTerm>> appended(List<OrderTerm> keys) {
        return tails.stream()
                .filter(tail -> !keys.contains(tail))
                .map(tail -> Stream.concat(keys.stream(), Stream.of(tail)).toList());
    }

    double costOf(RowOrder order) {
        Double known = ranked.get(order);
        if (known == null) {
            Arrangement arranged = setup.arrange(sample, order);
            known = new SizeRanking(setup, arranged, MOST_BLOCKS)
                    .best(
                            workload,
                            ColumnSizes.of(setup, arranged, reencoded, STRETCHES, STRETCH_ROWS)
                                    .plus(ofOthers))
                    .cost();
            ranked.put(order, known);
        }
        return known;
    }

    int ordersTried() {
        return ranked.size();
    }

    /** Sorts by columns alone, the best first. */
    Stream<List<OrderTerm>> columnKeys() {
        return sorts.ranked().filter(keys -> !keys.isEmpty() && keys.stream().allMatch(OrderTerm::plain));
    }

    /** Sorts in which some key is an expression, the best first. */
    Stream<List<OrderTerm>> expressionKeys() {
        List<OrderTerm> coarse = sample.axes().stream()
                .filter(axis -> columns.stream().anyMatch(column -> column.slot() == axis.slot()))
                .flatMap(axis -> CoarseKeys.of(axis, workload, setup.mayCut(axis)).stream())
                .toList();
        List<OrderTerm> all = Stream.concat(columns.stream(), coarse.stream()).toList();
        Function<List<OrderTerm>, Stream<List<OrderTerm>>> longer =
                keys -> Stream.of(KeyLists.insertions(keys, all), loosened(keys, coarse), appended(keys))
                        .flatMap(lists -> lists)
                        .filter(next -> next.size() <= MOST_KEYS + 1);
        sorts.search(columnKeys().limit(1).toList(), longer, 1, MOST_KEYS - 1);
        sorts.search(columnKeys().filter(keys -> keys.size() == 1).limit(2).toList(), longer, 1, MOST_KEYS - 1);
        return sorts.ranked()
                .map(OrderTerm::withoutIdle)
                .distinct()
                .filter(keys -> !keys.stream().allMatch(OrderTerm::plain));
    }

    /** A column of many values leaves later keys nothing to order, and a coarse key before it alone changes nothing. */
    private Stream<List<OrderTerm>> loosened(List<OrderTerm> keys, List<OrderTerm> coarse) {
        return coarse.stream()
                .filter(term -> keys.stream()
                        .filter(key -> key.slot() == term.slot())
                        .map(OrderTerm::plain)
                        .toList()
                        .equals(List.of(true)))
                .flatMap(term -> columns.stream()
                        .filter(column -> !keys.contains(column))
                        .map(column -> keys.stream()
                                .flatMap(key ->
                                        key.slot() == term.slot() ? Stream.of(term, column, key) : Stream.of(key))
                                .toList()));
    }

    /** Hilbert curves and Z-orders, the best first. */
    Stream<RowOrder> curves() {
        BiFunction<Curve, List<OrderTerm>, RowOrder> along =
                (curve, keys) -> new RowOrder.AlongCurve(curve, OrderTerm.list(keys, SqlDialect.PQLAB));
        KeyLists hilberts = new KeyLists(
                keys -> keys.size() < 2 ? Double.MAX_VALUE : costOf(along.apply(Curve.HILBERT, keys)), setup.workers());
        hilberts.search(
                columns.stream().map(List::of).toList(),
                keys -> columns.stream()
                        .filter(added -> !keys.contains(added))
                        .map(added -> columns.stream()
                                .filter(column -> column.equals(added) || keys.contains(column))
                                .toList()),
                3,
                MOST_KEYS);
        return hilberts.ranked()
                .filter(keys -> keys.size() > 1)
                .limit(3)
                .flatMap(keys -> Arrays.stream(Curve.values()).map(curve -> along.apply(curve, keys)))
                .sorted(Comparator.comparingDouble(this::costOf));
    }
}
