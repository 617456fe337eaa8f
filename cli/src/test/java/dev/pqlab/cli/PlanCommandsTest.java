package dev.pqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCommandsTest {
    private static final String SQL = "SELECT sum(reading_m3) FROM meters WHERE period = '2024-03'";

    @TempDir
    Path folder;

    private Path sorted;
    private Path shuffled;

    @BeforeEach
    void write() {
        Invocation.of("generate", "meters", "--out", folder);
        sorted = folder.resolve("sorted.parquet");
        shuffled = folder.resolve("shuffled.parquet");
        Invocation.of("write", folder.resolve("meters.parquet"), sorted, "--row-group-rows=500");
        Invocation.of("write", sorted, shuffled, "--row-group-rows=500", "--shuffle=1");
    }

    @Test
    void theTotalCountsEachStatementsBytesByItsWeight() throws IOException {
        Path workload = Files.writeString(folder.resolve("weighted.sql"), "-- weight: 3\n" + SQL);
        Matcher bytes = Pattern.compile("sorted.parquet +full \\(at most\\) .*? (\\d+,\\d{3}) ")
                .matcher(Invocation.of("compare", "--plan", workload, shuffled, sorted)
                        .out());

        List<Long> figures = bytes.results()
                .map(found -> Long.parseLong(found.group(1).replace(",", "")))
                .toList();

        assertThat(figures).hasSize(2);
        assertThat(figures.get(1)).isEqualTo(3 * figures.get(0));
    }

    @Test
    void onlyExplainChoosesAValueForAParameter() {
        String sql = "SELECT * FROM meters WHERE period = :month";

        assertThat(Invocation.of("query", "--table=meters=" + sorted, sql).err())
                .contains("the parameter :month has no value", "pqlab explain");
        assertThat(Invocation.of("explain", "--table=meters=" + sorted, sql).status())
                .isZero();
    }

    @Test
    void plansAreComparedAsTablesOrAsLogs() throws IOException {
        Path workload = Files.writeString(folder.resolve("w.sql"), SQL);
        Path plan = folder.resolve("plan.jsonl");
        Path read = folder.resolve("read.jsonl");
        assertThat(Invocation.of("explain", "--plan-only", "--table=meters=" + sorted, "--log", plan, SQL)
                        .out())
                .contains("At most: row groups read 3 of 7", "row group statistics", "No data was fetched");
        Invocation.of("query", "--table=meters=" + sorted, "--log", read, SQL);

        assertThat(Invocation.of("compare", plan, read).out()).contains("full (at most)", "unknown");
        assertThat(Invocation.of("compare", plan, read, "--fail-over=900").err())
                .contains("planned in one log and measured");
        assertThat(Invocation.of("compare", "--plan", workload, shuffled, sorted, "--fail-over=0")
                        .status())
                .isZero();
        assertThat(Invocation.of("compare", "--plan", workload, sorted, shuffled, "--fail-over=10", "--reader=spark")
                        .err())
                .contains("on shuffled.parquet with spark", "less is skipped");
    }

    @Test
    void whatCannotBePlannedIsRefused() throws IOException {
        Path csv = Files.writeString(folder.resolve("t.csv"), "a\n1\n");
        assertThat(Invocation.of("explain", "--plan-only", "SELECT a FROM '" + csv + "'")
                        .err())
                .contains("only Parquet");
        assertThat(Invocation.of("explain", "--plan-only", "--table=meters=" + sorted, "--reader=stock", SQL)
                        .err())
                .contains("cannot plan");
    }

    @Test
    void urisAreTakenOrRefusedWithTheCure() {
        assertThat(Invocation.of("inspect", "file://" + sorted).out()).contains("3,199 rows");
        assertThat(Invocation.of("inspect", "s3a://lake/t").err())
                .isEqualTo(
                        "pqlab: s3a://lake/t: the S3 connector is not installed; build it with mvn -q -Ps3 -DskipTests package, and start bin/pqlab (on Spark, pass --jars)\n");
        assertThat(Invocation.of("inspect", "file:" + sorted).out()).contains("3,199 rows");
        assertThat(Invocation.of("write", sorted, "hdfs:/t.parquet").err()).contains("no host");
        assertThat(Invocation.of("inspect", "s3://lake/t").err()).contains("write s3a://");
        assertThat(Invocation.of("inspect", "https://localhost/t.parquet").err())
                .contains("download the file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hush", "hu/sh+hush", "12hush", "/hush", "7/hush"})
    void aSecretInAUriIsRefusedAndNotRepeated(String secret) {
        String uri = "s3a://KEY:" + secret + "@lake/t.parquet";
        for (Invocation run : List.of(
                Invocation.of("inspect", uri, "--debug"),
                Invocation.of("inspect", sorted, uri),
                Invocation.of("query", "--debug", "SELECT * FROM '" + uri + "'"),
                Invocation.of("query", "--table", uri, SQL),
                Invocation.of("write", sorted, uri))) {
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.out() + run.err()).contains("s3a://***@lake").doesNotContain("hush", "KEY");
        }
    }

    @Test
    void localFilesLoadNoneOfHadoop() throws Exception {
        ProcessBuilder command = Invocation.java(
                System.getProperty("java.class.path"), Main.class.getName(), "query", "--table=meters=" + sorted, SQL);
        command.command().add(1, "-verbose:class");
        assertThat(new String(command.start().getInputStream().readAllBytes(), UTF_8))
                .contains("dev.pqlab.core.store.LocalFile", "sum(reading_m3)")
                .doesNotContain(
                        "org.apache.hadoop.fs.FileSystem ", "org.apache.hadoop.conf.Configuration ", "io.remote");
    }
}
