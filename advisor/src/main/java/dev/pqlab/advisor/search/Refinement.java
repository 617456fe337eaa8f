package dev.pqlab.advisor.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.SizeRanking;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.reader.workload.WeightedScan;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Improves the layout of a partition one change at a time. Each change is really written and scanned, so order, sizes,
 * dictionaries and bloom filters are judged together. It is kept only if the other fitted partitions gain too.
 */
public final class Refinement {
    /** A change must bring the cost below this share of what it was. */
    private static final double CHANGE_MUST_BEAT = 0.985;

    /** A key goes if the cost without it is below this share. */
    private static final double KEY_MUST_EARN = 1.005;

    /** A second start that costs this many times the best so far is given up. */
    private static final double HOPELESS = 1.5;

    /** No key is tried for an axis that less than this share of the scans filter. */
    private static final double SMALLEST_SHARE = 0.01;

    private static final int MOST_LEADS = 3;
    private static final int FEWEST_VALUES_TO_LEAD = 16;
    private static final int MOST_ROW_GROUPS = 64;

    private static final int MOST_KEYS = 6;
    private static final int MOST_COLUMNS = 6;

    /** Powers of two, and the steps halfway between them, which fill a bloom filter well. */
    private static final List<Integer> ROW_GROUP_ROWS = IntStream.iterate(
                    2 * SizeRanking.FEWEST_ROW_GROUP_ROWS,
                    rows -> rows <= SizeRanking.MOST_ROW_GROUP_ROWS,
                    rows -> 2 * rows)
            .flatMap(rows -> IntStream.of(rows, rows / 2 * 3))
            .boxed()
            .toList();

    private static final int FEWEST_PAGE_ROWS = 256;

    /** The last is below the size at which Spark and Trino split a file, and read its footer again. */
    public static final List<Long> FILE_BYTES = List.of(500_000_000L, 250_000_000L, 100_000_000L);

    private final TrialSetup setup;
    private final Workload workload;
    private final List<Fit> others;
    private final Map<Layout, Double> costs = new ConcurrentHashMap<>();
    private final Map<Layout, ColumnTuning.Piloted> tunings = new HashMap<>();
    /** By the wish for other keys, which spares sorting the rows again. */
    private final Map<Layout, Double> costsOfKeys = new HashMap<>();

    private final Map<Layout, Double> costsOfOthers = new HashMap<>();

    /** A further partition, and the whole workload as scans of it. */
    public record Fit(CodedSample sample, Workload workload) {}

    /** The workload is of the partition that the candidates are arranged from. */
    public Refinement(TrialSetup setup, Workload workload, List<Fit> others) {
        this.setup = setup;
        this.workload = workload;
        this.others = others;
    }

    /** With the best sizes and columns for its order. */
    Candidate settled(Candidate start) {
        return sized(tuned(start));
    }

    /** A candidate that was found for another writer, in the sizes that suit this one's files. */
    public Candidate adapted(Candidate found) {
        return sized(piloted(found.layout(), found.arranged(), found.sqlOrder()));
    }

    /** From a settled candidate, with the best columns as keys. */
    Candidate withColumnKeys(Candidate start) {
        return start.sqlOrder() == null ? start : settled(sized(rekeyed(start, false)));
    }

    /**
     * From a settled candidate, with the best keys of any kind. Another first key can need far other row groups, and no single
     * change leads there. So the search also starts from the best such pair.
     */
    Candidate withAnyKeys(Candidate start) {
        Candidate near = improved(start);
        long partitionRows = near.arranged().sample().table().tableRows();
        long ownRows = Math.min(partitionRows, requireNonNull(near.layout().rowGroupRows()));
        List<Integer> farSizes = ROW_GROUP_ROWS.stream()
                .filter(rows -> Integer.bitCount(rows) > 1
                        && rows < 2 * partitionRows
                        && rows * (long) MOST_ROW_GROUPS > partitionRows)
                .filter(rows -> rows > 2 * ownRows || 2L * rows < ownRows)
                .toList();
        Stream<Candidate> leads = axesThatMatter(near).stream()
                .filter(axis -> axis.spread().distinct().size() > FEWEST_VALUES_TO_LEAD)
                .limit(MOST_LEADS)
                .flatMap(axis -> Stream.concat(
                        Stream.of(OrderTerm.of(axis)).filter(unused -> !axis.isNearlyUnique()),
                        CoarseKeys.of(axis, workload, false).stream().limit(1)))
                .map(lead -> changed(near, keys -> inserted(keys, List.of(lead), coarseKeysOf(keys))));
        Candidate far = leads.flatMap(lead ->
                        piloted(lead, farSizes.stream().map(rows -> resized(lead.layout(), rows))))
                .min(Comparator.comparingDouble(Candidate::cost))
                .filter(other -> other.cost() < HOPELESS * near.cost())
                .map(this::improved)
                .orElse(near);
        return withTiesOrdered(improved(better(near, far, CHANGE_MUST_BEAT)));
    }

    /** The figures rest on the order in which tied rows came. If that is a column's, a last key makes it hold for later rows too. */
    private Candidate withTiesOrdered(Candidate best) {
        CodedSample sample = best.arranged().sample();
        boolean ties = sample.axes().stream()
                .noneMatch(axis -> axis.isNearlyUnique() && keysOf(best).contains(OrderTerm.of(axis)));
        return sample.sortedBy()
                .map(OrderTerm::of)
                .filter(key -> ties && !keysOf(best).contains(key))
                .map(key -> changed(best, keys -> inserted(keys, List.of(key), keys.size())))
                .orElse(best);
    }

    private Candidate improved(Candidate start) {
        return settled(sized(rekeyed(start, true)));
    }

    private Candidate tuned(Candidate start) {
        Candidate tuned = ColumnTuning.tuned(setup, workload, start, tunings);
        costs.put(tuned.layout(), tuned.cost());
        return tuned;
    }

    private Candidate piloted(Layout wish, Arrangement arranged, @Nullable SqlOrder order) {
        Layout layout = setup.asWritten(wish, arranged);
        Double known = costs.get(layout);
        double cost = known != null
                ? known
                : Candidate.piloted(setup, workload, layout, arranged, order).cost();
        costs.put(layout, cost);
        return new Candidate(layout, arranged, order, cost);
    }

    /** The same rows in other blocks. */
    private Stream<Candidate> piloted(Candidate start, Stream<Layout> wishes) {
        return setup
                .atOnce(
                        start.arranged().sample().table(),
                        wishes.toList(),
                        layout -> piloted(layout, start.arranged(), start.sqlOrder()))
                .stream();
    }

    /** The next one if it costs less than a share of what the last does, in all the fitted partitions together. */
    private Candidate better(Candidate last, Candidate next, double share) {
        return next.cost() < share * last.cost()
                        && next.cost() + costOfOthers(next.layout())
                                < share * (last.cost() + costOfOthers(last.layout()))
                ? next
                : last;
    }

    private double costOfOthers(Layout layout) {
        return costsOfOthers.computeIfAbsent(
                layout,
                unused -> others.isEmpty()
                        ? 0
                        : setup
                                .atOnce(
                                        others.get(0).sample().table(),
                                        others,
                                        other -> Candidate.piloted(
                                                        setup,
                                                        other.workload(),
                                                        layout,
                                                        setup.arrange(other.sample(), layout.order()),
                                                        null)
                                                .cost())
                                .stream()
                                .mapToDouble(Double::doubleValue)
                                .sum());
    }

    /** With the best sizes of pages, row groups and files. */
    public Candidate sized(Candidate start) {
        Candidate best = start;
        for (Function<Layout, Stream<Layout>> steps : List.<Function<Layout, Stream<Layout>>>of(
                layout -> otherPages(layout, start.arranged()),
                layout -> otherRowGroups(layout, start.arranged()),
                Refinement::otherFiles)) {
            for (Candidate last = null; !best.equals(last); ) {
                last = best;
                best = better(
                        last,
                        Candidate.cheapest(Stream.concat(Stream.of(last), piloted(start, steps.apply(last.layout())))),
                        CHANGE_MUST_BEAT);
            }
        }
        return best;
    }

    /** All sizes beyond the partition's rows are alike, so halving starts from the first of them. */
    private Stream<Layout> otherPages(Layout layout, Arrangement arranged) {
        long largest = 2 * Long.highestOneBit(arranged.sample().table().tableRows());
        return Stream.ofNullable(layout.pageRows())
                .filter(unused -> setup.skipsPages())
                .flatMap(rows ->
                        Stream.of((int) Math.min(rows, largest) / 2, (int) Math.min(rows, largest) / 4, 2 * rows))
                .filter(rows -> rows >= FEWEST_PAGE_ROWS && rows <= requireNonNull(layout.rowGroupRows()))
                .map(layout::withPageRows);
    }

    /** Up to two steps either way. All sizes beyond the partition's rows are alike, so only the first of them is tried. */
    private Stream<Layout> otherRowGroups(Layout layout, Arrangement arranged) {
        long partitionRows = arranged.sample().table().tableRows();
        int useful = (int) Math.min(
                ROW_GROUP_ROWS.size(),
                1 + ROW_GROUP_ROWS.stream().filter(rows -> rows < partitionRows).count());
        int own = (int) Math.min(
                useful - 1,
                ROW_GROUP_ROWS.stream()
                        .filter(rows -> rows < requireNonNull(layout.rowGroupRows()))
                        .count());
        return ROW_GROUP_ROWS.subList(Math.max(0, own - 2), Math.min(useful, own + 3)).stream()
                .map(rows -> resized(layout, rows));
    }

    /** A page that fills its row group goes on doing so. */
    private static Layout resized(Layout layout, int rows) {
        Integer pageRows = layout.pageRows();
        return pageRows != null && (pageRows > rows || pageRows.equals(layout.rowGroupRows()))
                ? layout.withRowGroupRows(rows).withPageRows(rows)
                : layout.withRowGroupRows(rows);
    }

    /** Only for a layout that has a file size, because its partitions are large. */
    private static Stream<Layout> otherFiles(Layout layout) {
        return layout.splitting().fileBytes() == null
                ? Stream.empty()
                : FILE_BYTES.stream().map(layout::withFileBytes);
    }

    /** Ranks every change by what it gains alone, and then applies each that still gains after those before it. */
    private Candidate rekeyed(Candidate start, boolean expressions) {
        Map<UnaryOperator<List<OrderTerm>>, Double> alone = new LinkedHashMap<>();
        Function<UnaryOperator<List<OrderTerm>>, Layout> wishOf =
                change -> start.layout().withOrder(orderAfter(start, change).rowOrder());
        List<UnaryOperator<List<OrderTerm>>> changes =
                changes(start, expressions).toList();
        Map<Layout, UnaryOperator<List<OrderTerm>>> untried = new LinkedHashMap<>();
        changes.forEach(change -> untried.putIfAbsent(wishOf.apply(change), change));
        untried.keySet().removeAll(costsOfKeys.keySet());
        Iterator<Double> found = setup.atOnce(
                        start.arranged().sample().table(),
                        List.copyOf(untried.values()),
                        change -> changed(start, change).cost())
                .iterator();
        untried.keySet().forEach(wish -> costsOfKeys.put(wish, found.next()));
        changes.forEach(change -> alone.put(change, requireNonNull(costsOfKeys.get(wishOf.apply(change)))));
        Candidate best = start;
        for (UnaryOperator<List<OrderTerm>> change : alone.entrySet().stream()
                .filter(each -> each.getValue() < CHANGE_MUST_BEAT * start.cost())
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList()) {
            best = better(best, changed(best, change), CHANGE_MUST_BEAT);
        }
        for (OrderTerm key : keysOf(best)) {
            best = better(
                    best,
                    changed(
                            best,
                            keys -> keys.stream()
                                    .filter(other -> !other.equals(key))
                                    .toList()),
                    KEY_MUST_EARN);
        }
        return best;
    }

    private static List<OrderTerm> keysOf(Candidate candidate) {
        return requireNonNull(candidate.sqlOrder()).keys();
    }

    private static SqlOrder orderAfter(Candidate from, UnaryOperator<List<OrderTerm>> change) {
        return new SqlOrder(null, OrderTerm.withoutIdle(change.apply(keysOf(from))));
    }

    private Candidate changed(Candidate from, UnaryOperator<List<OrderTerm>> change) {
        SqlOrder order = orderAfter(from, change);
        return order.equals(from.sqlOrder()) || order.keys().size() > MOST_KEYS
                ? from
                : piloted(
                        from.layout().withOrder(order.rowOrder()),
                        setup.arrange(from.arranged().sample(), order.rowOrder()),
                        order);
    }

    /** A column goes first, second or last. A coarse key goes first, or just before the columns. */
    private Stream<UnaryOperator<List<OrderTerm>>> changes(Candidate start, boolean expressions) {
        List<Axis> axes = axesThatMatter(start);
        Stream<UnaryOperator<List<OrderTerm>>> ofColumns = axes.stream()
                .limit(MOST_COLUMNS)
                .map(axis -> List.of(OrderTerm.of(axis)))
                .flatMap(column -> Stream.of(
                        keys -> inserted(keys, column, coarseKeysOf(keys)),
                        keys -> inserted(keys, column, coarseKeysOf(keys) + 1),
                        keys -> inserted(keys, column, keys.size())));
        Stream<UnaryOperator<List<OrderTerm>>> ofCoarse = axes.stream()
                .filter(unused -> expressions)
                .flatMap(axis -> Stream.concat(
                        CoarseKeys.of(axis, workload, setup.mayCut(axis)).stream()
                                .map(List::of),
                        setup.mayCut(axis) ? CoarseKeys.forLookups(axis, workload).stream() : Stream.empty()))
                .flatMap(terms ->
                        Stream.of(keys -> inserted(keys, terms, 0), keys -> inserted(keys, terms, coarseKeysOf(keys))));
        return Stream.concat(ofColumns, ofCoarse);
    }

    private List<Axis> axesThatMatter(Candidate candidate) {
        return candidate.arranged().sample().axes().stream()
                .filter(axis -> workload.scans().stream()
                                .filter(scan -> scan.spec().filterSlots().get(axis.slot()))
                                .mapToDouble(WeightedScan::weight)
                                .sum()
                        >= SMALLEST_SHARE * workload.weight())
                .toList();
    }

    private static int coarseKeysOf(List<OrderTerm> keys) {
        return (int) keys.stream().takeWhile(key -> !key.plain()).count();
    }

    /** A column that is among the keys already is moved. Coarse keys replace the others of their column. */
    private static List<OrderTerm> inserted(List<OrderTerm> keys, List<OrderTerm> terms, int place) {
        List<OrderTerm> changed = new ArrayList<>(keys);
        changed.removeIf(
                key -> terms.stream().anyMatch(term -> term.slot() == key.slot() && term.plain() == key.plain()));
        changed.addAll(Math.min(place, changed.size()), terms);
        return changed;
    }
}
