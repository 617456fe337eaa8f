package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.store.ForwardingFile;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.store.StoredFile;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The counters are checked against what storage saw, and against a plain model of each reader. */
class CountersTest {
    private static final String QUESTION =
            "SELECT region, sum(reading_m3) FROM meters WHERE period = '%s' GROUP BY region ORDER BY region";
    private static final Map<String, RowOrder> ORDERS = Map.of(
            "period",
            RowOrder.AS_IS,
            "subscriber",
            new RowOrder.Sorted("subscriber_id, period"),
            "shuffled",
            new RowOrder.Shuffled(99));

    @TempDir
    Path folder;

    private Path write(int scale, Layout layout) {
        Path file = folder.resolve("meters." + layout.format().label());
        TableWriter.standard().write(Datasets.named("meters", scale), layout, file);
        return file;
    }

    private Path parquet(int scale, String order, int groupRows, int pageRows) {
        return write(
                scale,
                Layout.of(FileFormat.PARQUET)
                        .withOrder(ORDERS.get(order))
                        .withRowGroupRows(groupRows)
                        .withPageRows(pageRows));
    }

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void storageSeesExactlyTheRequestsInTheLedger(FileFormat format) {
        Path file = format == FileFormat.PARQUET ? parquet(12, "subscriber", 9000, 700) : write(12, Layout.of(format));
        List<String> queries = List.of(
                QUESTION.formatted("2024-03"),
                "SELECT * FROM t WHERE _row IN (0, 1, 320, 30000)",
                "SELECT meter_id FROM t LIMIT 3",
                "SELECT count(*) FROM t");
        for (ReaderProfile reader : ReaderProfile.BUILT_IN) {
            for (String sql : queries) {
                ConcurrentLinkedQueue<List<Long>> seen = new ConcurrentLinkedQueue<>();
                Trace trace = Answer.of(
                                new TableOpener(path -> watched(Storage.ANYWHERE.open(path), seen), Workers.allCores()),
                                TableSource.of(file),
                                sql,
                                reader)
                        .trace();
                Stream<Request> logged = Stream.concat(
                        trace.requests().stream(),
                        trace.setup().values().stream().flatMap(List::stream));
                assertThat(logged.map(request -> List.of(request.offset(), request.length()))
                                .map(String::valueOf)
                                .sorted())
                        .as("%s: %s", reader.name(), sql)
                        .isNotEmpty()
                        .isEqualTo(seen.stream().map(String::valueOf).sorted().toList());
                assertThat(trace.total().get(Counter.REQUESTS))
                        .isEqualTo(trace.requests().size());
                assertThat(trace.total().get(Counter.BYTES_FETCHED))
                        .isEqualTo(trace.requests().stream()
                                .mapToLong(Request::length)
                                .sum());
            }
        }
    }

    private static StoredFile watched(StoredFile file, Collection<List<Long>> seen) {
        return new ForwardingFile(file) {
            @Override
            public void read(long position, byte[] into, int offset, int length) {
                seen.add(List.of(position, (long) length));
                file.read(position, into, offset, length);
            }
        };
    }

    @ParameterizedTest
    @CsvSource({
        "1, period, 1000000, 512, 2024-01", "1, subscriber, 1000000, 100, 2024-02", "2, period, 2000, 333, 2024-02",
                "3, shuffled, 5000, 7, 2024-03",
        "3, subscriber, 4097, 4096, 2024-01", "1, period, 1000, 1, 2024-03", "2, period, 3000, 500, 2025-01",
                "100, period, 1000000, 20000, 2024-02"
    })
    void logicalCountersAgreeWithAPlainModel(int scale, String order, int groupRows, int pageRows, String period)
            throws SQLException {
        Path file = parquet(scale, order, groupRows, pageRows);
        List<String> periods;
        try (DuckDb duck = new DuckDb()) {
            periods = duck.rows("SELECT period FROM " + DuckDb.quoted(file)).stream()
                    .map(row -> (String) row.get(0))
                    .toList();
        }
        Map<String, long[]> expected = new HashMap<>();
        Stream.of("early", "late", "skip", "full").forEach(reader -> expected.put(reader, new long[3]));
        for (List<String> group : pieces(periods, groupRows)) {
            model(group, pageRows, period, expected);
        }
        expected.forEach((reader, counts) -> {
            Answer answer = Answer.of(
                    file,
                    QUESTION.formatted(period),
                    ReaderProfile.BUILT_IN.stream()
                            .filter(each -> each.name().equals(reader))
                            .findFirst()
                            .orElseThrow());
            assertThat(answer.cost(Counter.VALUES_READ))
                    .as("values of %s", reader)
                    .isEqualTo(counts[0]);
            // Consulting the row groups' summaries is one access for the whole file.
            assertThat(answer.cost(Counter.ACCESSES))
                    .as("accesses of %s", reader)
                    .isEqualTo(counts[1] + (reader.equals("full") ? 1 : 0));
            assertThat(answer.cost(Counter.PAGES_READ))
                    .as("pages of %s", reader)
                    .isEqualTo(counts[2]);
            assertThat(answer.cost(Counter.PAGES_TOTAL))
                    .isEqualTo(3
                            * pieces(periods, groupRows).stream()
                                    .mapToLong(group -> pieces(group, pageRows).size())
                                    .sum());
            assertThat(answer.cost(Counter.ROWS_MATCHED)).isEqualTo(Collections.frequency(periods, period));
        });
    }

    /** Adds a row group's values, accesses and pages read, for each reader. */
    private static void model(List<String> group, int pageRows, String period, Map<String, long[]> totals) {
        List<List<String>> pages = pieces(group, pageRows);
        long matches = Collections.frequency(group, period);
        add(totals.get("early"), 3L * group.size(), 3, 3L * pages.size());
        add(
                totals.get("late"),
                group.size() + 2 * matches,
                1 + 2 * matches,
                pages.size()
                        + 2
                                * pages.stream()
                                        .filter(page -> page.contains(period))
                                        .count());
        add(totals.get("skip"), 2L * pages.size(), 1, 0);
        add(totals.get("full"), 2, 0, 0);
        boolean fullLooks = mayHold(group, period) && matches < group.size();
        if (fullLooks) {
            add(totals.get("full"), 2L * pages.size(), 1, 0);
        } else if (matches > 0) {
            add(totals.get("full"), 2 * matches, 2, 2L * pages.size());
        }
        for (List<String> page :
                pages.stream().filter(page -> mayHold(page, period)).toList()) {
            long found = Collections.frequency(page, period);
            add(totals.get("skip"), page.size() + 2 * found, 1 + 2 * found, found > 0 ? 3 : 1);
            if (fullLooks && found == page.size()) {
                add(totals.get("full"), 2 * found, 2, 2);
            } else if (fullLooks) {
                add(totals.get("full"), page.size() + 2 * found, 1 + 2 * found, found > 0 ? 3 : 1);
            }
        }
    }

    private static boolean mayHold(List<String> values, String wanted) {
        return Collections.min(values).compareTo(wanted) <= 0
                && Collections.max(values).compareTo(wanted) >= 0;
    }

    private static void add(long[] totals, long values, long accesses, long pages) {
        totals[0] += values;
        totals[1] += accesses;
        totals[2] += pages;
    }

    private static List<List<String>> pieces(List<String> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"period, 4", "subscriber, 2", "shuffled, 0"})
    void theStockReaderSkipsTheSamePages(String order, long skipped) {
        Path file = parquet(1, order, 1_000_000, 512);
        Trace stock = Answer.of(file, QUESTION.formatted("2024-03"), ReaderProfile.STOCK)
                .trace();
        assertThat(stock.columns().get("period").get(Counter.PAGES_TOTAL)).isEqualTo(7);
        assertThat(stock.columns().get("period").get(Counter.PAGES_READ)).isEqualTo(7 - skipped);
        assertThat(stock.pages())
                .containsExactlyInAnyOrderElementsOf(Answer.of(file, QUESTION.formatted("2024-03"), ReaderProfile.SKIP)
                        .trace()
                        .pages());
        assertThat(stock.total().get(Counter.VALUES_DECODED)).isNull();
    }

    @Test
    void nothingDependsOnTheNumberOfThreads() {
        Path file = parquet(200, "subscriber", 300_000, 5000);
        for (String sql : List.of(
                QUESTION.formatted("2024-02"),
                "SELECT tier, sum(reading_m3 / 7) FROM t GROUP BY tier",
                "SELECT * FROM t WHERE reading_m3 > 36.9 LIMIT 500")) {
            Answer alone = Answer.of(
                    new TableOpener(Storage.ANYWHERE, new Workers(1)), TableSource.of(file), sql, ReaderProfile.FULL);
            assertThat(Answer.of(
                            new TableOpener(Storage.ANYWHERE, new Workers(7)),
                            TableSource.of(file),
                            sql,
                            ReaderProfile.FULL))
                    .isEqualTo(alone);
        }
    }

    @Test
    void aLimitStopsAtTheRowGroupThatSatisfiesIt() {
        Answer answer = Answer.of(parquet(1, "period", 1000, 100), "SELECT meter_id FROM t LIMIT 2 OFFSET 999");
        assertThat(answer.joined()).isEqualTo("S-4999;S-5000");
        assertThat(answer.cost(Counter.ROW_GROUPS_READ)).isEqualTo(2);
        assertThat(answer.trace().skips())
                .extracting(Skip::reason)
                .containsExactly(Skip.Reason.LIMIT, Skip.Reason.LIMIT);
    }

    @Test
    void aFilterColumnIsNotCountedAgainForOutput() {
        Path file = parquet(1, "shuffled", 1_000_000, 512);
        assertThat(Answer.of(file, "SELECT period, region FROM t WHERE period = '2024-03'", ReaderProfile.LATE)
                        .cost(Counter.VALUES_READ))
                .isEqualTo(3199 + 835);
        assertThat(Answer.of(file, "SELECT period, region FROM t", ReaderProfile.LATE)
                        .trace())
                .isEqualTo(Answer.of(file, "SELECT period, region FROM t", ReaderProfile.EARLY)
                        .trace());
    }

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void rowsFetchedByNumberAreTheRowsThatAScanFinds(FileFormat format) {
        Path file = write(20, Layout.of(format));
        String sql =
                "SELECT _row, * FROM t WHERE _row IN (0, 5, 6, 27000, 63979, 70000) OR _row BETWEEN 40000 AND 40010";
        Answer late = Answer.of(file, sql, ReaderProfile.LATE);
        assertThat(late.text())
                .hasSize(16)
                .isEqualTo(Answer.of(file, sql, ReaderProfile.EARLY).text());
        assertThat(late.cost(Counter.VALUES_READ)).isEqualTo(16 * 6);
        assertThat(late.cost(Counter.ACCESSES)).isEqualTo(format == FileFormat.PARQUET ? 16 * 6 : 16);
    }
}
