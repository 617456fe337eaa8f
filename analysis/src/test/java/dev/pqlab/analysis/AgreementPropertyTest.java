package dev.pqlab.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.QueryResult;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.testkit.RandomQueries;
import dev.pqlab.testkit.RandomTable;
import dev.pqlab.testkit.Seeds;
import dev.pqlab.writer.Companions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For a long run: {@code mvn -pl analysis -am verify -Dpqlab.seed=500 -Dpqlab.count=2000}. */
class AgreementPropertyTest {
    private static final int QUERIES_PER_TABLE = 12;

    static LongStream seeds() {
        return Seeds.of(7, 20);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyReaderAgreesWithDuckDbOnEveryWritersFile(long seed, @TempDir Path folder) throws Exception {
        Random random = Seeds.random(seed);
        RandomTable table = new RandomTable(random);
        Path original = folder.resolve("library.parquet");
        table.write(original);
        try (DuckDb duck = new DuckDb()) {
            duck.load("t", original);
            Path ducks = folder.resolve("duckdb.parquet");
            duck.execute("COPY (FROM t ORDER BY c0) TO %s (ROW_GROUP_SIZE 2048, PARQUET_VERSION V%d)"
                    .formatted(DuckDb.quoted(ducks), 1 + random.nextInt(2)));
            Map<Path, List<ReaderProfile>> readers = new LinkedHashMap<>();
            Set<Technique> some = Arrays.stream(Technique.values())
                    .filter(unused -> random.nextInt(3) > 0)
                    .collect(Collectors.toCollection(TreeSet::new));
            ReaderProfile custom = Reads.reader(
                    some,
                    random.nextInt(2000),
                    random.nextInt(5000),
                    new int[] {1, 7, 100, 4096, 65_536}[random.nextInt(5)]);
            readers.put(
                    original,
                    Stream.concat(ReaderProfile.BUILT_IN.stream(), Stream.of(custom))
                            .toList());
            readers.put(ducks, List.of(ReaderProfile.LATE, ReaderProfile.FULL, custom));
            BatchSource rows = TableOpener.local().rows(Snapshot.of(original));
            Layout drawn = new RandomLayouts(rows.schema(), random).draw(seed);
            readers.put(
                    write(rows, drawn, folder.resolve("drawn.parquet")),
                    List.of(ReaderProfile.SKIP, ReaderProfile.FULL, custom));
            Path partitioned = folder.resolve("partitioned");
            duck.execute("COPY (SELECT *, id // 1500 AS part FROM t) TO %s (FORMAT parquet, PARTITION_BY part)"
                    .formatted(DuckDb.quoted(partitioned)));
            readers.put(write(rows, Layout.of(FileFormat.AVRO), folder.resolve("t.avro")), List.of(ReaderProfile.FULL));
            readers.put(write(rows, Layout.of(FileFormat.CSV), folder.resolve("t.csv")), List.of(ReaderProfile.FULL));

            RandomQueries queries = new RandomQueries(table, random);
            for (int count = 0; count < QUERIES_PER_TABLE; count++) {
                String sql = queries.next();
                if (table.rows > 0) {
                    assertPartitionsAgree(duck, partitioned, sql, random.nextInt(table.rows / 1500 + 1));
                }
                List<List<Object>> expected = duck.rows(sql);
                readers.forEach((file, profiles) -> profiles.forEach(reader -> {
                    TableSource source = new TableSource(file, CsvOptions.ofWritten(rows.schema()), note -> {});
                    String description = "seed %d, %s, %s: %s".formatted(seed, file.getFileName(), reader.name(), sql);
                    DuckDb.assertSameRows(
                            answer(source, sql, reader, description), expected, sql.contains("ORDER BY"), description);
                }));
            }
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void joinsIndexesCubesAndCopiesAgreeWithDuckDb(long seed, @TempDir Path folder) throws Exception {
        Random random = Seeds.random(~seed);
        RandomTable table = new RandomTable(random);
        RandomQueries queries = new RandomQueries(table, random);
        Path original = folder.resolve("library.parquet");
        table.write(original);
        List<String> all = IntStream.range(0, 6).mapToObj(index -> "c" + index).toList();
        Layout paged = Layout.of(FileFormat.PARQUET)
                .withPageRows(1 + random.nextInt(300))
                .withRowGroupRows(3000);
        Companions companions = new Companions(
                all.subList(0, 4),
                new Companions.Cube(queries.dimensions(), all),
                List.of(paged.withOrder(new RowOrder.Sorted("c4, c0"))));
        Map<String, Path> files = new HashMap<>(Map.of("t", folder.resolve("t.parquet")));
        Rewrite.standard(Progress.NONE)
                .run(Snapshot.of(original), paged.withCompanions(companions), files.get("t"), false);
        try (DuckDb duck = new DuckDb()) {
            duck.load("t", original);
            for (String name : List.of("u", "v")) {
                files.put(name, folder.resolve(name + ".parquet"));
                duck.execute(
                        "CREATE TABLE %1$s AS SELECT COLUMNS('(.*)') AS '%1$s\\1' FROM t WHERE id %% %2$d = 0; COPY %1$s TO %3$s"
                                .formatted(name, name.equals("u") ? 331 : 1500, DuckDb.quoted(files.get(name))));
            }
            Set<String> notes = new HashSet<>();
            for (int count = 0; count < QUERIES_PER_TABLE; count++) {
                for (String sql : List.of(
                        count == 0 ? "SELECT count(*) FROM t" : queries.next(),
                        queries.nextRollUp(),
                        queries.nextJoin())) {

                    List<List<Object>> expected = duck.rows(sql);
                    for (ReaderProfile reader : List.of(
                            ReaderProfile.FULL,
                            ReaderProfile.FULL.without(
                                    Technique.REPLICAS,
                                    Technique.values()[random.nextInt(Technique.values().length)]))) {
                        QueryResult answer = new Catalog(files, CsvOptions.DEFAULT, note -> {}).query(sql, reader);
                        DuckDb.assertSameRows(
                                answer.rows(),
                                expected,
                                sql.contains("ORDER BY"),
                                "seed %d, %s: %s"
                                        .formatted(seed, reader.engine().techniques(), sql));
                        notes.addAll(answer.trace().notes());
                    }
                }
            }
            assertThat(notes)
                    .contains("the cube of t.parquet was used")
                    .anyMatch(note -> note.matches("the bitmap index .* was used"));
        }
    }

    /** The same statement on one partition of the table. */
    private static void assertPartitionsAgree(DuckDb duck, Path partitioned, String sql, int part) throws SQLException {
        if (sql.contains(" WHERE ") && !sql.startsWith("SELECT *")) {
            String narrowed = sql.replaceFirst(" WHERE ", " WHERE part = " + part + " AND ");
            DuckDb.assertSameRows(
                    Reads.of(partitioned, narrowed, ReaderProfile.FULL).rows(),
                    duck.rows(narrowed.replace(" FROM t ", " FROM (SELECT *, id // 1500 AS part FROM t) t ")),
                    sql.contains("ORDER BY"),
                    narrowed);
        }
    }

    private static List<List<Object>> answer(TableSource source, String sql, ReaderProfile reader, String description) {
        try {
            return Catalog.EMPTY
                    .with("t", source.path())
                    .withCsv(source.csv())
                    .query(sql, reader)
                    .rows();
        } catch (RuntimeException e) {
            throw new AssertionError(description + ": " + e, e);
        }
    }

    private static Path write(BatchSource rows, Layout layout, Path file) {
        new TableWriter(Workers.allCores(), 200_000).write(rows, layout, file);
        return file;
    }
}
