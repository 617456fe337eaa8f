package dev.pqlab.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.advisor.search.OrderTerm;
import dev.pqlab.advisor.search.SqlOrder;
import dev.pqlab.analysis.config.Readers;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.PartitionKey;
import dev.pqlab.writer.ValueEncoding;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each engine follows its recipes for a partitioned table, and writes what pqlab says that it will. */
class PartitionRecipeTest {
    private static final String ROWS = """
            SELECT id, md5(string(id)) tag, nullif(int(pmod(xxhash64(id), 40)), 7) tenant, pmod(hash(id), 3000) * 7919L owner,
              timestamp_micros(1800000000000000 + id * 1001) seen, DATE '1999-01-01' + int(id % 90) day,
              CAST(id % 700 / 8 AS DECIMAL(9,3)) price, float(id % 11) f, id % 13 / 7 d, tinyint(id % 99) small,
              named_struct('os', string(id % 5), 'width', id % 9) device, map('k', id % 3) props,
              if(id % 2 = 0, '07', '10') month, if(id % 4 < 2, NULL, 'it\\'s:a--b') zone FROM range(0, 160000, 1, 2)""";

    private static final String LAST = "month=10/zone=it%27s%3Aa--b";
    private static final List<String> FOLDERS = List.of(
            "month=07/zone=" + DataFile.NULL_NAME,
            "month=07/zone=it%27s%3Aa--b",
            "month=10/zone=" + DataFile.NULL_NAME,
            LAST);

    private static final Layout WISH = Layout.of(FileFormat.PARQUET)
            .withCodec(Codec.ZSTD)
            .withRowGroupRows(16_000)
            .withPageRows(1_000)
            .partitionedBy(List.of(PartitionKey.of("month"), PartitionKey.of("zone")))
            .withInt96AsMicros()
            .withColumn("id", ColumnSettings.encodedAs(ValueEncoding.DELTA))
            .withColumn("tag", new ColumnSettings(null, null, null, true, 0.001));

    private static final TableOpener TABLES = TableOpener.local();
    private static final Map<KnownEngine, RealEngine> ENGINES = new EnumMap<>(KnownEngine.class);

    @TempDir
    static Path folder;

    private static RealEngine spark;
    private static Path input;
    private static Path flat;

    @BeforeAll
    static void start() {
        spark = new SparkEngine(folder, "spark.master=local[2]");
        ENGINES.put(KnownEngine.SPARK, spark);
        ENGINES.put(KnownEngine.DUCKDB, new DuckDbEngine());
        ENGINES.put(KnownEngine.TRINO, new TrinoEngine(folder));
        ((DuckDbEngine) ENGINES.get(KnownEngine.DUCKDB)).fixGap(0);
        flat = written("flat", "month", "SELECT * EXCEPT (device, props, zone) FROM (" + ROWS + ") WHERE id < 500");
        input = written("input", "month, zone", ROWS);
    }

    @AfterAll
    static void stop() {
        ENGINES.values().forEach(RealEngine::close);
    }

    private static Path written(String name, String keys, String rows) {
        run(
                spark,
                "SET spark.sql.parquet.outputTimestampType = INT96;\n"
                        + "CREATE TABLE %s USING parquet PARTITIONED BY (%s) LOCATION '%s' AS %s;\n"
                                .formatted(name, keys, folder.resolve(name), rows));
        return folder.resolve(name);
    }

    /** A wish for a table, as one engine would write it. */
    private record Plan(Recipes recipes, RecipeWriter writer, Recipe recipe, RealEngine engine) {
        static Plan of(KnownEngine known, Path table, String partition, Layout wish, String key) {
            Engine reader = Readers.engineOf(known);
            Recipes recipes = new Recipes(
                    TABLES, TABLES.rows(Snapshot.of(table)), reader, Readers::engineOf, folder.resolve("unused"));
            TableSample sample =
                    TableSample.of(TABLES, TABLES.rows(Snapshot.of(table.resolve(partition))), 1 << 20, 1 << 30, 1);
            Schema schema = sample.schema();
            int slot = schema.names().indexOf(key);
            SqlOrder order = new SqlOrder(null, List.of(OrderTerm.column(slot, schema.column(slot))));
            List<Integer> all = IntStream.range(0, schema.size()).boxed().toList();
            Arrangement arranged = new TrialSetup(TABLES, reader, Pricing.BYTES_ALONE, wish, all, () -> folder)
                    .arrange(
                            CodedSample.of(sample, sample.rows(), new Workload(List.of()), TABLES.workers()),
                            order.rowOrder());
            RecipeWriter writer = known.recipeWriter().orElseThrow();
            Layout layout = recipes.asWritten(writer, wish.withOrder(order.rowOrder()), arranged);
            assertThat(recipes.asWritten(writer, layout, arranged)).isEqualTo(layout);
            return new Plan(recipes, writer, new Recipe(order, Map.of(writer, layout), Map.of()), ENGINES.get(known));
        }

        void writeAll(Path output) {
            run(engine, recipes.text(writer, recipe, output));
        }

        String lastPartition(Path output) {
            return recipes.partitionText(writer, recipe, output);
        }

        Path writeWithPqlab(Path table, Path output) {
            Rewrite.standard(Progress.NONE)
                    .run(Snapshot.of(table), recipe.layouts().get(writer), output, false);
            return output;
        }
    }

    private static void run(RealEngine engine, String script) {
        Stream.of(script.replaceAll("(?m)^--.*", "").split(";\n"))
                .forEach(statement -> engine.ask(statement.replace('\n', ' ')));
    }

    @ParameterizedTest
    @CsvSource({
        "SPARK, SET spark.sql.shuffle.partitions = 200",
        "SPARK, SET spark.sql.shuffle.partitions = 1; SET spark.sql.adaptive.enabled = false;"
                + " SET spark.sql.optimizer.plannedWrite.enabled = false",
        "DUCKDB, SET threads = 1",
        "DUCKDB, SET threads = 8",
        "TRINO, SET SESSION task_concurrency = 1",
        "TRINO, SET SESSION task_concurrency = 8; SET SESSION task_min_writer_count = 4"
    })
    void eachPartitionIsOneSortedFileWhetherWrittenAloneOrWithTheOthers(
            KnownEngine known, String session, @TempDir Path out) throws SQLException {
        Plan plan = Plan.of(known, input, LAST, WISH, "tenant");
        Path own = plan.writeWithPqlab(input, out.resolve("own"));
        Path alone = out.resolve("alone");
        Path whole = out.resolve("whole" + out.getFileName());
        run(plan.engine(), session.replace(";", ";\n"));
        run(plan.engine(), plan.lastPartition(alone));
        run(plan.engine(), session.replace(";", ";\n"));
        plan.writeAll(whole);

        assertThat(foldersOf(alone)).containsExactly(LAST);
        assertThat(foldersOf(whole)).isEqualTo(FOLDERS);
        assertThat(rowsForSpark(whole)).isEqualTo(rowsForSpark(input));
        assertThat(idsInOrder(whole)).isEqualTo(idsInOrder(own));
        assertThat(idsInOrder(alone)).isEqualTo(idsInOrder(own.resolve(LAST)));
        assertThat(chunks(whole)).isEqualTo(chunks(own));
        assertThat(chunks(alone)).isEqualTo(chunks(own.resolve(LAST)));
        // Trino does not say how long its filters are.
        assertThat(bloomSizes(own)).isNotEmpty().containsAll(bloomSizes(whole));
        assertThat(bytesRead(plan.engine(), own)).isCloseTo(bytesRead(plan.engine(), whole), withinPercentage(10));
    }

    @ParameterizedTest
    @EnumSource(names = {"SPARK", "DUCKDB", "TRINO"})
    void onlyThePartitionThatIsAskedForIsEverReplaced(KnownEngine known, @TempDir Path out) {
        Plan plan = Plan.of(known, input, LAST, WISH, "tenant");
        Path shared = plan.writeWithPqlab(input, out.resolve("shared"));
        List<DataFile> before = Snapshot.of(shared).files();

        assertThat(failureOf(() -> plan.writeAll(shared))).containsPattern("not empty|non-empty|already exists");
        assertThat(failureOf(() -> run(plan.engine(), plan.lastPartition(shared).replaceFirst("(= |')10\\b", "$111"))))
                .containsPattern("does not exist|No files found|Exception: The input has no such partition");
        assertThat(Snapshot.of(shared).files()).isEqualTo(before);

        run(plan.engine(), plan.lastPartition(shared));
        run(plan.engine(), plan.lastPartition(shared));

        assertThat(foldersOf(shared)).isEqualTo(FOLDERS);
        assertThat(Snapshot.of(shared).files())
                .containsAll(before.subList(0, 3))
                .doesNotContain(before.get(3));
        assertThat(rowsForSpark(shared)).isEqualTo(rowsForSpark(input));

        // An engine may refuse to replace what it reads, but must not lose it.
        Plan inPlace = Plan.of(known, plan.writeWithPqlab(input, out.resolve("both")), LAST, WISH, "tenant");
        catchThrowable(() -> run(plan.engine(), inPlace.lastPartition(out.resolve("both"))));
        assertThat(rowsForSpark(out.resolve("both"))).isEqualTo(rowsForSpark(input));
    }

    @ParameterizedTest
    @EnumSource(names = {"SPARK", "DUCKDB", "TRINO"})
    void aLargePartitionBecomesFilesOfAboutTheSize(KnownEngine known, @TempDir Path out) throws SQLException {
        long size = 500_000;
        Plan plan = Plan.of(known, input, LAST, WISH.withRowGroupRows(2048).withFileBytes(size), "tenant");
        Path whole = out.resolve("split");
        Path alone = out.resolve("alone");
        plan.writeAll(whole);
        run(plan.engine(), plan.lastPartition(alone));

        for (Path partition : List.of(whole.resolve(LAST), alone.resolve(LAST))) {
            List<Long> sizes =
                    Snapshot.of(partition).files().stream().map(DataFile::bytes).toList();
            // Trino checks the size only between batches, which are large beside these files.
            assertThat(Collections.max(sizes))
                    .isBetween(size / 3, known == KnownEngine.TRINO ? 3 * size : 3 * size / 2);
            assertThat(sizes).hasSizeGreaterThan(1);
            // Sorted files meet in at most one tenant each.
            assertThat(Integer.valueOf(DuckDb.run(
                                    "SELECT count(DISTINCT (filename, tenant)) - count(DISTINCT filename) FROM %s",
                                    source(partition))
                            .get(0)))
                    .isLessThan(40);
        }
        assertThat(rowsForSpark(whole)).isEqualTo(rowsForSpark(input));
    }

    @Test
    void sparkTakesOptionsForNestedColumnsAndNamesInAnyCase(@TempDir Path out) throws SQLException {
        Path table = written(
                "cases",
                "Day",
                "SELECT id, id % 9 UserId, named_struct('A', array(id % 7), 'b', map(id % 3, 1)) Parts, 9 Day FROM range(5000)");
        Layout wish = Layout.of(FileFormat.PARQUET)
                .partitionedBy(List.of(PartitionKey.of("Day")))
                .withRowGroupRows(3000)
                .withColumn("id", ColumnSettings.BLOOM)
                .withColumn("UserId", ColumnSettings.encodedAs(ValueEncoding.PLAIN))
                .withColumn("Parts", ColumnSettings.encodedAs(ValueEncoding.PLAIN));
        Plan plan = Plan.of(KnownEngine.SPARK, table, "Day=9", wish, "UserId");
        Path own = plan.writeWithPqlab(table, out.resolve("own"));
        plan.writeAll(out.resolve("cased"));
        run(spark, plan.lastPartition(out.resolve("alone")));

        for (Path copy : List.of(out.resolve("cased"), out.resolve("alone"))) {
            assertThat(foldersOf(copy)).containsExactly("Day=9");
            assertThat(idsInOrder(copy)).isEqualTo(idsInOrder(own));
            assertThat(chunks(copy)).isEqualTo(chunks(own));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SPARK", "DUCKDB", "TRINO"})
    void anEngineComparesEachColumnWithItsConstants(KnownEngine known) {
        RecipeWriter sql = known.recipeWriter().orElseThrow();
        TableSample rows = TableSample.of(TABLES, TABLES.rows(Snapshot.of(flat)), 1 << 20, 1 << 30, 1);
        define(ENGINES.get(known), flat);
        for (String name : List.of("id", "tag", "seen", "day", "price", "f", "d", "small")) {
            int column = rows.schema().names().indexOf(name);
            String constant = sql.constant(
                    rows.schema().column(column).type(),
                    rows.rows().column(column).flat().get(5));

            assertThat(ENGINES.get(known)
                            .ask("SELECT count(DISTINCT %s >= %s) FROM t".formatted(sql.name(name), constant)))
                    .as(constant)
                    .containsExactly("2");
        }
    }

    @Test
    void aTableThatTrinoWroteIsKeptUpByTrino(@TempDir Path out) {
        Path lists = written(
                "lists", "month, zone", "SELECT array(tenant, NULL) many, * FROM (" + ROWS + ") WHERE id < 500");
        Path first = out.resolve("first");
        Plan.of(KnownEngine.TRINO, lists, LAST, WISH, "tenant").writeAll(first);
        Plan again = Plan.of(KnownEngine.TRINO, first, LAST, WISH, "tag");
        again.writeAll(out.resolve("second"));

        assertThat(again.recipes().ownWriter()).contains(again.writer());
        assertThat(rowsForSpark(out.resolve("second"))).isEqualTo(rowsForSpark(lists));
    }

    private static String failureOf(Runnable script) {
        Throwable failure = catchThrowable(script::run);
        return failure + " " + failure.getCause();
    }

    /** One for each file. */
    private static List<String> foldersOf(Path table) {
        return Snapshot.of(table).files().stream()
                .map(file -> file.name().replaceFirst("/[^/]*$", ""))
                .toList();
    }

    private static List<String> rowsForSpark(Path table) {
        spark.ask("SET spark.sql.sources.partitionColumnTypeInference.enabled = false");
        spark.define("t", table);
        return spark.ask(
                "SELECT concat_ws(' ', count(*), sum(hash(string(struct(*)))), first(typeof(struct(*)))) FROM t");
    }

    private static String source(Path table) {
        return "read_parquet('%s', hive_partitioning = false)".formatted(DuckDbEngine.filesOf(table));
    }

    private static List<String> idsInOrder(Path table) throws SQLException {
        return DuckDb.run(
                "SELECT md5(string_agg(id, ' ' ORDER BY file_row_number)) FROM %s GROUP BY filename ORDER BY filename",
                source(table));
    }

    /** Of each chunk: its rows, codec, and whether it has a dictionary and a bloom filter. */
    private static List<String> chunks(Path table) throws SQLException {
        return DuckDb.run("""
                SELECT concat_ws(' ', row_group_id, row_group_num_rows, path_in_schema, compression,
                  contains(encodings, 'DICTIONARY'), bloom_filter_offset IS NOT NULL)
                FROM parquet_metadata('%s') ORDER BY file_name, row_group_id, column_id""", DuckDbEngine.filesOf(table));
    }

    private static List<String> bloomSizes(Path table) throws SQLException {
        return DuckDb.run("""
                SELECT DISTINCT concat_ws(' ', row_group_id, path_in_schema, bloom_filter_length // 2048)
                FROM parquet_metadata('%s') WHERE bloom_filter_length > 0""", DuckDbEngine.filesOf(table));
    }

    private static void define(RealEngine engine, Path table) {
        if (engine instanceof TrinoEngine) {
            engine.ask("SET SESSION hive.timestamp_precision = 'MILLISECONDS'");
        }
        engine.define("t", table);
    }

    private static long bytesRead(RealEngine engine, Path table) {
        define(engine, table);
        return engine.bytes(List.of(
                "SELECT sum(owner) FROM t WHERE tag = '8f14e45fceea167a5a36dedd4bea2543'",
                "SELECT max(tag), max(seen), sum(price) FROM t WHERE tenant = 21",
                "SELECT max(id), max(d), max(device.os) FROM t WHERE owner = 79190"));
    }
}
