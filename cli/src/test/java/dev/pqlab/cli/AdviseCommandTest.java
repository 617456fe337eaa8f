package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviseCommandTest {
    private static final String QUESTION =
            "SELECT region, sum(reading_m3) FROM meters WHERE period = '2024-03' GROUP BY region;\n";

    @TempDir
    Path folder;

    private Invocation advise(Path table, String sql, Object... options) throws IOException {
        return Invocation.of(Stream.concat(
                        Stream.of(
                                "advise",
                                table,
                                "--workload",
                                Files.writeString(folder.resolve("w.sql"), sql),
                                "--out",
                                folder.resolve("l.yaml")),
                        Arrays.stream(options))
                .toArray());
    }

    private Path meters(int scale) {
        Invocation.of("generate", "meters", "--scale", scale, "--out", folder);
        return folder.resolve("meters.parquet");
    }

    @ParameterizedTest
    @CsvSource({"1,full", "1,duckdb", "100,spark"})
    void theMeterTableIsToldToKeepPeriodOrder(int scale, String reader) throws IOException {
        assertThat(advise(meters(scale), QUESTION, "--reader", reader).out())
                .startsWith("Keep the present layout, in period order.")
                .doesNotContain("COPY");
        assertThat(Files.readString(folder.resolve("l.yaml"))).contains("sort: period");
    }

    @Test
    void aCsvFileAndSqlThatCannotRunStillGetAdviceAndAReport() throws IOException {
        Path csv = folder.resolve("readings 2024.csv");
        Invocation.of("write", meters(20), csv, "--shuffle", 1);
        String sql =
                "-- weight: 50\nWITH m AS (SELECT * FROM meters) SELECT median(reading_m3) FROM m JOIN zones z USING (region) WHERE period = '2024-03' AND soundex(tier) = '<b>x';\nVACUUM;";
        Invocation advice = advise(csv, sql, "--table", "meters", "--reader", "duckdb");
        assertThat(advice.out())
                .as(advice.err())
                .startsWith("Rewrite readings 2024.csv, and DuckDB will read ")
                .contains(
                        "Line 2 of your SQL: not pushed down in full: soundex",
                        "pqlab write '" + csv + "' ",
                        "l.duckdb.sql")
                .doesNotContain("FROM read_csv(");
        assertThat(advice.out().lines()).hasSizeLessThan(35);
        assertThat(Files.readString(folder.resolve("l.html")))
                .containsIgnoringCase("best conventional")
                .contains("&lt;b&gt;x", "Line 3: left out", "FROM read_csv(", "CREATE TABLE", "l.yaml", "pqlab write")
                .doesNotContain("<b>x", "http:", "https:");
        JsonNode json = new ObjectMapper()
                .readTree(advise(csv, sql, "--table", "meters", "--reader", "duckdb", "--format", "json")
                        .out());
        assertThat(json.at("/rows/0/4").asLong()).isEqualTo(50 * Files.size(csv));
        assertThat(json.at("/notes/0/line").asInt()).isEqualTo(3);
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("."));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT 1|--reader full|no query that scans",
                "SELECT period FROM a, b|--reader full|pass --table with one of a, b",
                "SELECT period FROM meters|--reader full --table metres|did you mean \"meters\"",
                "SELECT x FROM other|--reader full|none of the table's columns",
                "SELECT period FROM meters|--reader stock|spark fetches as it does",
                "SELECT period FROM meters|--reader full --request-cost -1|takes local, s3",
                "SELECT period FROM meters|--reader full --replicas 0|from 1 to"
            })
    void aRequestThatCannotBeServedNamesItsCause(String sql, String options, String cause) throws IOException {
        Invocation advice = advise(meters(1), sql, (Object[]) options.split(" "));
        assertThat(advice.err()).contains(cause).hasLineCount(1);
        assertThat(advice.status()).isEqualTo(2);
        assertThat(folder.toFile().list()).containsOnly("meters.parquet", "w.sql");
    }

    @Test
    void anEditedLayoutIsNotReplaced() throws IOException {
        advise(meters(1), QUESTION, "--reader", "full");
        Files.writeString(folder.resolve("l.yaml"), "level: 9\n", StandardOpenOption.APPEND);
        assertThat(advise(meters(1), QUESTION, "--reader", "full").err()).contains("l.yaml exists");
    }

    @Test
    void onlyEarlierAdviceIsReplaced() throws IOException {
        Path mine = Files.writeString(folder.resolve("l.html"), "mine");
        assertThat(advise(meters(1), QUESTION, "--reader", "full").err()).contains("l.html exists", "--overwrite");
        assertThat(mine).hasContent("mine");
        assertThat(advise(meters(1), QUESTION, "--reader", "full", "--overwrite")
                        .status())
                .isZero();
        assertThat(advise(meters(1), QUESTION, "--reader", "full").status()).isZero();
    }
}
