package dev.pqlab.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** How long {@code pqlab advise} takes in a 1 GB heap, beside one sorted rewrite of the same table. */
final class AdviceTimeSuite {
    private static final String HEAP = "-Xmx1g";
    private static final int QUERIES_OF_A_SHAPE = 8;

    private AdviceTimeSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading("Table", "Advice (s)", "In rewrites");
        time(
                "750 embeddings",
                ShapedTable.EMBEDDINGS.written(750, duck),
                "tenant",
                "duckdb",
                workload(
                        "embeddings",
                        List.of(
                                n -> "SELECT id, vector FROM t WHERE tenant = " + 11 * n,
                                n -> "SELECT vector FROM t WHERE id = " + 83 * n)));
        time(
                "200 columns of 5,000 rows",
                ShapedTable.WIDE.written(5000, duck),
                "tenant",
                "duckdb",
                workload(
                        "wide",
                        List.of(
                                n -> "SELECT * FROM t WHERE tenant = " + 11 * n,
                                n -> "SELECT sum(c1), max(c90) FROM t WHERE c5 = %d AND c3 < 20".formatted(7 * n),
                                n -> "SELECT c7, count(*) FROM t WHERE id BETWEEN %d AND %d GROUP BY c7"
                                        .formatted(500 * n, 500 * n + 99))));
        time(
                "16 columns of 1.6 million rows in 160 files",
                ShapedTable.CLICKS.written(ShapedTable.CLICKS.rows(), duck),
                "tenant",
                "spark",
                workload(
                        "clicks",
                        List.of(
                                n ->
                                        "SELECT path, count(*) FROM t WHERE tenant = %d AND seen >= '2024-0%d-01' GROUP BY path"
                                                .formatted(11 * n, 1 + n % 5),
                                n -> "SELECT * FROM t WHERE visitor = " + 20_011 * n,
                                n ->
                                        "SELECT country, sum(amount) FROM t WHERE seen >= '2024-03-1%d' AND seen < '2024-03-2%1$d' GROUP BY country"
                                                .formatted(n),
                                n -> "SELECT avg(latency) FROM t WHERE status = 500 AND country = 'country %d'"
                                        .formatted(3 * n))));
        PartitionedTable events = PartitionedTable.EVENTS;
        time("events", events.original(), "tenant_id", events.reader(), events.workload());
    }

    private static Path workload(String name, List<IntFunction<String>> shapes) throws Exception {
        return Files.write(
                Files.createDirectories(AdviceProcess.FOLDER).resolve(name + "-workload.sql"),
                shapes.stream()
                        .flatMap(shape -> IntStream.range(0, QUERIES_OF_A_SHAPE).mapToObj(shape))
                        .map(sql -> sql + ";")
                        .toList());
    }

    private static void time(String name, Path table, String key, String reader, Path workload) throws Exception {
        double rewrite = Processes.time(
                RewriteSuite.write(table, Benchmarks.DATA.resolve("sorted-by-pqlab.parquet"), key, HEAP));
        double advice = AdviceProcess.run("timed", table, workload, List.of("--reader=" + reader), HEAP)
                .millis();
        Benchmarks.row(name, Benchmarks.millis(advice / 1000), Benchmarks.millis(advice / rewrite));
    }
}
