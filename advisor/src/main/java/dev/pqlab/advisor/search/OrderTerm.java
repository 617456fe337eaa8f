package dev.pqlab.advisor.search;

import dev.pqlab.advisor.draw.Months;
import dev.pqlab.advisor.draw.ValueSpread;
import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.workload.Workload;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A key to sort by: a column, with the SQL that stands before and after it, and perhaps a constant at the end. */
public record OrderTerm(
        int slot,
        Column column,
        String before,
        String after,
        @Nullable Value constant) {
    private static final int MOST_BUCKETS = 400;
    private static final int NUMBER_BUCKETS = 8;
    private static final int MOST_THRESHOLDS = 2;

    private static OrderTerm of(Axis axis, String before, String after) {
        return new OrderTerm(axis.slot(), axis.column(), before, after, null);
    }

    public static OrderTerm column(int slot, Column column) {
        return new OrderTerm(slot, column, "", "", null);
    }

    boolean plain() {
        return after.isEmpty();
    }

    /** Sets the rows that hold NaN apart. */
    static OrderTerm isNaN(Axis axis) {
        return of(axis, "", " >= 'NaN'");
    }

    /** Keys that only say roughly where on an axis a row lies, and so leave later keys something to order. */
    static List<OrderTerm> coarse(Axis axis, Workload workload) {
        ColumnType type = axis.column().type();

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
                .forEach(cut -> terms.add(new OrderTerm(axis.slot(), axis.column(), "", " >= ", cut.getKey())));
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
                    .forEach(unit -> terms.add(of(axis, "date_trunc('" + unit.getKey() + "', ", ")")));
        } else if (span > 0 && Double.isFinite(span)) {
            String width = new BigDecimal(span / NUMBER_BUCKETS, new MathContext(1)).toPlainString();
            terms.add(of(axis, "floor(", " / " + width + ")"));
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

    public String in(SqlDialect dialect) {
        return before
                + dialect.name(column.name())
                + after
                + (constant == null ? "" : dialect.constant(column.type(), constant));
    }

    static String list(List<OrderTerm> terms, SqlDialect dialect) {
        return terms.stream().map(term -> term.in(dialect)).collect(Collectors.joining(", "));
    }
}
