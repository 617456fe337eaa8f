package dev.pqlab.advisor.draw;

import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves ranges and thresholds of exact values along the grid that a workload's own lie on: whole years, months or days,
 * or round numbers.
 */
final class RangeDraws {
    /** With fewer starts than this, their span and their differences say little. */
    private static final int FEWEST_FOR_A_SPAN = 3;

    private final ValueSpread spread;
    private final @Nullable Months months;
    private final List<BigInteger> starts;
    private final BigInteger step;

    RangeDraws(ColumnType type, ValueSpread spread, List<ValueSet> seen) {
        this.spread = spread;
        Months calendar = new Months(type);
        List<BigInteger> cuts = seen.stream()
                .flatMap(set -> set.cuts().stream())
                .map(RangeDraws::units)
                .toList();
        months = type.isDated()
                        && cuts.stream()
                                .allMatch(
                                        cut -> calendar.start(calendar.of(cut)).equals(cut))
                ? calendar
                : null;
        starts = seen.stream()
                .map(set -> place(set.cuts().get(0)))
                .distinct()
                .sorted()
                .toList();
        BigInteger origin = starts.size() >= FEWEST_FOR_A_SPAN ? starts.get(0) : BigInteger.ZERO;
        BigInteger common =
                starts.stream().map(start -> start.subtract(origin)).reduce(BigInteger.ZERO, BigInteger::gcd);
        step = seen.stream()
                .filter(set -> starts.size() < FEWEST_FOR_A_SPAN)
                .map(set -> unit(type, set))
                .reduce(common, BigInteger::gcd)
                .max(BigInteger.ONE);
    }

    private static BigInteger units(Value value) {
        return ((Value.Exact) value).units();
    }

    private BigInteger place(Value value) {
        return months == null ? units(value) : BigInteger.valueOf(months.of(units(value)));
    }

    private Value valueAt(BigInteger place) {
        return new Value.Exact(months == null ? place : months.start(place.longValue()));
    }

    /** A few starts alone would make too coarse a grid: its step also divides a range's width, or a round unit. */
    private BigInteger unit(ColumnType type, ValueSet set) {
        if (set.cuts().size() == 2) {
            return width(set);
        }
        if (type.isDated()) {
            return months == null ? new Months(type).day() : BigInteger.valueOf(3);
        }
        return BigInteger.TEN.pow(
                Math.max(0, place(set.cuts().get(0)).abs().toString().length() - 2));
    }

    private BigInteger width(ValueSet range) {
        return place(range.cuts().get(1)).subtract(place(range.cuts().get(0)));
    }

    /** The point of the grid at or below a value. */
    Value aligned(Value value) {
        return valueAt(aligned(place(value)));
    }

    private BigInteger aligned(BigInteger place) {
        return place.subtract(place.subtract(starts.get(0)).mod(step));
    }

    /** A range as wide as the given one, at a place between 0 and 1. */
    ValueSet moved(ValueSet range, double place) {
        BigInteger width = width(range);
        BigInteger first = starts.get(0);
        BigInteger last = starts.get(starts.size() - 1);
        BigInteger lowest = aligned(place(spread.at(0))).min(first);
        BigInteger highest = aligned(
                        place(spread.at(spread.size())).subtract(width).add(step))
                .max(last);
        BigInteger start = place(spread.at(place * spread.size()));
        if (starts.size() >= FEWEST_FOR_A_SPAN) {
            BigInteger margin = last.subtract(first).divide(BigInteger.valueOf(starts.size() - 1L));
            lowest = lowest.max(aligned(first.subtract(margin)));
            highest = highest.min(last.add(margin));
            start = lowest.add(new BigDecimal(highest.subtract(lowest).add(step))
                    .multiply(BigDecimal.valueOf(place))
                    .toBigInteger());
        }
        start = aligned(start.min(highest));
        return ValueSet.between(valueAt(start), valueAt(start.add(width)));
    }
}
