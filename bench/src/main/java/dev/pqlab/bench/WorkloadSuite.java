package dev.pqlab.bench;

import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** The 60 held-out queries of the flights and of lineitem, on each table as it came, sorted by date, and as advised. */
final class WorkloadSuite {
    /** A run is 60 short queries, whose planning takes the JIT compiler about ten runs to finish with. */
    private static final long PATIENCE_SECONDS = 10;

    private static final int COLD_RUNS = 3;
    private static final int PASSES = 5;

    private final DuckDbPeer duck;
    private final Ratios once = new Ratios();
    private final Ratios repeated = new Ratios();
    private final Ratios warm = new Ratios();

    private WorkloadSuite(DuckDbPeer duck) {
        this.duck = duck;
    }

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading(
                "Table",
                "Layout",
                "New process (ms)",
                "Against DuckDB",
                "With `--repeat " + PASSES + "`",
                "In a running JVM");
        WorkloadSuite suite = new WorkloadSuite(duck);
        for (WorkloadTable table : WorkloadTable.all()) {
            Layout byDate = Layout.of(FileFormat.PARQUET).sortedBy(table.keys().get(0));
            suite.race(table, "original", table.file());
            suite.race(table, "sorted", Pqlab.rewritten(table.file(), byDate, table.name() + "-sorted.parquet"));
            suite.race(
                    table, "advised", Pqlab.rewritten(table.file(), advised(table), table.name() + "-advised.parquet"));
        }
        Benchmarks.row("geometric mean", "", "", suite.once.mean(), suite.repeated.mean(), suite.warm.mean());
    }

    private void race(WorkloadTable table, String layout, Path file) throws Exception {
        List<String> workload = Benchmarks.workload(table.name() + "-unseen");
        List<String> onFile = DuckDbPeer.on(file, workload);
        double[] running = Race.medians(
                List.of(
                        () -> workload.stream()
                                .flatMap(sql -> Pqlab.rows(file, sql).stream())
                                .toList(),
                        () -> duck.rows(onFile)),
                PATIENCE_SECONDS);
        double[] first = asProcesses(onFile, 1);
        double[] several = asProcesses(onFile, PASSES);
        Benchmarks.row(
                table.name(),
                layout,
                Benchmarks.millis(first[0]),
                once.add(first[0], first[1]),
                repeated.add(several[0], several[1]),
                warm.add(running[0], running[1]));
    }

    private static double[] asProcesses(List<String> statements, int passes) throws IOException, InterruptedException {
        return Processes.medians(
                COLD_RUNS,
                List.of(
                        new ProcessBuilder("bin/pqlab", "query", "--repeat=" + passes, String.join("\n", statements)),
                        Processes.duckDb(Collections.nCopies(passes, statements).stream()
                                .flatMap(List::stream)
                                .toArray(String[]::new))));
    }

    private static Layout advised(WorkloadTable table) throws IOException, InterruptedException {
        Path layout = Files.createDirectories(AdviceProcess.FOLDER).resolve(table.name() + "-full.yaml");
        if (!Files.exists(layout)) {
            Processes.time(new ProcessBuilder(
                    "bin/pqlab",
                    "advise",
                    table.file().toString(),
                    "--workload=data/workloads/" + table.name() + ".sql",
                    "--reader=full",
                    "--out=" + layout));
        }
        return LayoutFiles.load(layout, FileFormat.PARQUET);
    }
}
