package dev.pqlab.advisor.draw;

import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.workload.SetKind;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws the constants of one test in one shape of query. A constant is new about as often as the workload's own were
 * seen only once (Good and Turing's estimate), so one that never changes stays.
 */
final class ConstantDraws {
    private static final int MOST_REPEATS = 32;
    private static final int MOST_GROWTH = 3;

    /** A weight may mean "this often, with any such constant", so weights alone never more than halve the chance of a new one. */
    private static final double LEAST_DOUBT = 0.5;

    private final List<ValueSet> seen;
    private final ValueSpread spread;
    private final SetKind kind;
    private final double chanceOfNew;
    private final @Nullable PointDraws points;
    private final @Nullable RangeDraws ranges;

    /**
     * The sets are of one kind, one for each distinct scan. A scan with three times the least weight counts as seen three times.
     *
     * @param elsewhere for a shape that has only one scan, all the values that any shape looks up in the same column
     */
    ConstantDraws(
            ColumnType type,
            ValueSpread spread,
            List<ValueSet> distinct,
            List<Double> weights,
            List<ValueSet> elsewhere) {
        double lightest = Collections.min(weights);
        List<ValueSet> sets = IntStream.range(0, distinct.size())
                .boxed()
                .flatMap(scan -> Collections.nCopies(
                        (int) Math.min(MOST_REPEATS, Math.round(weights.get(scan) / lightest)), distinct.get(scan))
                        .stream())
                .toList();
        this.spread = spread;
        kind = SetKind.of(sets.get(0));
        seen = kind == SetKind.OTHER
                ? sets
                : sets.stream()
                        .sorted(Comparator.comparing(set -> set.cuts().get(0)))
                        .toList();
        boolean drawable = kind != SetKind.OTHER && spread.size() > 0;
        boolean borrows = kind == SetKind.POINTS && !elsewhere.isEmpty();
        chanceOfNew = !drawable
                ? 0
                : borrows
                        ? shareSeenOnce(elsewhere)
                        : Math.max(shareSeenOnce(sets), LEAST_DOUBT * shareSeenOnce(distinct));
        points = drawable && kind == SetKind.POINTS
                ? new PointDraws(
                        spread,
                        (borrows ? elsewhere : sets)
                                .stream()
                                        .flatMap(set -> set.points().orElseThrow().stream())
                                        .toList())
                : null;
        ranges = drawable && kind != SetKind.POINTS && spread.at(0) instanceof Value.Exact
                ? new RangeDraws(type, spread, sets)
                : null;
    }

    private static double shareSeenOnce(List<ValueSet> sets) {
        Collection<Long> counts = sets.stream()
                .collect(Collectors.groupingBy(ValueSet::cuts, Collectors.counting()))
                .values();
        return (double) Collections.frequency(counts, 1L) / sets.size();
    }

    /** Tests that are given the same coin and place, both between 0 and 1, move together. */
    ValueSet draw(double coin, double place, SplittableRandom random) {
        if (coin >= chanceOfNew) {
            return seen.get((int) (place * seen.size()));
        }
        ValueSet like = seen.get(
                kind == SetKind.BELOW || kind == SetKind.FROM
                        ? (int) (place * seen.size())
                        : random.nextInt(seen.size()));
        if (points != null) {
            Set<Value> values = new TreeSet<>(List.of(points.at(place)));
            int wanted = like.points().orElseThrow().size();
            for (int tries = 0; values.size() < wanted && tries < 4 * wanted; tries++) {
                values.add(points.at(random.nextDouble()));
            }
            return ValueSet.union(values.stream()
                    .map(value -> ValueSet.between(value, value.next()))
                    .toList());
        }
        if (kind != SetKind.RANGE) {
            ValueSet from = ValueSet.from(nearby(like.cuts().get(0), place * seen.size() % 1));
            return kind == SetKind.FROM ? from : from.otherValues();
        }
        if (ranges != null) {
            return ranges.moved(like, place);
        }
        int rows = spread.rankOf(like.cuts().get(1)) - spread.rankOf(like.cuts().get(0));
        double start = place * (spread.size() - rows);
        return ValueSet.between(
                spread.at(start), spread.at(start + Math.max(0, rows - 1)).next());
    }

    /** A threshold whose smaller side holds from half to twice as many rows. */
    private Value nearby(Value threshold, double place) {
        int below = spread.rankOf(threshold);
        int above = spread.size() - below;
        if (below == 0 || above == 0) {
            return threshold;
        }
        double factor = Math.pow(2, 2 * place - 1);
        Value moved = spread.at(below < above ? below * factor : spread.size() - above / factor);
        // Where one value holds many rows, the next threshold can be a far other query.
        int side = below < above ? spread.rankOf(moved) : spread.size() - spread.rankOf(moved);
        if (side > MOST_GROWTH * Math.min(below, above)) {
            return threshold;
        }
        return ranges == null ? moved : ranges.aligned(moved);
    }
}
