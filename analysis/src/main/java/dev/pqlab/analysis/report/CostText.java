package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Skip;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counters as people read them. One that was not observed is a dash. */
public final class CostText {
    private static final String UNOBSERVED = "-";

    /** A column of a table of costs: one counter, or one out of another. */
    record Measure(Counter counter, @Nullable Counter outOf) {
        String text(Cost cost) {
            Long total = outOf == null ? null : cost.get(outOf);
            return count(cost.get(counter)) + (total == null ? "" : " of " + count(total));
        }
    }

    static final List<Measure> LOGICAL =
            List.of(new Measure(Counter.VALUES_READ, null), new Measure(Counter.ACCESSES, null));
    static final List<Measure> PHYSICAL = List.of(
            new Measure(Counter.VALUES_DECODED, null),
            new Measure(Counter.PAGES_READ, Counter.PAGES_TOTAL),
            new Measure(Counter.BYTES_FETCHED, null),
            new Measure(Counter.REQUESTS, null),
            new Measure(Counter.SEEKS, null));

    /** What a table of reads shows unless others are asked for. */
    public static final List<Counter> USUAL_COUNTERS =
            List.of(Counter.BYTES_FETCHED, Counter.REQUESTS, Counter.PAGES_READ, Counter.VALUES_READ, Counter.ACCESSES);

    private CostText() {}

    /** With two significant digits, so that a small share does not show as none. */
    public static String percent(long part, long whole) {
        BigDecimal share = whole == 0
                ? BigDecimal.ZERO
                : BigDecimal.valueOf(part).movePointRight(2).divide(BigDecimal.valueOf(whole), new MathContext(2));
        return part < whole && share.intValue() == 100
                ? "over 99%"
                : share.stripTrailingZeros().toPlainString() + "%";
    }

    /** Bytes in decimal units, to three digits. */
    public static String size(long bytes) {
        BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
        int unit = Math.min(4, (rounded.precision() - rounded.scale() - 1) / 3);
        return rounded.movePointLeft(3 * unit).toPlainString() + " "
                + List.of("bytes", "kB", "MB", "GB", "TB").get(unit);
    }

    /** An estimate, or a weighted sum. */
    public static String size(double bytes) {
        return size(Math.round(bytes));
    }

    /** How many times smaller a cost has become. */
    static String times(double before, double after) {
        return String.format(Locale.ROOT, "%.2fx", before / after);
    }

    public static String mechanism(Skip.Reason reason) {
        return reason.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public static String millis(double millis) {
        return String.format(Locale.ROOT, "%,.1f", millis);
    }

    /** The bytes, requests and pages of a read. */
    public static String brief(Cost cost) {
        String pages = cost.get(Counter.PAGES_READ) == null
                ? ""
                : ", " + new Measure(Counter.PAGES_READ, Counter.PAGES_TOTAL).text(cost) + " pages";
        return size(requireNonNull(cost.get(Counter.BYTES_FETCHED))) + " in " + count(cost.get(Counter.REQUESTS))
                + " request(s)" + pages;
    }

    public static String count(@Nullable Long count) {
        return count == null ? UNOBSERVED : String.format(Locale.ROOT, "%,d", count);
    }

    /** How many times smaller a counter is than in a baseline. */
    static String gain(Cost baseline, Cost cost, Counter counter, int decimals) {
        Long before = baseline.get(counter);
        Long after = cost.get(counter);
        if (before == null || after == null || after == 0) {
            return UNOBSERVED;
        }
        return BigDecimal.valueOf(before)
                        .divide(BigDecimal.valueOf(after), decimals, RoundingMode.HALF_UP)
                        .toPlainString()
                + "x";
    }

    /** The counters that were observed, on one line. */
    public static String line(Cost cost) {
        List<Measure> measures = new ArrayList<>(LOGICAL);
        measures.addAll(PHYSICAL);
        measures.add(LOGICAL.size() + 1, new Measure(Counter.ROW_GROUPS_READ, Counter.ROW_GROUPS_TOTAL));
        return measures.stream()
                .filter(measure -> cost.get(measure.counter()) != null)
                .map(measure -> measure.counter().heading().toLowerCase(Locale.ROOT) + " " + measure.text(cost))
                .collect(Collectors.joining(" | "));
    }
}
