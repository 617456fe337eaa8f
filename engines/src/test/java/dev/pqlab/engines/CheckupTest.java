package dev.pqlab.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.inspect.Checkup;
import dev.pqlab.analysis.inspect.Finding;
import dev.pqlab.analysis.inspect.Problem;
import dev.pqlab.analysis.inspect.Saving;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real writers make each fault. The printed command is then run in a shell, and DuckDB measures what it saved. */
class CheckupTest {
    private static final String SALES = """
            SELECT range id, TIMESTAMPTZ '2026-01-01 00:00:00+00' + to_seconds(range) ts, 'a city with a long name ' || hash(range) %% 20 city,
              (hash(range, 1) %% 100000)::INT amount, hash(range, 2) %% 1000 / 7 weight, (range * 8 // %1$d)::INT part FROM range(%1$d)""";

    @TempDir
    static Path shared;

    private static SparkEngine spark;
    private static PyarrowEngine pyarrow;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        spark = SparkEngine.withTableFormats(shared);
        pyarrow = new PyarrowEngine(shared);
    }

    @AfterAll
    static void stop() {
        spark.close();
        pyarrow.close();
    }

    private static String sales(int rows) {
        return String.format(Locale.ROOT, SALES, rows);
    }

    private Path byDuckDb(String name, String query, String options) throws SQLException {
        DuckDb.run("COPY (%s) TO %s (%s)", query, DuckDb.quoted(folder.resolve(name)), options);
        return folder.resolve(name);
    }

    private Path byPyarrow(String query, String options) throws SQLException {
        Path file = folder.resolve("it's a table.parquet");
        pyarrow.copy(byDuckDb("rows.parquet", query, "FORMAT parquet"), folder.resolve("copy.parquet"), options);
        return Uncheck.get(() -> Files.move(folder.resolve("copy.parquet"), file, StandardCopyOption.REPLACE_EXISTING));
    }

    private Path bySpark(String name, String clauses, String hint) throws SQLException {
        spark.define("sales", byDuckDb("rows.parquet", sales(400_000), "FORMAT parquet"));
        spark.ask("CREATE TABLE %s USING parquet %s LOCATION '%s' AS SELECT %s * FROM sales"
                .formatted(name, clauses, folder.resolve(name), hint));
        return folder.resolve(name);
    }

    private static Checkup inspect(Path table, String reader) {
        return Workbench.inspect(TableSource.of(table), reader == null ? null : Workbench.reader(reader));
    }

    private static List<Problem> problems(Path table, String reader) {
        Checkup checkup = inspect(table, reader);
        assertThat(checkup.notSampled()).isNull();
        return checkup.findings().stream().map(Finding::problem).toList();
    }

    private void runInShell(String command) throws Exception {
        ProcessBuilder shell = new ProcessBuilder(
                        "bash",
                        "-c",
                        "pqlab() { \"$JAVA\" -XX:TieredStopAtLevel=1 dev.pqlab.cli.Main \"$@\"; }; " + command)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        shell.environment()
                .put(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString());
        shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = shell.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s%n%s", command, printed).isZero();
    }

    /** Returns the cured table. */
    private Path assertCured(Path table, String reader, Problem... expected) throws Exception {
        Checkup checkup = inspect(table, reader);
        assertThat(checkup.findings().stream().map(Finding::problem)).containsExactlyInAnyOrder(expected);
        runInShell(checkup.command().get(0));
        Path cured = folder.resolve(String.valueOf(table.getFileName()).replaceFirst("\\..*", "")
                + (Files.isDirectory(table) ? "-new" : "-new.parquet"));
        assertThat(problems(cured, reader)).isEmpty();
        for (Finding finding : checkup.findings()) {
            assertThat(finding.savings().isEmpty())
                    .as(finding.toString())
                    .isEqualTo(finding.problem() == Problem.UNREADABLE_ENCODING);
            for (Saving saving : finding.savings()) {
                assertThat(saving.now() - saving.after())
                        .as(finding.toString())
                        .isCloseTo(measured(table, saving) - measured(cured, saving), withinPercentage(25));
            }
        }
        return cured;
    }

    private static long measured(Path table, Saving saving) throws SQLException {
        String files = DuckDb.quoted(Files.isDirectory(table) ? table.resolve("**/*.parquet") : table);
        String chunks = " FROM parquet_metadata(" + files + ")";
        String footers = " FROM parquet_file_metadata(" + files + ")";
        String column = saving.columns().stream().findFirst().orElse("");
        return switch (saving.measure()) {
            case FILES -> number("SELECT count(*)" + footers);
            case ROW_GROUPS -> number("SELECT sum(num_row_groups)" + footers);
            case STORED_ROWS -> number("SELECT sum(num_rows)" + footers);
            case FOOTER_BYTES -> number("SELECT sum(footer_size)" + footers);
            case LARGEST_FILE_ROWS -> number("SELECT max(num_rows)" + footers);
            case LARGEST_ROW_GROUP_ROWS -> number("SELECT max(row_group_num_rows)" + chunks);
            case COLUMN_BYTES ->
                number("SELECT sum(total_compressed_size)" + chunks + " WHERE path_in_schema IN ('"
                        + String.join("', '", saving.columns()) + "')");
            case TABLE_BYTES -> table.toFile().length();
            case ROWS_KEPT ->
                Catalog.EMPTY
                        .with("t", table)
                        .query(
                                "SELECT * FROM t WHERE " + column
                                        + (column.equals("ts")
                                                ? " = '2026-01-02 01:00:00'"
                                                : column.equals("part") ? " = 3" : " = 90000"),
                                ReaderProfile.FULL.without(Technique.DICTIONARY_FILTER, Technique.BLOOM_FILTER))
                        .cost()
                        .known(Counter.ROWS_KEPT);
        };
    }

    private static long number(String sql) throws SQLException {
        return Long.parseLong(DuckDb.run(sql).get(0));
    }

    @Test
    void tinyRowGroupsWithoutCompressionOrStatistics() throws Exception {
        Path table = byPyarrow(sales(200_000), "row_group_size=100, compression='none', write_statistics=False");

        assertCured(
                table,
                null,
                Problem.SMALL_ROW_GROUPS,
                Problem.LARGE_FOOTERS,
                Problem.NO_STATISTICS,
                Problem.NO_COMPRESSION);
        assertThat(inspect(table, null).preventions())
                .containsEntry(Problem.NO_STATISTICS, "In pyarrow, write with write_statistics=True.");
    }

    @Test
    void repeatedTextWithoutADictionary() throws Exception {
        assertCured(
                byPyarrow(
                        "SELECT range id, md5((hash(range) % 3000)::TEXT) device FROM range(600000)",
                        "use_dictionary=False"),
                null,
                Problem.NO_DICTIONARY);
    }

    @Test
    void oneHugeRowGroup() throws Exception {
        assertCured(
                byPyarrow("SELECT (hash(range) % 1000)::INT n FROM range(5000000)", "row_group_size=5000000"),
                null,
                Problem.HUGE_ROW_GROUPS);
    }

    @Test
    void aMissingPageIndexMattersOnlyToAReaderThatUsesOne() throws Exception {
        Path table = byPyarrow("SELECT range id, md5(range::TEXT) token FROM range(1000000)", "version='2.6'");

        assertThat(problems(table, "duckdb")).isEmpty();
        assertCured(table, "spark", Problem.NO_PAGE_INDEX);
    }

    @Test
    void anEncodingThatSparkCannotRead() throws Exception {
        Path table = byPyarrow(sales(1000), "use_dictionary=False, use_byte_stream_split=['weight']");
        spark.define("split", Files.copy(table, folder.resolve("split.parquet")));
        assertThatThrownBy(() -> spark.ask("SELECT max(weight) FROM split")).hasMessageContaining("split.parquet");

        spark.define(
                "split",
                Files.copy(assertCured(table, "spark", Problem.UNREADABLE_ENCODING), folder.resolve("cured.parquet")));
        assertThat(spark.ask("SELECT count(weight) FROM split")).containsExactly("1000");
    }

    @Test
    void typesThatSparkCannotReadOrSkipByAreLeftToTheWriter() throws Exception {
        String rows = "SELECT md5(range::TEXT)::%s token, '2026-01-01'::%s + to_seconds(range) ts FROM range(400000)";
        Path table = byDuckDb("bad.parquet", rows.formatted("UUID", "TIMESTAMP"), "FORMAT parquet");

        assertThat(problems(table, "spark")).containsExactly(Problem.UNREADABLE_TYPE, Problem.UNSKIPPABLE_TYPE);
        assertThat(inspect(table, "spark").command()).isEmpty();
        assertThat(problems(table, "duckdb")).isEmpty();
        assertThat(problems(
                        byDuckDb("cured.parquet", rows.formatted("TEXT", "TIMESTAMPTZ"), "FORMAT parquet"), "spark"))
                .isEmpty();
    }

    @Test
    void sparksSmallFilesWithInt96() throws Exception {
        Path table = bySpark("crumbs", "PARTITIONED BY (part)", "/*+ REPARTITION(6) */");

        assertThat(assertCured(table, "spark", Problem.SMALL_FILES, Problem.INT96_TIMESTAMPS)
                        .resolve("part=7"))
                .isDirectory();
    }

    @Test
    void manyTinyPartitions() throws Exception {
        Path table = byDuckDb(
                "tiny",
                "SELECT *, id // 1000 slice FROM (" + sales(200_000) + ")",
                "FORMAT parquet, PARTITION_BY (part, slice)");

        assertThat(assertCured(table, null, Problem.SMALL_PARTITIONS).resolve("part=7/part-00000.parquet"))
                .isRegularFile();
    }

    @Test
    void onePartitionThatDwarfsTheOthers() throws Exception {
        assertCured(
                byDuckDb(
                        "skewed",
                        "SELECT * REPLACE (if(id % 10 = 0, part, 0) AS part) FROM (" + sales(600_000) + ")",
                        "FORMAT parquet, PARTITION_BY (part)"),
                null,
                Problem.SKEWED_PARTITIONS);
    }

    @Test
    void aLargeCsvFile() throws Exception {
        assertCured(
                byDuckDb("sales.csv", "SELECT * EXCLUDE (weight) FROM (" + sales(100_000) + ")", "FORMAT csv"),
                null,
                Problem.ROW_FORMAT);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lake.db.piled|iceberg|'write.delete.mode'='merge-on-read'|db/piled",
                "piled|delta|'delta.enableDeletionVectors'='true'|warehouse/piled"
            })
    void deletesThatHavePiledUp(String name, String format, String property, String place) throws Exception {
        spark.ask("CREATE TABLE %s USING %s TBLPROPERTIES (%s) AS SELECT id, md5(string(id)) token FROM range(100000)"
                .formatted(name, format, property));
        Path table = shared.resolve(place);
        assertThat(problems(table, "spark")).isEmpty();
        spark.ask("DELETE FROM " + name + " WHERE id % 4 = 0");

        Checkup checkup = inspect(table, "spark");
        assertThat(checkup.findings())
                .singleElement()
                .satisfies(found -> assertThat(found.savings())
                        .containsExactly(
                                new Saving(Saving.Measure.STORED_ROWS, List.of(), 100_000, 75_000),
                                new Saving(Saving.Measure.FILES, List.of(), 2, 1)));
        if (format.equals("delta")) {
            spark.ask(checkup.command().get(0).replace(";", ""));
        } else {
            runInShell(checkup.command().get(0));
        }

        assertThat(problems(table, "spark")).isEmpty();
        assertThat(inspect(table, null).table()).matches(cured -> cured.rows() == 75_000 && cured.files() == 1);
        assertThat(spark.ask("SELECT count(*) FROM " + name)).containsExactly("75000");
    }

    @Test
    void smallRowGroupsAreNoFaultWhereTheyLetQueriesSkip() throws Exception {
        String scattered = "SELECT hash(range) id, md5(range::TEXT) token FROM range(400000)";
        String options = "FORMAT parquet, ROW_GROUP_SIZE 2048";

        assertThat(problems(byDuckDb("sorted.parquet", scattered + " ORDER BY id", options), "duckdb"))
                .isEmpty();
        assertCured(byDuckDb("scattered.parquet", scattered, options), "duckdb", Problem.SMALL_ROW_GROUPS);
    }

    @Test
    void anOrderThatOnlyThePartitionsGiveIsNoLoss() throws Exception {
        String days = """
                SELECT range // 40000 AS "day", '2026-01-01'::TIMESTAMP + to_seconds("day" * 86400 + (hash(range) % 86400)::BIGINT) ts,
                md5(range::TEXT) token FROM range(400000)""";

        assertThat(problems(
                        byDuckDb("days", days, "FORMAT parquet, PARTITION_BY (day), ROW_GROUP_SIZE 10240"), "spark"))
                .isEmpty();
    }

    @Test
    void whatEachWriterMakesByDefaultDrawsNoAlarm() throws Exception {
        String wide =
                "SELECT *, md5(id::TEXT) token, if(id % 999 = 0, 'NaN'::DOUBLE, weight) ratio, [id, amount] list, {'a': city} nested FROM ("
                        + sales(400_000) + ")";
        Path ofDuckDb = byDuckDb("duck.parquet", wide, "FORMAT parquet");
        Path ofPqlab = folder.resolve("own.parquet");
        Workbench.STANDARD.rewrite(TableSource.of(ofDuckDb), Layout.of(FileFormat.PARQUET), ofPqlab);
        spark.ask("SET spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS");
        Path ofSpark = bySpark("sound", "PARTITIONED BY (part)", "");
        spark.ask("RESET spark.sql.parquet.outputTimestampType");

        Map.of("duckdb", ofDuckDb, "full", ofPqlab, "spark", ofSpark, "pyarrow", byPyarrow(wide, "version='2.6'"))
                .forEach((writer, table) -> {
                    assertThat(problems(table, null)).as(writer).isEmpty();
                    assertThat(problems(table, writer)).as(writer).isEmpty();
                });
    }
}
