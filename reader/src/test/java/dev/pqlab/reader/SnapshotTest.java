package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.store.ForwardingFile;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.store.StoredFile;
import dev.pqlab.core.text.JavaValues;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is known of a file before it is opened spares opening it. */
class SnapshotTest {
    private static final String ONE_DAY = "SELECT count(*), sum(amount) FROM t WHERE day = DATE '2024-01-03'";

    @TempDir
    Path folder;

    private final List<Path> opened = Collections.synchronizedList(new ArrayList<>());
    private final TableOpener watched = new TableOpener(
            file -> {
                opened.add(file.path());
                return Storage.ANYWHERE.open(file);
            },
            Workers.allCores());

    /** Only the last day's files have the column {@code late}. */
    private Path table(int days, int filesPerDay) throws Exception {
        DuckDb.run("COPY (SELECT i amount FROM range(5) r(i)) TO '%s'", folder.resolve("usual.parquet"));
        DuckDb.run("COPY (SELECT i amount, 'x' late FROM range(3) r(i)) TO '%s'", folder.resolve("last.parquet"));
        for (int day = 0; day < days; day++) {
            Path partition = Files.createDirectories(
                    folder.resolve("t/day=" + LocalDate.of(2024, 1, 1).plusDays(day)));
            for (int file = 0; file < filesPerDay; file++) {
                Files.createLink(
                        partition.resolve(file + ".parquet"),
                        folder.resolve(day == days - 1 ? "last.parquet" : "usual.parquet"));
            }
        }
        return folder.resolve("t");
    }

    /** Each read of data waits for one of another file, so a scan that took the files in turn would fail. */
    @Test
    void smallFilesAreFetchedTogetherAndLoggedInOrder() throws Exception {
        Path table = table(2, 1);
        CountDownLatch reading = new CountDownLatch(2);
        TableOpener waiting = new TableOpener(
                listed -> {
                    StoredFile file = Storage.ANYWHERE.open(listed);
                    return new ForwardingFile(file) {
                        @Override
                        public void read(long position, byte[] into, int offset, int length) {
                            if (position == "PAR1".length()) {
                                reading.countDown();
                                assertThat(Uncheck.get(() -> opens(reading))).isTrue();
                            }
                            file.read(position, into, offset, length);
                        }
                    };
                },
                new Workers(3));
        String sql = "SELECT sum(amount) FROM t";

        Answer answer = Answer.of(waiting, TableSource.of(table), sql, ReaderProfile.FULL);

        assertThat(reading.getCount()).isZero();
        assertThat(answer.joined()).isEqualTo("13");
        assertThat(answer.trace().requests()).extracting(Request::file).isSorted();
    }

    private static boolean opens(CountDownLatch latch) throws IOException {
        try {
            return latch.await(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    @Test
    void oneDayOfTenThousandFilesOpensOnlyThatDaysFilesAndReadsEachFooterOnce() throws Exception {
        Path table = table(500, 20);

        Answer answer = Answer.of(watched, TableSource.of(table), ONE_DAY, ReaderProfile.FULL);

        assertThat(answer.joined()).isEqualTo("100|200");
        // Each is opened for its footer, and again when the scan reaches it.
        assertThat(opened).hasSize(2 * 20).allMatch(file -> file.getParent().endsWith("day=2024-01-03"));
        assertThat(answer.trace().requests())
                .filteredOn(request -> request.phase() == Phase.FOOTER)
                .hasSize(2 * 20)
                .doesNotHaveDuplicates();
        assertThat(answer.trace().setup().values()).allMatch(List::isEmpty);
        assertThat(answer.trace().skips())
                .filteredOn(skip -> skip.reason() == Skip.Reason.PARTITION)
                .hasSize(10_000 - 20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ONE_DAY,
                "SELECT * FROM t WHERE day = DATE '2024-01-03'",
                "SELECT amount, late FROM t WHERE day = DATE '2024-01-03'",
                "SELECT count(*) FROM t WHERE day = DATE '2024-01-03' AND late IS NULL",
                "SELECT count(*) FROM t WHERE day = DATE '2024-01-03' OR late = 'x'",
                "SELECT amount AS late FROM t WHERE day = DATE '2024-01-03' AND late IS NULL",
                "SELECT max(late), count(*) FROM t WHERE day > DATE '2030-01-01'",
                "SELECT day, max(late) FROM t WHERE month(day) = 1 AND NOT day < DATE '2024-01-04' GROUP BY day"
            })
    void answersAreThoseOfTheWholeTable(String sql) throws Exception {
        Path table = table(5, 2);
        try (DuckDb duck = new DuckDb()) {
            duck.execute("CREATE TABLE t AS FROM read_parquet('%s/*/*', union_by_name = true)".formatted(table));

            DuckDb.assertSameRows(Answer.of(table, sql).rows(), duck.rows(sql), false, sql);
        }
    }

    private String answer(Snapshot table, String sql) {
        List<String> rows = new ArrayList<>();
        new QueryRunner(watched)
                .run(
                        SqlStatement.parse(sql),
                        List.of(table),
                        ReaderProfile.FULL.engine(),
                        query -> batch ->
                                JavaValues.forEachRow(query.resultSchema(), batch, row -> rows.add(row.toString())));
        return String.join("", rows);
    }

    @Test
    void aFileThatChangedSinceTheSnapshotIsRefused() throws Exception {
        Path file = folder.resolve("t.parquet");
        DuckDb.run("COPY (SELECT 1 a) TO '%s'", file);
        Snapshot before = Snapshot.of(file);
        DuckDb.run("COPY (FROM range(9) r(a)) TO '%s'", file);

        assertThatThrownBy(() -> answer(before, "SELECT a FROM t"))
                .hasMessageContaining("it changed while it was being read");
    }
}
