package dev.pqlab.bench;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Short commands as whole processes, beside peers that are Java processes too. */
final class ProcessSuite {
    private static final int RUNS = 9;

    private ProcessSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Path small = Pqlab.meters("meters-tiny.parquet", 1, Layout.of(FileFormat.PARQUET));
        String sql = DuckDbPeer.on(small, MeterSuite.QUESTION);
        ProcessBuilder query = new ProcessBuilder("bin/pqlab", "query", "--format=csv", sql);
        for (ProcessBuilder command : List.of(query, Processes.duckDb(sql))) {
            if (!Processes.output(command).replace(',', ' ').lines().toList().containsAll(duck.rows(sql))) {
                throw new IllegalStateException(command.command() + " gives another answer");
            }
        }
        Benchmarks.heading("Command", "pqlab (ms)", "Peer", "Peer (ms)", "Speed against the peer");
        race("`pqlab query` on 3,199 rows", query, "DuckDB JDBC", Processes.duckDb(sql));
        race(
                "`pqlab run`",
                new ProcessBuilder(
                        "bin/pqlab",
                        "run",
                        "--out",
                        Benchmarks.DATA.resolve("meters").toString()),
                "parquet-cli `head`",
                Processes.java(
                        Files.readString(Path.of("parquet-cli", "target", "classpath.txt")),
                        "org.apache.parquet.cli.Main",
                        "head",
                        small.toString()));
    }

    private static void race(String name, ProcessBuilder ours, String peer, ProcessBuilder theirs)
            throws IOException, InterruptedException {
        double[] millis = Processes.medians(RUNS, List.of(ours, theirs));
        Benchmarks.row(
                name,
                Benchmarks.millis(millis[0]),
                peer,
                Benchmarks.millis(millis[1]),
                Benchmarks.speed(millis[0], millis[1]));
    }
}
