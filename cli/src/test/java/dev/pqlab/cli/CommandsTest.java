package dev.pqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    private static final String QUESTION =
            "SELECT region, sum(reading_m3) AS m3 FROM t WHERE period = '2024-03' GROUP BY region ORDER BY region";

    @TempDir
    static Path meters;

    @TempDir
    Path folder;

    @BeforeAll
    static void runTheDefaultExperiment() {
        Invocation run = Invocation.of("run", "--out", meters);
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("17307.2 in all, from 835 rows");
    }

    private static String table(String file) {
        return "t=" + meters.resolve(file);
    }

    @Test
    void jsonIsOneLineForEachStatement() throws IOException {
        Path workload = Files.writeString(
                folder.resolve("w.sql"),
                "\uFEFF-- first\r\n" + QUESTION
                        + ";\n\n\nSELECT 1e999 AS x, DATE '2024-02-29' AS d, sum(subscriber_id) * 100000000000000 AS big\n\n\nFROM t;");
        Invocation query = Invocation.of(
                "query", "--table", table("meters.csv"), "--format", "json", "--repeat", 3, "--file", workload);

        List<String> lines = query.out().lines().toList();
        assertThat(lines).hasSize(2);
        assertThat(lines.get(0))
                .startsWith("{\"columns\":[\"region\",\"m3\"],\"rows\":[[\"center\",8752.6],")
                .contains("\"cost\":{\"values_read\":19194,\"accesses\":1,", "\"pages_read\":null")
                .containsPattern("\"millis\":[0-9.]+}$");
        assertThat(lines.get(1)).contains("[[\"Infinity\",\"2024-02-29\",3375574600000000000000]]");
    }

    @Test
    void csvKeepsTheCostOffStandardOutput() {
        Invocation query = Invocation.of(
                "query",
                "--format",
                "csv",
                "SELECT meter_id, '' AS e, NULL AS n FROM '" + meters.resolve("meters.avro") + "' LIMIT 1");
        assertThat(query.out()).isEqualTo("meter_id,e,n\nS-4000,\"\",\n");
        assertThat(query.err()).contains("values read");
    }

    @Test
    void textCannotDriveTheTerminal() throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "note\n\u001b[2Jgone\n");
        assertThat(Invocation.of("query", "--table", "t=" + file, "SELECT * FROM t")
                        .out())
                .contains("\\x1B[2Jgone");
    }

    @Test
    void generateWritesWhatQueryReads() {
        assertThat(Invocation.of("generate", "meters", "--scale", 3, "--out", folder.resolve("new"))
                        .status())
                .isZero();
        assertThat(Invocation.of(
                                "query",
                                "--table",
                                "t=" + folder.resolve("new/meters.parquet"),
                                "SELECT count(*) FROM t")
                        .out())
                .contains("9597");
    }

    @Test
    void compareGatesOnCostAndFlagsAnotherAnswer() throws IOException {
        Path before = folder.resolve("before.jsonl");
        Path after = folder.resolve("after.jsonl");
        Invocation.of(
                "query",
                "--log",
                before,
                QUESTION.replace("FROM t", "FROM '" + meters.resolve("period.parquet") + "'"));
        Invocation.of("query", "--log", after, "--table", table("shuffled.parquet"), QUESTION);

        assertThat(Invocation.of("compare", after, before, "--fail-over", 0).status())
                .isZero();
        Invocation worse = Invocation.of("compare", before, after, "--fail-over", 10);
        assertThat(worse.status()).isOne();
        assertThat(worse.out()).contains("period.parquet", "shuffled.parquet").doesNotContain("different");
        assertThat(worse.err())
                .contains(
                        "query 1 on shuffled.parquet",
                        "bytes_fetched",
                        "less is skipped: it reads 100% of the pages instead of 33%",
                        "drops nothing by page index",
                        "SELECT region");

        Invocation.of("generate", "meters", "--scale", 2, "--out", folder);
        Invocation.of("query", "--log", after, "--table", "t=" + folder.resolve("meters.parquet"), QUESTION);
        assertThat(Invocation.of("compare", before, after, "--format", "csv").out())
                .contains("1,meters.parquet,full,different,");

        Files.writeString(after, Files.readString(after).replace("\"version\":1", "\"version\":2"));
        assertThat(Invocation.of("compare", before, after).err()).contains("version 2");
    }

    @Test
    void compareChecksSumsOfFloatsAndDoesNotJudgeAnArbitraryLimit() throws IOException {
        String sql =
                "SELECT tier, sum(reading_m3 / 7) FROM t GROUP BY tier ORDER BY 2 LIMIT 2; SELECT meter_id FROM t LIMIT 3";
        Path changed = Files.writeString(
                folder.resolve("meters.csv"),
                Files.readString(meters.resolve("meters.csv")).replaceFirst("north,9.4", "north,9.5"));
        Invocation.of("query", "--log", folder.resolve("a"), "--table", table("meters.csv"), sql);
        Invocation.of("query", "--log", folder.resolve("b"), "--table", table("shuffled.parquet"), sql);
        Invocation.of("query", "--log", folder.resolve("c"), "--table", "t=" + changed, sql);
        assertThat(Invocation.of(
                                "compare",
                                folder.resolve("a"),
                                folder.resolve("b"),
                                folder.resolve("c"),
                                "--format",
                                "csv")
                        .out())
                .contains(
                        "1,shuffled.parquet,full,same,",
                        "2,shuffled.parquet,full,not_comparable,",
                        "1,meters.csv (" + folder.resolve("c") + "),full,different,");
    }

    @Test
    void explainAndInspectPrintEachFormat() throws IOException {
        assertThat(Invocation.of("explain", "--table", table("shuffled.parquet"), QUESTION)
                        .out())
                .contains("Needed: 21 pages", "not in order of period", "Cure:  sort by period.", "#######");
        assertThat(Invocation.of("explain", "--table", table("period.parquet"), "--format", "json", QUESTION)
                        .out())
                .contains(
                        "[\"period = '2024-03'\",\"page_index\",0,0,12,", "\"floor_pages\":9", "\"period\":\"....#++\"")
                .hasLineCount(1);
        assertThat(Invocation.of("inspect", meters.resolve("period.parquet"), "--verify")
                        .out())
                .contains("3,199 rows in 1 row group")
                .containsPattern("period +TEXT .* dictionary +7 +yes +yes +no +sorted");
        Path formula = Files.writeString(folder.resolve("t.csv"), "=cmd(),b\nx,1\n");
        assertThat(Invocation.of("inspect", formula, "--format", "csv", "--verify")
                        .out())
                .contains("\n'=cmd(),TEXT,");
    }

    @Test
    void aUsersOwnReaderIsAYamlFile() throws IOException {
        Path reader = Files.writeString(
                folder.resolve("greedy.yaml"),
                "version: 1\ntechniques: [page_index]\nmerge_gap_bytes: 1000000\nfooter_guess_bytes: 4096\n");
        assertThat(Invocation.of("query", "--reader", reader, "--table", table("period.parquet"), QUESTION)
                        .out())
                .contains("pages read 9 of 21", "requests 3");
        Files.writeString(reader, "version: 1\ntechniques: [page_indexes]\n");
        assertThat(Invocation.of("query", "--reader", reader, "--table", table("period.parquet"), QUESTION)
                        .err())
                .contains("greedy.yaml", "did you mean \"page_index\"");
    }

    @Test
    void growthAloneFailsTheGateUnlessItComparesByShare() {
        for (int scale : new int[] {10, 20}) {
            Invocation.of("generate", "meters", "--scale", scale, "--out", folder);
            Invocation.of("write", folder.resolve("meters.parquet"), folder.resolve("meters.csv"), "--overwrite");
            Invocation.of(
                    "query",
                    "--log",
                    folder.resolve(scale + ".jsonl"),
                    "--table",
                    "t=" + folder.resolve("meters.csv"),
                    QUESTION);
        }
        assertThat(Invocation.of("compare", folder.resolve("10.jsonl"), folder.resolve("20.jsonl"), "--fail-over", 10)
                        .err())
                .contains("the table grew from");
        assertThat(Invocation.of(
                                "compare",
                                folder.resolve("10.jsonl"),
                                folder.resolve("20.jsonl"),
                                "--fail-over",
                                10,
                                "--by-share")
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "o.parquet --value-encoding byte-stream-split|subscriber_id is INT32, which cannot have the encoding",
                "o.parquet --level 3|snappy has no levels",
                "o.parquet --codec zstd --level 23|from 1 to 22",
                "o.parquet --bloom teir|did you mean \"tier\"",
                "o.csv --page-rows 5|only Parquet",
                "o.csv --codec gzip|uncompressed",
                "o.parquet --sort tier --shuffle 1|only one of",
                "o.parquet --zorder tier|from 2 to",
                "o.orc|must end in",
                "o.parquet --layout absent.yaml|no such file"
            })
    void aSettingThatCannotBeHonouredIsAnError(String arguments, String cause) {
        List<String> words = List.of(arguments.split(" "));
        Invocation write = Invocation.of(Stream.concat(
                        Stream.of("write", meters.resolve("period.parquet"), folder.resolve(words.get(0))),
                        words.stream().skip(1))
                .toArray());
        assertThat(write.err()).contains(cause).hasLineCount(1);
        assertThat(write.status()).isPositive();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSortKeyMayBeANameThatTheShellHasUnquoted() throws IOException {
        Path input = Files.writeString(folder.resolve("in.csv"), "Order Date,select,n\n1,5,1\n2,5,2\n1,4,3\n");

        Invocation.of("write", input, folder.resolve("out.csv"), "--sort", "order date DESC, select, -n");

        assertThat(folder.resolve("out.csv")).hasContent("Order Date,select,n\n2,5,2\n1,4,3\n1,5,1");
    }

    @Test
    void aPathInSqlMayStartAtHome() {
        Path fromHome = Path.of(System.getProperty("user.home")).relativize(meters.resolve("period.parquet"));

        assertThat(Invocation.of("query", "--format=csv", "SELECT count(*) n FROM '~/" + fromHome + "'")
                        .out())
                .isEqualTo("n\n3199\n");
    }

    @Test
    void aLogNeverReplacesData() throws IOException {
        Path data = Files.copy(meters.resolve("meters.csv"), folder.resolve("t.csv"));
        assertThat(Invocation.of("query", "--log", data, "--table", "t=" + data, QUESTION)
                        .err())
                .contains("not a read log");
        assertThat(data).hasSameBinaryContentAs(meters.resolve("meters.csv"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "2|SELECT regoin FROM t|unknown column \"regoin\"; did you mean \"region\"?",
                "2|SELECT * FORM t|cannot parse the SQL at line 1",
                "2|SELECT * FROM t WHERE|cannot parse",
                "2|SELECT * FROM u|unknown table \"u\"",
                "2|SELECT * FROM t WHERE period > 3|cannot compare TEXT with INT32",
                "2|SELECT region, tier FROM t GROUP BY tier|\"region\" must be in GROUP BY",
                "2|SELECT * FROM my-sales.csv|a path takes single quotes, as in 'my-sales.csv'",
                "2|SELECT * FROM read_parquet('a.parquet')|write the path alone",
                "2|queries.sql|use --file",
                "1|SELECT * FROM 'absent/*.parquet'|a folder's name stands for all its files",
                "1|SELECT * FROM 'absent.parquet'|absent.parquet: no such file"
            })
    void anErrorIsOneLineAndSetsTheStatus(int status, String sql, String cause) {
        Invocation query = Invocation.of("query", "--table", table("period.parquet"), sql);
        assertThat(query.status()).isEqualTo(status);
        assertThat(query.out()).isEmpty();
        assertThat(query.err()).startsWith("pqlab: ").contains(cause).hasLineCount(1);
    }

    @Test
    void badOptionsExitWithTwoAndDebugShowsTheTrace() {
        assertThat(Invocation.of("query", "--reader", "ful", "SELECT 1 FROM 't.csv'"))
                .isEqualTo(new Invocation(
                        2, "", "pqlab: unknown reader \"ful\"; did you mean \"full\"?" + System.lineSeparator()));
        assertThat(Invocation.of("querry").status()).isEqualTo(2);
        assertThat(Invocation.of("query", "--debug", "SELECT 1 FROM 'absent.csv'")
                        .err())
                .contains("\tat ");
    }

    @Test
    void parquetCliFindsSevenPagesInEveryColumn() throws Exception {
        String classpath = Files.readString(Path.of("../parquet-cli/target/classpath.txt"));
        Process tool = Invocation.java(
                        classpath, "org.apache.parquet.cli.Main", "pages", meters.resolve("shuffled.parquet"))
                .start();
        String printed = new String(tool.getInputStream().readAllBytes(), UTF_8);

        assertThat(tool.waitFor()).as(printed).isZero();
        List<String> rowsOfPages = Pattern.compile("data\\s+\\S+ \\S+\\s+(\\d+)")
                .matcher(printed)
                .results()
                .map(page -> page.group(1))
                .toList();
        assertThat(rowsOfPages)
                .isEqualTo(Collections.nCopies(6, List.of("512", "512", "512", "512", "512", "512", "127")).stream()
                        .flatMap(List::stream)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptedRunLeavesNoHalfWrittenFile(boolean killed) throws Exception {
        Path file = Files.writeString(folder.resolve("meters.parquet"), "old");
        Process writer = Invocation.java(
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "generate",
                        "meters",
                        "--scale",
                        1_000_000,
                        "--overwrite",
                        "--out",
                        folder)
                .start();
        try {
            while (writer.isAlive()
                    && Arrays.stream(folder.toFile().listFiles())
                            .allMatch(each -> Arrays.stream(Objects.requireNonNullElse(each.listFiles(), new File[0]))
                                    .allMatch(staged -> staged.length() < 1000))) {
                Thread.sleep(20);
            }
            assertThat(writer.isAlive()).isTrue();
        } finally {
            (killed ? (Runnable) writer::destroyForcibly : (Runnable) writer::destroy).run();
            writer.waitFor();
        }
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).hasSize(killed ? 2 : 1);

        Invocation.of("generate", "meters", "--overwrite", "--out", folder);
        assertThat(folder.toFile().list()).containsExactly("meters.parquet");
    }
}
