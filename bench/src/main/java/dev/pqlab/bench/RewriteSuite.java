package dev.pqlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.analysis.report.CostText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;

/** Sorts TPC-H lineitem by ship date into snappy Parquet, as whole processes. pqlab also reads its copy back to check it. */
final class RewriteSuite {
    private static final int RUNS = 3;

    private RewriteSuite() {}

    /** Runs one statement in DuckDB, as a process of its own. */
    public static void main(String[] sql) throws SQLException {
        try (DuckDbPeer duck = new DuckDbPeer()) {
            duck.execute(sql[0]);
        }
    }

    static void run(DuckDbPeer duck) throws Exception {
        Path input = lineitem(1);
        Path ours = Benchmarks.DATA.resolve("sorted-by-pqlab.parquet");
        Path theirs = Benchmarks.DATA.resolve("sorted-by-duckdb.parquet");
        ProcessBuilder copy = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                RewriteSuite.class.getName(),
                "COPY (FROM %s ORDER BY l_shipdate) TO %s (CODEC snappy)"
                        .formatted(DuckDbPeer.quoted(input), DuckDbPeer.quoted(theirs)));
        double[][] millis = new double[2][RUNS];
        for (int run = 0; run < RUNS; run++) {
            millis[0][run] = time(write(input, ours, "l_shipdate", ""));
            millis[1][run] = time(copy);
        }
        String summary =
                "SELECT count(*), sum(hash(l)), count(*) FILTER (l_shipdate < before) FROM (SELECT t l, l_shipdate, lag(l_shipdate) OVER () AS before FROM %s t)";
        if (!duck.rows(summary.formatted(DuckDbPeer.quoted(ours)))
                .equals(duck.rows(summary.formatted(DuckDbPeer.quoted(theirs))))) {
            throw new IllegalStateException("the two sorted files differ");
        }
        Arrays.stream(millis).forEach(Arrays::sort);
        Benchmarks.heading("Writer", "Time (ms)", "File (bytes)", "Speed against DuckDB");
        Benchmarks.row(
                "pqlab",
                Benchmarks.millis(millis[0][RUNS / 2]),
                CostText.count(Files.size(ours)),
                Benchmarks.speed(millis[0][RUNS / 2], millis[1][RUNS / 2]));
        Benchmarks.row("DuckDB", Benchmarks.millis(millis[1][RUNS / 2]), CostText.count(Files.size(theirs)), "");
    }

    /** The same sort under a small heap, at two scales. */
    static void runSpilling(DuckDbPeer unused) throws Exception {
        Benchmarks.heading("Scale", "Time (ms)", "For each unit of scale (ms)");
        for (int scale : new int[] {1, 10}) {
            double millis = time(
                    write(lineitem(scale), Benchmarks.DATA.resolve("sorted-by-pqlab.parquet"), "l_shipdate", "-Xmx1g"));
            Benchmarks.row(String.valueOf(scale), Benchmarks.millis(millis), Benchmarks.millis(millis / scale));
        }
    }

    static Path lineitem(int scale) throws Exception {
        Path folder = Benchmarks.DATA.resolve("tpch-" + scale);
        if (!Files.exists(folder.resolve("lineitem.parquet"))) {
            time(new ProcessBuilder(
                    "bin/pqlab", "generate", "tpch", "--scale", String.valueOf(scale), "--out", folder.toString()));
        }
        return folder.resolve("lineitem.parquet");
    }

    static ProcessBuilder write(Path input, Path output, String key, String jvmOptions) {
        ProcessBuilder command = new ProcessBuilder(
                "bin/pqlab", "write", input.toString(), output.toString(), "--sort", key, "--overwrite");
        command.environment().put("PQLAB_OPTS", jvmOptions);
        return command;
    }

    static double time(ProcessBuilder command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = command.redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(command.command().get(0) + " failed: " + printed);
        }
        return (double) (System.nanoTime() - start) / 1e6;
    }
}
