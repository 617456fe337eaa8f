package dev.pqlab.analysis.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.analysis.Reads;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.core.store.ForwardingFile;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.store.StoredFile;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.QueryResult;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.query.StatementPlanner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.testkit.RandomQueries;
import dev.pqlab.testkit.RandomTable;
import dev.pqlab.testkit.Seeds;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PlanTest {
    private static final List<Counter> BOUNDED =
            List.of(Counter.BYTES_FETCHED, Counter.REQUESTS, Counter.ROW_GROUPS_READ);

    static LongStream seeds() {
        return Seeds.of(3, 6);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noReadCostsMoreThanItsPlanAndThePlanFetchesNoData(long seed, @TempDir Path folder) throws Exception {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L + 1);
        RandomTable table = new RandomTable(random);
        Path library = folder.resolve("library.parquet");
        Path ducks = folder.resolve("duckdb.parquet");
        table.write(library);
        try (DuckDb duck = new DuckDb()) {
            duck.execute("COPY (FROM %s ORDER BY c0) TO %s (ROW_GROUP_SIZE 2048)"
                    .formatted(DuckDb.quoted(library), DuckDb.quoted(ducks)));
        }
        Set<Technique> some = Arrays.stream(Technique.values())
                .filter(unused -> random.nextInt(3) > 0)
                .collect(Collectors.toSet());
        List<ReaderProfile> readers = new ArrayList<>(List.of(
                ReaderProfile.EARLY,
                ReaderProfile.LATE,
                ReaderProfile.FULL,
                Reads.reader(some, random.nextInt(2000), 0, Batch.ROWS)));
        Arrays.stream(KnownEngine.values()).forEach(engine -> readers.add(Readers.load(engine.label(), folder)));
        RandomQueries queries = new RandomQueries(table, random);
        for (int count = 0; count < 10; count++) {
            String sql = queries.next();
            for (Path file : List.of(library, ducks)) {
                for (ReaderProfile reader : readers) {
                    Watched storage = new Watched();
                    Trace plan = storage.plan(file, sql, reader);
                    QueryResult read = Reads.of(file, sql, reader);
                    String description = "%s, %s %s: %s".formatted(file.getFileName(), reader.name(), some, sql);
                    BOUNDED.forEach(counter -> assertThat(plan.total().get(counter))
                            .as("%s of %s", counter, description)
                            .isGreaterThanOrEqualTo(read.cost().get(counter)));
                    assertThat(storage.bytes.get())
                            .as(description)
                            .isEqualTo(plan.requests().stream()
                                    .filter(request -> Set.of(Purpose.FOOTER, Purpose.INDEX)
                                            .contains(request.mainPart().purpose()))
                                    .mapToLong(Request::length)
                                    .sum());
                    if (Set.of("early", "pyarrow").contains(reader.name()) && !sql.contains("LIMIT")) {
                        assertThat(plan.requests())
                                .as(description)
                                .isEqualTo(read.trace().requests());
                    }
                }
            }
        }
    }

    @Test
    void noMoreFilesAreOpenThanThreadsAtWork(@TempDir Path folder) throws IOException {
        Path one = folder.resolve("one.parquet");
        TableWriter.standard().write(Datasets.named("sales.categories", 1), Layout.of(FileFormat.PARQUET), one);
        Path table = folder.resolve("table");
        for (int file = 0; file < 100; file++) {
            Files.createLink(
                    Files.createDirectories(table.resolve("day=" + file)).resolve(file + ".parquet"), one);
        }
        Watched storage = new Watched();

        Trace plan = storage.plan(table, "SELECT category FROM t WHERE day >= 10", ReaderProfile.FULL);

        assertThat(plan.total().get(Counter.ROW_GROUPS_READ)).isEqualTo(90);
        assertThat(storage.opened).hasValue(2 * 90);
        assertThat(storage.mostOpen).hasValueBetween(1, Workers.allCores().threads() + 1);
    }

    /** The real files, with a count of what is done to them. */
    private static final class Watched implements Storage {
        private final AtomicLong bytes = new AtomicLong();
        private final AtomicLong opened = new AtomicLong();
        private final AtomicLong open = new AtomicLong();
        private final AtomicLong mostOpen = new AtomicLong();

        Trace plan(Path table, String sql, ReaderProfile reader) {
            return new StatementPlanner(new TableOpener(this, Workers.allCores()), reader.engine())
                    .plan(SqlStatement.parse(sql), Snapshot.of(table));
        }

        @Override
        public StoredFile open(FileInfo listed) {
            StoredFile file = Storage.ANYWHERE.open(listed);
            opened.incrementAndGet();
            mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
            return new ForwardingFile(file) {
                @Override
                public void read(long position, byte[] into, int offset, int length) {
                    bytes.addAndGet(length);
                    file.read(position, into, offset, length);
                }

                @Override
                public void close() {
                    open.decrementAndGet();
                    file.close();
                }
            };
        }
    }
}
