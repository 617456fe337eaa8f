package dev.pqlab.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.ReadLogReader;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.testkit.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher on HDFS and on S3. */
class StoresTest {
    private static final String S3 = S3Server.URI_OF_BUCKET;
    private static final String TOTALS = "SELECT count(*), sum(quantity), sum(price) FROM t";

    @TempDir
    static Path folder;

    private static S3Server s3;
    private static Hdfs hdfs;
    private static Map<String, String> environment;
    private static Path sales;

    @BeforeAll
    static void start() throws Exception {
        s3 = new S3Server();
        hdfs = new Hdfs(folder.resolve("hdfs"));
        environment = Run.configured(folder.resolve("conf"), s3.settings());
        Run.locally("run", "--out", folder.resolve("meters"));
        Run.locally("generate", "sales", "--scale", 0.4, "--out", folder);
        sales = folder.resolve("grouped.parquet");
        Run.locally("write", folder.resolve("sales.parquet"), sales, "--row-group-rows", 100_000, "--page-rows", 500);
        s3.put("sales.parquet", sales);
    }

    @AfterAll
    static void stop() throws Exception {
        s3.close();
        hdfs.close();
    }

    @BeforeEach
    void mend() {
        s3.gets.clear();
        s3.answersToCut.set(0);
        s3.refusesToWrite = key -> false;
    }

    private static Run pqlab(Object... arguments) {
        return Run.pqlab(environment, arguments);
    }

    private static String totalsOf(Object table) {
        return pqlab("query", "--format=csv", "--table=t=" + table, TOTALS).succeeded();
    }

    static Stream<String> stores() {
        return Stream.of(S3, hdfs.uri());
    }

    @ParameterizedTest
    @MethodSource("stores")
    void theMeterExperimentGivesTheLocalAnswersAndCounts(String store) {
        String printed = pqlab("run", "--out", store + "/meters").succeeded();

        assertThat(printed).isEqualTo(Run.locally("run", "--out", folder.resolve("meters")));
        String log = "/meters/logs/shuffled.march.full.jsonl";
        assertThat(pqlab("compare", "--format=csv", "--fail-over=0", folder + log, store + log)
                        .succeeded()
                        .lines()
                        .skip(1))
                .hasSize(2)
                .allMatch(line -> line.contains(",same,"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "late", "duckdb"})
    void theServerSeesTheRequestsOfTheLog(String reader) {
        Path log = folder.resolve(reader + ".jsonl");
        String sql = "SELECT store, sum(price) FROM t WHERE product_key = 77 AND quantity > 8 GROUP BY store";
        pqlab("query", "--reader", reader, "--log", log, "--table=t=" + S3 + "/sales.parquet", sql)
                .succeeded();

        Trace trace = ReadLogReader.read(log).get(0).trace();
        assertThat(s3.gets)
                .hasSizeGreaterThan(5)
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                trace.requests().stream(),
                                trace.setup().values().stream().flatMap(List::stream))
                        .map(request -> new S3Server.Get(request.file(), request.offset(), request.length()))
                        .toList());
    }

    @Test
    void theRequestsOfSmallFilesOverlap() throws Exception {
        Path one = folder.resolve("small.parquet");
        DuckDb.run("COPY (SELECT i FROM range(10) r(i)) TO '%s'", one);
        for (int file = 0; file < 24; file++) {
            s3.put("small/" + file + ".parquet", one);
        }
        CountDownLatch twelve = new CountDownLatch(12);
        s3.together = twelve;

        assertThat(pqlab("query", "--format=csv", "--table=t=" + S3 + "/small", "SELECT sum(i) FROM t")
                        .succeeded())
                .contains("1080");
        assertThat(twelve.getCount()).isZero();
        assertThat(s3.gets).filteredOn(get -> get.offset() == 4).hasSize(24);
    }

    @Test
    void aDroppedConnectionIsRetriedOrReported() {
        s3.answersToCut.set(1);
        assertThat(totalsOf(S3 + "/sales.parquet")).isEqualTo(totalsOf(sales));
        assertThat(s3.answersToCut).hasValueLessThan(0);

        s3.answersToCut.set(Integer.MAX_VALUE);
        Run run = pqlab("query", "--format=csv", "--table=t=" + S3 + "/sales.parquet", TOTALS);
        assertThat(run.failed())
                .startsWith("pqlab: s3a://lake/sales.parquet: a read was cut short")
                .hasLineCount(1);
        assertThat(run.out()).doesNotContainPattern("\\d");
    }

    @ParameterizedTest
    @MethodSource("stores")
    void filesAndFoldersAreReplacedAndAppendedTo(String store) throws IOException {
        String file = store + "/out/a b.parquet";
        String parts = store + "/out/parts";
        Path few = Files.writeString(folder.resolve("few.csv"), "quantity,price\n1,2.5\n3,4.5\n");
        pqlab("write", few, file, "--bitmap-index=quantity").succeeded();
        assertThat(pqlab("query", "SELECT price FROM '" + file + "' WHERE quantity = 3")
                        .err())
                .contains("was used");
        assertThat(pqlab("write", sales, file).failed()).contains("exists; pass --overwrite");
        pqlab("write", sales, file, "--sort=store", "--overwrite").succeeded();
        pqlab("write", file, parts, "--file-rows=100000").succeeded();
        assertThat(totalsOf(parts)).isEqualTo(totalsOf(sales));

        pqlab("write", few, parts, "--file-rows=1", "--overwrite").succeeded();
        pqlab("write", few, parts, "--append").succeeded();
        assertThat(totalsOf(parts)).endsWith("\n4,8,14.0\n");
        assertThat(store.equals(S3) ? s3.keys("out/") : hdfs.names("/out"))
                .isNotEmpty()
                .noneMatch(name -> name.contains("pqlab"));
    }

    @ParameterizedTest
    @MethodSource("stores")
    void partitionsAreWrittenReplacedAndAppendedTo(String store) throws IOException {
        String table = store + "/lake/cities";
        String sums = "SELECT city, sum(n) FROM t GROUP BY city ORDER BY city";
        Path all = Files.writeString(folder.resolve("all.csv"), "city,n\n50% a/b,1\nZürich,2\nold,4\n");
        Path some = Files.writeString(folder.resolve("some.csv"), "city,n\n50% a/b,10\nZürich,20\n");
        Path one = Files.writeString(folder.resolve("one.csv"), "n\n300\n");
        String keys = "--partition-by=city, bucket(2, n)";

        pqlab("write", all, table, keys).succeeded();
        pqlab("write", some, table, keys, "--overwrite").succeeded();
        assertThat(store.equals(S3) ? s3.keys("lake/") : hdfs.names("/lake/cities"))
                .noneMatch(name -> name.contains("old"))
                .anyMatch(name -> name.contains("city=50%25 a%2Fb"));
        pqlab("write", one, table + "/city=Zürich", keys, "--overwrite").succeeded();
        pqlab("write", all, table, keys, "--append").succeeded();

        assertThat(pqlab("query", "--format=csv", "--table=t=" + table, sums).succeeded())
                .endsWith("\n50% a/b,11\nZürich,302\nold,4\n");
        assertThat(store.equals(S3) ? s3.keys("lake/") : hdfs.names("/lake/cities"))
                .noneMatch(name -> name.contains("pqlab"));
    }

    @Test
    void aFailureAmongPartitionsLosesNothing() throws IOException {
        String table = S3 + "/half/days";
        Path days = Files.writeString(folder.resolve("days.csv"), "d,quantity,price\n1,1,2.5\n2,3,4.5\n");
        pqlab("write", days, table, "--partition-by=d", "--append").succeeded();
        String before = totalsOf(table);
        s3.refusesToWrite = key -> key.startsWith("half/days/d=2/part");

        pqlab("write", days, table, "--partition-by=d", "--append").failed();
        assertThat(totalsOf(table)).isEqualTo(before);

        assertThat(pqlab("write", days, table, "--partition-by=d", "--overwrite")
                        .failed())
                .contains("was only partly replaced");
        assertThat(pqlab("query", "--table=t=" + table + "/d=1", TOTALS).failed())
                .contains("it is being replaced");
        s3.refusesToWrite = key -> false;
        pqlab("write", days, table, "--partition-by=d", "--overwrite").succeeded();
        assertThat(totalsOf(table)).isEqualTo(before);
    }

    @Test
    void anotherSpellingOfTheHostIsStillTheInput() {
        String table = hdfs.uri() + "/spelled";
        pqlab("write", folder.resolve("dates.parquet"), table, "--file-rows=1000")
                .succeeded();
        assertThat(pqlab("write", table, table.replace("127.0.0.1", "localhost") + "/more.parquet")
                        .failed())
                .contains("its own input");
    }

    @Test
    void aFailedReplacementLosesNothing() {
        s3.refusesToWrite = "sales.parquet"::equals;
        pqlab("write", folder.resolve("dates.parquet"), S3 + "/sales.parquet", "--overwrite")
                .failed();
        assertThat(totalsOf(S3 + "/sales.parquet")).isEqualTo(totalsOf(sales));

        String parts = S3 + "/cut/parts";
        pqlab("write", sales, parts, "--file-rows=200000").succeeded();
        s3.refusesToWrite = "cut/parts/part-00002.parquet"::equals;
        assertThat(pqlab("write", sales, parts, "--file-rows=100000", "--overwrite")
                        .failed())
                .contains("was only partly replaced", "kept in s3a://lake/cut/.pqlab-");
        assertThat(pqlab("query", "--table=t=" + parts, TOTALS).failed()).contains("it is being replaced");
        String old = s3.keys("cut/.pqlab-").stream()
                .filter(key -> key.endsWith("/old/staged-part-00000~parquet"))
                .findFirst()
                .orElseThrow();
        assertThat(totalsOf(S3 + "/" + Path.of(old).getParent())).isEqualTo(totalsOf(sales));

        s3.refusesToWrite = key -> false;
        pqlab("write", sales, parts, "--file-rows=100000", "--overwrite").succeeded();
        assertThat(totalsOf(parts)).isEqualTo(totalsOf(sales));
    }

    @Test
    void errorsNameTheCauseAndNoCredential() throws IOException {
        Map<String, String> wrong = s3.settings();
        wrong.put("fs.s3a.secret.key", "another-dummy-secret");
        assertThat(Run.pqlab(
                                Run.configured(folder.resolve("wrong"), wrong),
                                "inspect",
                                S3 + "/sales.parquet",
                                "--debug")
                        .failed())
                .contains("s3a://lake/sales.parquet", "403")
                .doesNotContain("another-dummy-secret", S3Server.ACCESS_KEY);
        assertThat(pqlab("inspect", S3 + "/absent.parquet").failed())
                .isEqualTo("pqlab: s3a://lake/absent.parquet: no such file\n");
    }

    @Test
    void aPlanFetchesNoData() throws IOException {
        Path log = folder.resolve("plan.jsonl");
        pqlab(
                        "explain",
                        "--plan-only",
                        "--log",
                        log,
                        "--table=t=" + S3 + "/sales.parquet",
                        TOTALS + " WHERE quantity > 3")
                .succeeded();

        List<Request> planned = ReadLogReader.read(log).get(0).trace().requests();
        long firstIndex = planned.stream()
                .filter(request -> request.mainPart().purpose() == Purpose.INDEX)
                .mapToLong(Request::offset)
                .min()
                .orElseThrow();
        assertThat(planned).anyMatch(request -> request.mainPart().purpose() == Purpose.DATA);
        assertThat(s3.gets).isNotEmpty().allMatch(get -> get.offset() >= firstIndex);
    }

    @Test
    void adviceSamplesARemoteTable() throws IOException {
        Path workload = Files.write(
                folder.resolve("w.sql"),
                IntStream.range(0, 8)
                        .mapToObj(key -> "SELECT sum(price) FROM sales WHERE product_key = " + (100 * key + 7) + ";")
                        .toList());
        String advice = pqlab(
                        "advise",
                        S3 + "/sales.parquet",
                        "--workload",
                        workload,
                        "--reader=duckdb",
                        "--request-cost=0",
                        "--sample-rows=30000",
                        "--out",
                        S3 + "/advice/sales.yaml")
                .succeeded();

        assertThat(advice).contains("sorted by product_key", "scaled up from a sample");
        assertThat(s3.bytesServed()).isLessThan(Files.size(sales) / 3);
        assertThat(s3.keys("advice/")).contains("advice/sales.yaml", "advice/sales.html");
    }
}
