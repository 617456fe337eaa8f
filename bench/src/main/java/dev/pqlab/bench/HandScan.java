package dev.pqlab.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Comparators;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The queries of {@link ScanSuite}, with the loops that a user of a library without SQL would write. Decimals are
 * hundredths, and dates are days since 1970.
 */
public enum HandScan {
    Q1(
            "TPC-H Q1",
            "SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),"
                    + " sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),"
                    + " round(avg(l_quantity), 6), round(avg(l_extendedprice), 6), round(avg(l_discount), 6), count(*)"
                    + " FROM lineitem WHERE l_shipdate <= DATE '1998-09-02'"
                    + " GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus",
            HandScan::pricingSummary),
    Q6(
            "TPC-H Q6",
            "SELECT sum(l_extendedprice * l_discount) FROM lineitem WHERE l_shipdate >= DATE '1994-01-01'"
                    + " AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24",
            HandScan::revenueChange),
    TEXT("text filter", "SELECT count(*) FROM lineitem WHERE l_comment LIKE '%furiously%'", HandScan::textFilter),
    NULLS(
            "nullable columns",
            "SELECT count(l_returned), sum(l_returned), count(l_refund), sum(l_refund) FROM lineitem",
            HandScan::nullable),
    GROUPS(
            "1.5 million groups, in order",
            "SELECT l_orderkey, sum(l_quantity) FROM lineitem GROUP BY l_orderkey ORDER BY 2 DESC, 1 LIMIT 10",
            library -> manyGroups(library, "l_orderkey", 0)),
    SCATTERED(
            "0.9 million groups, scattered",
            "SELECT l_extendedprice, sum(l_quantity) FROM lineitem GROUP BY l_extendedprice ORDER BY 2 DESC, 1 LIMIT 10",
            library -> manyGroups(library, "l_extendedprice", 2));

    private final String label;
    private final String sql;

    @SuppressWarnings("ImmutableEnumChecker") // None has state.
    private final Function<Library, List<String>> loops;

    HandScan(String label, String sql, Function<Library, List<String>> loops) {
        this.label = label;
        this.sql = sql;
        this.loops = loops;
    }

    /** Reads some columns of one file. */
    @FunctionalInterface
    public interface Library {
        void scan(List<String> columns, Consumer<Rows> consumer);
    }

    /** Some rows of the columns that were asked for, numbered in that order. */
    public interface Rows {
        int size();

        int[] ints(int column);

        long[] longs(int column);

        byte[] bytes(int column);
        /** Where each row's bytes start, and where the last one's end. */
        int[] offsets(int column);

        IntPredicate nulls(int column);
    }

    String label() {
        return label;
    }

    String sql() {
        return sql;
    }

    /** The rows of the answer, spelled as pqlab spells them. */
    public List<String> answer(Library library) {
        return loops.apply(library);
    }

    private static List<String> pricingSummary(Library library) {
        long last = LocalDate.of(1998, 9, 2).toEpochDay();
        long[][] totals = new long[1 << 14][];
        List<String> columns = List.of(
                "l_shipdate", "l_returnflag", "l_linestatus", "l_quantity", "l_extendedprice", "l_discount", "l_tax");
        library.scan(columns, rows -> {
            int[] shipped = rows.ints(0);
            byte[] flags = rows.bytes(1);
            byte[] statuses = rows.bytes(2);
            long[] quantities = rows.longs(3);
            long[] prices = rows.longs(4);
            long[] discounts = rows.longs(5);
            long[] taxes = rows.longs(6);
            for (int row = 0, size = rows.size(); row < size; row++) {
                if (shipped[row] <= last) {
                    // Both keys are one letter long.
                    int group = flags[row] << 7 | statuses[row];
                    totals[group] = totals[group] == null ? new long[6] : totals[group];
                    long[] sums = totals[group];
                    long discounted = prices[row] * (100 - discounts[row]);
                    sums[0] += quantities[row];
                    sums[1] += prices[row];
                    sums[2] += discounted;
                    sums[3] += discounted * (100 + taxes[row]);
                    sums[4] += discounts[row];
                    sums[5]++;
                }
            }
        });
        return IntStream.range(0, totals.length)
                .filter(group -> totals[group] != null)
                .mapToObj(group -> {
                    long[] sums = totals[group];
                    return line(
                            (char) (group >> 7),
                            (char) (group & 127),
                            BigDecimal.valueOf(sums[0], 2),
                            BigDecimal.valueOf(sums[1], 2),
                            BigDecimal.valueOf(sums[2], 4),
                            BigDecimal.valueOf(sums[3], 6),
                            mean(sums[0], sums[5]),
                            mean(sums[1], sums[5]),
                            mean(sums[4], sums[5]),
                            sums[5]);
                })
                .toList();
    }

    private static double mean(long hundredths, long count) {
        return BigDecimal.valueOf(hundredths, 2)
                .divide(BigDecimal.valueOf(count), 6, RoundingMode.HALF_UP)
                .doubleValue();
    }

    private static List<String> revenueChange(Library library) {
        long first = LocalDate.of(1994, 1, 1).toEpochDay();
        long end = LocalDate.of(1995, 1, 1).toEpochDay();
        long[] revenue = {0};
        library.scan(List.of("l_shipdate", "l_discount", "l_quantity", "l_extendedprice"), rows -> {
            int[] shipped = rows.ints(0);
            long[] discounts = rows.longs(1);
            long[] quantities = rows.longs(2);
            long[] prices = rows.longs(3);
            for (int row = 0, size = rows.size(); row < size; row++) {
                // One sign test in place of five branches that cannot be predicted.
                long outside = (shipped[row] - first)
                        | (end - 1 - shipped[row])
                        | (discounts[row] - 5)
                        | (7 - discounts[row])
                        | (2399 - quantities[row]);
                revenue[0] += outside < 0 ? 0 : prices[row] * discounts[row];
            }
        });
        return List.of(line(BigDecimal.valueOf(revenue[0], 4)));
    }

    private static List<String> textFilter(Library library) {
        long[] count = {0};
        library.scan(List.of("l_comment"), rows -> {
            byte[] bytes = rows.bytes(0);
            int[] offsets = rows.offsets(0);
            for (int row = 0, size = rows.size(); row < size; row++) {
                String comment = new String(bytes, offsets[row], offsets[row + 1] - offsets[row], ISO_8859_1);
                count[0] += comment.contains("furiously") ? 1 : 0;
            }
        });
        return List.of(line(count[0]));
    }

    private static List<String> nullable(Library library) {
        long[] counts = {0, 0};
        long[] sums = {0, 0};
        library.scan(List.of("l_returned", "l_refund"), rows -> {
            for (int column = 0; column < 2; column++) {
                long[] values = rows.longs(column);
                IntPredicate nulls = rows.nulls(column);
                for (int row = 0, size = rows.size(); row < size; row++) {
                    int present = nulls.test(row) ? 0 : 1;
                    counts[column] += present;
                    sums[column] += present * values[row];
                }
            }
        });
        return List.of(line(counts[0], BigDecimal.valueOf(sums[0], 2), counts[1], BigDecimal.valueOf(sums[1], 2)));
    }

    private static List<String> manyGroups(Library library, String key, int keyScale) {
        Long2LongOpenHashMap sums = new Long2LongOpenHashMap();
        library.scan(List.of(key, "l_quantity"), rows -> {
            long[] keys = rows.longs(0);
            long[] quantities = rows.longs(1);
            for (int row = 0, size = rows.size(); row < size; row++) {
                sums.addTo(keys[row], quantities[row]);
            }
        });
        return sums.long2LongEntrySet().stream()
                .collect(Comparators.least(
                        10,
                        Comparator.comparingLong((Long2LongMap.Entry order) -> -order.getLongValue())
                                .thenComparingLong(Long2LongMap.Entry::getLongKey)))
                .stream()
                .map(order -> line(
                        BigDecimal.valueOf(order.getLongKey(), keyScale), BigDecimal.valueOf(order.getLongValue(), 2)))
                .toList();
    }

    private static String line(Object... values) {
        return Arrays.stream(values).map(String::valueOf).collect(Collectors.joining(" "));
    }
}
