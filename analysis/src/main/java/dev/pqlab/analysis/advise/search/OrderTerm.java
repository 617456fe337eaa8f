package dev.pqlab.analysis.advise.search;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.advise.cost.Axis;
import dev.pqlab.analysis.advise.workload.Months;
import dev.pqlab.analysis.advise.workload.ValueSpread;
import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A key to sort by, in each dialect. */
public record OrderTerm(int slot, boolean plain, Map<SqlDialect, String> spellings) {
    private static final int MOST_BUCKETS = 400;
    private static final int NUMBER_BUCKETS = 8;
    private static final int MOST_THRESHOLDS = 2;

    private static OrderTerm of(int slot, boolean plain, Function<SqlDialect, String> spelling) {
        return new OrderTerm(
                slot,
                plain,
                Arrays.stream(SqlDialect.values()).collect(Collectors.toMap(dialect -> dialect, spelling)));
    }

    static OrderTerm column(int slot, Column column) {
        return of(slot, true, dialect -> dialect.name(column.name()));
    }

    /** Sets the rows that hold NaN apart. */
    static OrderTerm isNaN(Axis axis) {
        return of(axis.slot(), false, dialect -> dialect.name(axis.column().name()) + " >= 'NaN'");
    }

    /** Keys that only say roughly where on an axis a row lies, and so leave later keys something to order. */
    static List<OrderTerm> coarse(Axis axis, Workload workload) {
        ColumnType type = axis.column().type();
        OrderTerm whole = column(axis.slot(), axis.column());
        List<OrderTerm> terms = new ArrayList<>();
        workload
                .setsOn(axis.slot())
                .filter(set -> set.cuts().size() == 1)
                .map(set -> axis.valueOf(axis.codeOf(set.cuts().get(0))))
                .filter(cut -> SqlDialect.canSpell(type, cut))
                .collect(Collectors.groupingBy(cut -> cut, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Comparator.comparingLong(times -> -times.getValue()))
                .limit(MOST_THRESHOLDS)
                .forEach(cut -> terms.add(of(
                        axis.slot(),
                        false,
                        dialect -> whole.in(dialect) + " >= " + dialect.constant(type, cut.getKey()))));
        ValueSpread spread = axis.spread();
        if (spread.distinct().size() <= 2 * NUMBER_BUCKETS || !(type.isDated() || type.isNumber())) {
            return terms;
        }
        double span = number(type, spread.at(0.99 * spread.size())) - number(type, spread.at(0.01 * spread.size()));
        if (type.isDated()) {
            List.of(
                            Map.entry("year", 365),
                            Map.entry("quarter", 91),
                            Map.entry("month", 30),
                            Map.entry("week", 7),
                            Map.entry("day", 1))
                    .stream()
                    .filter(unit -> span >= 2.0 * unit.getValue() && span <= (double) MOST_BUCKETS * unit.getValue())
                    .forEach(unit -> terms.add(of(
                            axis.slot(),
                            false,
                            dialect -> "date_trunc('" + unit.getKey() + "', " + whole.in(dialect) + ")")));
        } else if (span > 0 && Double.isFinite(span)) {
            String width = new BigDecimal(span / NUMBER_BUCKETS, new MathContext(1)).toPlainString();
            terms.add(of(axis.slot(), false, dialect -> "floor(" + whole.in(dialect) + " / " + width + ")"));
        }
        return terms;
    }

    /** Dates are counted in days. */
    private static double number(ColumnType type, Value value) {
        if (value instanceof Value.Real real) {
            return real.number();
        }
        return ((Value.Exact) value).units().doubleValue()
                / (type.isDated() ? new Months(type).day().doubleValue() : Math.pow(10, type.scale()));
    }

    String in(SqlDialect dialect) {
        return requireNonNull(spellings.get(dialect));
    }

    static String list(List<OrderTerm> terms, SqlDialect dialect) {
        return terms.stream().map(term -> term.in(dialect)).collect(Collectors.joining(", "));
    }
}
