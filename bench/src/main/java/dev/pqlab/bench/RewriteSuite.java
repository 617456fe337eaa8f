package dev.pqlab.bench;

import dev.pqlab.analysis.document.NumberText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Sorts TPC-H lineitem by ship date into snappy Parquet, as whole processes. pqlab also reads its copy back to check
 * it.
 */
final class RewriteSuite {
    private static final int RUNS = 5;

    private RewriteSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Path input = lineitem(1);
        Path ours = Benchmarks.DATA.resolve("sorted-by-pqlab.parquet");
        Path theirs = Benchmarks.DATA.resolve("sorted-by-duckdb.parquet");
        double[] millis = Processes.medians(
                RUNS,
                List.of(
                        write(input, ours, "l_shipdate", ""),
                        Processes.duckDb("COPY (FROM %s ORDER BY l_shipdate) TO %s (CODEC snappy)"
                                .formatted(DuckDbPeer.quoted(input), DuckDbPeer.quoted(theirs)))));
        String summary =
                "SELECT count(*), sum(hash(l)), count(*) FILTER (l_shipdate < before) FROM (SELECT t l, l_shipdate, lag(l_shipdate) OVER () AS before FROM %s t)";
        if (!duck.rows(summary.formatted(DuckDbPeer.quoted(ours)))
                .equals(duck.rows(summary.formatted(DuckDbPeer.quoted(theirs))))) {
            throw new IllegalStateException("the two sorted files differ");
        }
        Benchmarks.heading("Writer", "Time (ms)", "File (bytes)", "Speed against DuckDB");
        Benchmarks.row(
                "pqlab",
                Benchmarks.millis(millis[0]),
                NumberText.count(Files.size(ours)),
                Benchmarks.speed(millis[0], millis[1]));
        Benchmarks.row("DuckDB", Benchmarks.millis(millis[1]), NumberText.count(Files.size(theirs)), "");
    }

    /** Sorts 40,000 embeddings beside pyarrow, which {@code PYARROW_PYTHON} has. */
    static void runEmbeddings(DuckDbPeer duck) throws Exception {
        String python = System.getenv("PYARROW_PYTHON");
        if (python == null) {
            System.out.println("Skipped: set PYARROW_PYTHON to a Python that has pyarrow.");
            return;
        }
        Path input = ShapedTable.EMBEDDINGS.written(ShapedTable.EMBEDDINGS.rows(), duck);
        double[] millis = Processes.medians(
                RUNS,
                List.of(
                        write(input, Benchmarks.DATA.resolve("sorted-by-pqlab.parquet"), "tenant", ""),
                        new ProcessBuilder(
                                python,
                                "-c",
                                "import sys, pyarrow.parquet as pq; pq.write_table(pq.read_table(sys.argv[1]).sort_by('tenant'), sys.argv[2])",
                                input.toString(),
                                Benchmarks.DATA
                                        .resolve("sorted-by-pyarrow.parquet")
                                        .toString())));
        Benchmarks.heading("pqlab (ms)", "pyarrow (ms)", "Speed against pyarrow");
        Benchmarks.row(
                Benchmarks.millis(millis[0]), Benchmarks.millis(millis[1]), Benchmarks.speed(millis[0], millis[1]));
    }

    /** Writes partitions of 200 rows each, from one file in which their rows are mixed. */
    static void runPartitioned(DuckDbPeer duck) throws Exception {
        Benchmarks.heading("Partitions", "pqlab (ms)", "DuckDB (ms)", "Speed against DuckDB");
        for (int partitions : new int[] {500, 5000}) {
            Path input = new ShapedTable(
                            "mixed partitions",
                            "i %% %d part, hash(i, 2) %% 10000 / 100 amount".formatted(partitions),
                            "FORMAT parquet",
                            0,
                            "")
                    .written(200 * partitions, duck);
            Path ours = Benchmarks.DATA.resolve("partitioned-by-pqlab");
            Path theirs = Benchmarks.DATA.resolve("partitioned-by-duckdb");
            double[] millis = Processes.medians(
                    3,
                    List.of(
                            new ProcessBuilder(
                                    "bin/pqlab",
                                    "write",
                                    input.toString(),
                                    ours.toString(),
                                    "--partition-by=part",
                                    "--overwrite"),
                            Processes.duckDb(
                                    "COPY (FROM %s ORDER BY part) TO %s (FORMAT parquet, PARTITION_BY part, OVERWRITE)"
                                            .formatted(DuckDbPeer.quoted(input), DuckDbPeer.quoted(theirs)))));
            Benchmarks.row(
                    NumberText.count((long) partitions),
                    Benchmarks.millis(millis[0]),
                    Benchmarks.millis(millis[1]),
                    Benchmarks.speed(millis[0], millis[1]));
        }
    }

    /** The same sort under a small heap, at two scales. */
    static void runSpilling(DuckDbPeer unused) throws Exception {
        Benchmarks.heading("Scale", "Time (ms)", "For each unit of scale (ms)");
        for (int scale : new int[] {1, 10}) {
            double millis = Processes.time(
                    write(lineitem(scale), Benchmarks.DATA.resolve("sorted-by-pqlab.parquet"), "l_shipdate", "-Xmx1g"));
            Benchmarks.row(String.valueOf(scale), Benchmarks.millis(millis), Benchmarks.millis(millis / scale));
        }
    }

    static Path lineitem(int scale) throws Exception {
        Path folder = Benchmarks.DATA.resolve("tpch-" + scale);
        if (!Files.exists(folder.resolve("lineitem.parquet"))) {
            Processes.time(new ProcessBuilder(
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
}
