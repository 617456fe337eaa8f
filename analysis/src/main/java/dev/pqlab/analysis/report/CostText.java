package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The counters of a read as people read them. One that was not observed is a dash. */
public final class CostText {
    /** What a table of reads shows unless others are asked for. */
    static final List<Counter> USUAL =
            List.of(Counter.BYTES_FETCHED, Counter.REQUESTS, Counter.PAGES_READ, Counter.VALUES_READ, Counter.ACCESSES);

    static final List<Counter> LOGICAL = List.of(Counter.VALUES_READ, Counter.ACCESSES);
    static final List<Counter> PHYSICAL =
            List.of(Counter.VALUES_DECODED, Counter.PAGES_READ, Counter.BYTES_FETCHED, Counter.REQUESTS, Counter.SEEKS);

    private static final Map<Counter, Counter> TOTALS =
            Map.of(Counter.PAGES_READ, Counter.PAGES_TOTAL, Counter.ROW_GROUPS_READ, Counter.ROW_GROUPS_TOTAL);

    private CostText() {}

    /** Pages and row groups are given out of all that there are. */
    private static String of(Cost cost, Counter counter) {
        Long total = TOTALS.containsKey(counter) ? cost.get(TOTALS.get(counter)) : null;
        return count(cost.get(counter)) + (total == null ? "" : " of " + count(total));
    }

    static void addColumns(DataTable<ReadLog> reads, List<Counter> counters) {
        counters.forEach(
                counter -> reads.figure(counter.heading(), log -> of(log.trace().total(), counter)));
    }

    /** The bytes, requests and pages of a read. */
    static String brief(Cost cost) {
        return NumberText.size(cost.known(Counter.BYTES_FETCHED)) + " in "
                + counted(cost.known(Counter.REQUESTS), "request")
                + (pagesRead(cost).isEmpty() ? "" : ", " + pagesRead(cost));
    }

    /** Empty for a row file. */
    static String pagesRead(Cost cost) {
        return cost.get(Counter.PAGES_READ) == null ? "" : of(cost, Counter.PAGES_READ) + " pages read";
    }

    /** How many times smaller a counter is than in a baseline; null if that cannot be said. */
    static @Nullable String gain(ReadLog baseline, ReadLog log, Counter counter, int decimals) {
        Long before = baseline.count(counter);
        Long after = log.count(counter);
        return before == null || after == null || after == 0
                ? null
                : BigDecimal.valueOf(before)
                                .divide(BigDecimal.valueOf(after), decimals, RoundingMode.HALF_UP)
                                .toPlainString()
                        + "x";
    }

    /** The counters that were observed, on one line. */
    public static String line(Cost cost) {
        List<Counter> counters = new ArrayList<>(LOGICAL);
        counters.addAll(PHYSICAL);
        counters.add(counters.indexOf(Counter.PAGES_READ), Counter.ROW_GROUPS_READ);
        return counters.stream()
                .filter(counter -> cost.get(counter) != null)
                .map(counter -> counter.heading().toLowerCase(Locale.ROOT) + " " + of(cost, counter))
                .collect(Collectors.joining(" | "));
    }
}
