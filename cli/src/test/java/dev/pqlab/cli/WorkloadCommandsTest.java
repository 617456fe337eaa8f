package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.testkit.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SQL and query history as people have them, through the commands that take a workload. */
class WorkloadCommandsTest {
    @TempDir
    static Path folder;

    /** 1,000 visits on each of 40 days from 1 March 2026, in order of time. A visit's shop and id say nothing of its time. */
    private static Path visits;

    private static Path shops;

    @BeforeAll
    static void write() throws Exception {
        visits = folder.resolve("visits.parquet");
        shops = folder.resolve("shops.parquet");
        try (DuckDb duck = new DuckDb()) {
            duck.execute(
                    "COPY (SELECT DATE '2026-03-01' + (i // 1000)::INT AS day, (hash(i) % 200)::INT AS shop, md5(i::TEXT) AS id"
                            + " FROM range(40000) r(i)) TO " + DuckDb.quoted(visits) + " (ROW_GROUP_SIZE 2048)");
            duck.execute("COPY (SELECT i::INT AS shop, 'city ' || i // 10 AS city FROM range(200) r(i)) TO "
                    + DuckDb.quoted(shops));
        }
    }

    private static Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<JsonNode> explain(Path workload) throws IOException {
        Invocation run = Invocation.of(
                "explain",
                "--file",
                workload,
                "--table=visits=" + visits,
                "--table=shops=" + shops,
                "--reader=duckdb",
                "--format=json");
        assertThat(run.status()).as(run.err()).isZero();
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(run.out())
                .readAll();
    }

    private static List<Long> rowsMatched(Path workload) throws IOException {
        return explain(workload).stream()
                .map(scan -> scan.at("/cost/rows_matched").asLong())
                .toList();
    }

    private static Invocation advise(Path workload, String name) {
        return Invocation.of(
                "advise", visits, "--workload", workload, "--reader=duckdb", "--out", folder.resolve(name + ".yaml"));
    }

    @Test
    void eachScanIsExplainedAndABadStatementCostsOnlyItself() throws IOException {
        Path workload = file("mixed.sql", """
                SELECT FROM WHERE;
                SELECT rank() OVER (ORDER BY id) FROM lake.db.visits v LEFT JOIN shops s USING (shop) WHERE city = 'city 3' AND day = ?;
                SELECT count(*) FROM visits WHERE nope = 1;
                SELECT count(*) FROM visits WHERE day > date_add('day', -7, current_date);
                """);

        List<JsonNode> scans = explain(workload);

        assertThat(scans).extracting(scan -> scan.get("line").asInt()).containsExactly(2, 2, 4);
        assertThat(scans.get(0).toString()).contains("the keys of s", "drawn from the table: ?1 = '2026-0");
        assertThat(scans.get(0).at("/cost/rows_matched").asLong()).isBetween(20L, 90L);
        assertThat(scans.get(2).at("/cost/rows_matched").asLong()).isEqualTo(7000);
        assertThat(Invocation.of("explain", "--file", workload, "--table=visits=" + visits)
                        .err())
                .contains("Line 1: left out", "Line 3: left out: unknown column");
        assertThat(Invocation.of(
                                "compare",
                                "--plan",
                                workload,
                                visits,
                                visits,
                                "--table=shops=" + shops,
                                "--fail-over=0")
                        .status())
                .isZero();
    }

    @Test
    void theLastWeekOfALoggedStatementStaysAWeek() throws IOException {
        Path log = file("week.csv", """
                start_time,query_text
                2026-03-20 09:00:00,SELECT count(id) FROM visits WHERE day > current_date - 7
                2026-03-20 09:00:00,SELECT count(id) FROM visits WHERE day > '2026-03-13'
                2026-03-20 09:00:00,SELECT count(id) FROM visits WHERE day > '2026-03-30'
                2027-01-01 09:00:00,SELECT count(id) FROM visits WHERE day > current_date - 3
                """);

        assertThat(rowsMatched(log)).containsExactly(7000L, 7000L, 10_000L, 3000L);
    }

    @Test
    void aModelOfDbtReadsThroughAViewThatIsListedAfterIt() throws IOException {
        Path manifest = file("manifest.json", """
                {"nodes": {
                  "model.a": {"config": {"materialized": "table"}, "compiled_code": "select id from db.staged where day = '2026-03-05'"},
                  "model.b": {"config": {"materialized": "view"}, "relation_name": "db.staged", "compiled_code": "select * from visits"}}}
                """);

        assertThat(rowsMatched(manifest)).containsExactly(1000L, 40_000L);
    }

    @Test
    @Tag("slow")
    void aLogOfParametersGetsTheAdviceOfItsStatements() throws IOException {
        String lookup = "SELECT day, shop FROM visits WHERE id = ?";
        String hostile = "SELECT id FROM visits WHERE soundex(id) = '</p><script>\u001b[2J'";
        Path log = file(
                "log.jsonl",
                IntStream.range(0, 48)
                        .mapToObj(hour -> "{\"sql\": \"%s\", \"time\": %d}%n"
                                .formatted(
                                        hour < 40 ? lookup : hostile.replace("\u001b", "\\u001b"),
                                        1_800_000_000 + 3600 * hour))
                        .collect(Collectors.joining()));

        Invocation ofLog = advise(log, "log");
        advise(file("same.sql", "-- weight: 40\n" + lookup + ";\n-- weight: 8\n" + hostile), "same");

        assertThat(folder.resolve("log.yaml"))
                .hasSameTextualContentAs(folder.resolve("same.yaml"))
                .content()
                .contains("id");
        assertThat(ofLog.out())
                .contains("Caution: 17% of the workload", "a day.", "\"Assumed\" in the report")
                .doesNotContain("\u001b");
        assertThat(folder.resolve("log.html"))
                .content()
                .contains("&lt;script&gt;", "24 statements a day", "12 sets of values")
                .containsOnlyOnce("<script>");
    }

    @Test
    void withNoFilterUnderstoodThereIsNoAdvice() throws IOException {
        for (String sql : List.of(
                "SELECT id FROM visits WHERE soundex(id) = 'x'",
                "SELECT id FROM visits JOIN shops USING (shop) WHERE city = 'x'")) {
            Invocation run = advise(file("opaque.sql", sql + "; SELECT count(id) FROM visits"), "opaque");

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains("no order can be advised").containsAnyOf("soundex", "--table NAME=PATH");
            assertThat(folder.resolve("opaque.yaml")).doesNotExist();
        }
    }

    @Test
    void eachTableThatMattersGetsAdviceThroughItsDimension() throws IOException {
        Path workload = file(
                "star.sql", "-- weight: 50\nSELECT max(id) FROM visits JOIN shops USING (shop) WHERE city = :city");
        Path out = folder.resolve("all");

        Invocation run = Invocation.of(
                "advise",
                "--table=shops=" + shops,
                "--table=visits=" + visits,
                "--workload",
                workload,
                "--reader=duckdb",
                "--out",
                out,
                "--format=csv");

        assertThat(run.out().lines())
                .satisfiesExactly(
                        header -> assertThat(header).startsWith("table,"),
                        first -> assertThat(first).startsWith("visits,").contains("visits.yaml"),
                        second -> assertThat(second).startsWith("shops,").contains("under 2%"));
        assertThat(out.resolve("visits.yaml")).content().contains("shop");
    }

    @Test
    void theNewestRowsAreBestStoredFirst() throws IOException {
        advise(file("newest.sql", "-- weight: 100\nSELECT id FROM visits ORDER BY day DESC LIMIT 100"), "newest");

        assertThat(folder.resolve("newest.yaml")).content().contains("DESC");
    }

    @Test
    @Tag("slow")
    void anotherTypeIsWeighedBesideAFilterOnAStructsField() throws Exception {
        Path table = folder.resolve("nested.parquet");
        DuckDb.run(
                "COPY (SELECT day::TIMESTAMP AS seen, {shop: shop} AS place, id FROM '%s' ORDER BY id) TO '%s'",
                visits, table);
        Path workload =
                file("nested.sql", "-- weight: 50\nSELECT max(id) FROM nested WHERE seen >= ? AND place.shop > 1");

        Invocation run = Invocation.of(
                "advise", table, "--workload", workload, "--reader=spark", "--out", folder.resolve("nested.yaml"));

        assertThat(run.out()).as(run.err()).contains("With another type for seen");
    }

    @Test
    void anExperimentScansWhatItCannotRun() throws IOException {
        file(
                "some.sql",
                "SELECT count(*) FROM visits;\n-- weight: 3\nSELECT rank() OVER (ORDER BY id) FROM db.visits WHERE shop = ?");
        Path experiment = file("experiment.yaml", """
                version: 1
                table: {name: visits, path: visits.parquet}
                layouts: {plain: {}, by-shop: {sort: shop, page_rows: 500}}
                workload: some.sql
                """);

        Invocation run = Invocation.of("run", experiment, "--out", folder.resolve("run"));

        assertThat(run.out()).as(run.err()).contains("layout by-shop fetches", "only scanned and have no answer: q2");
    }
}
