package dev.pqlab.bench;

import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The 60 held-out queries of the flights and of lineitem, on each table as it came, sorted by date, and as advised. */
final class WorkloadSuite {
    /** A run is 60 short queries, whose planning takes the JIT compiler about ten runs to finish with. */
    private static final long PATIENCE_SECONDS = 10;

    private static final int COLD_RUNS = 3;

    private WorkloadSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading(
                "Table", "Layout", "pqlab (ms)", "DuckDB (ms)", "Speed against DuckDB", "As whole processes");
        Ratios laidOut = new Ratios();
        Optional<Path> flights = Flights.original();
        if (flights.isPresent()) {
            race("flights", flights.get(), "date", laidOut, duck);
        }
        race("lineitem", RewriteSuite.lineitem(1), "l_shipdate", laidOut, duck);
        Benchmarks.row("geometric mean", "sorted and advised", "", "", laidOut.mean(), "");
    }

    private static void race(String table, Path original, String date, Ratios laidOut, DuckDbPeer duck)
            throws Exception {
        Map<String, Path> layouts = new LinkedHashMap<>();
        layouts.put("original", original);
        layouts.put(
                "sorted",
                Pqlab.rewritten(
                        original,
                        Layout.of(FileFormat.PARQUET).withOrder(new RowOrder.Sorted(date)),
                        table + "-sorted.parquet"));
        layouts.put("advised", Pqlab.rewritten(original, advised(table, original), table + "-advised.parquet"));
        List<String> workload = Benchmarks.workload(table + "-unseen");
        for (Map.Entry<String, Path> layout : layouts.entrySet()) {
            Path file = layout.getValue();
            List<String> onFile = DuckDbPeer.on(file, workload);
            double[] millis = Race.medians(
                    List.of(
                            () -> workload.stream()
                                    .flatMap(sql -> Pqlab.rows(file, sql).stream())
                                    .toList(),
                            () -> duck.rows(onFile)),
                    PATIENCE_SECONDS);
            double[] cold = Processes.medians(
                    COLD_RUNS,
                    List.of(
                            new ProcessBuilder("bin/pqlab", "query", String.join("\n", onFile)),
                            Processes.duckDb(onFile.toArray(String[]::new))));
            Benchmarks.row(
                    table,
                    layout.getKey(),
                    Benchmarks.millis(millis[0]),
                    Benchmarks.millis(millis[1]),
                    (file.equals(original) ? new Ratios() : laidOut).add(millis[0], millis[1]),
                    Benchmarks.speed(cold[0], cold[1]));
        }
    }

    private static Layout advised(String table, Path original) throws IOException, InterruptedException {
        Path layout = Files.createDirectories(Benchmarks.DATA.resolve("advice")).resolve(table + "-full.yaml");
        if (!Files.exists(layout)) {
            Processes.time(new ProcessBuilder(
                    "bin/pqlab",
                    "advise",
                    original.toString(),
                    "--workload=data/workloads/" + table + ".sql",
                    "--reader=full",
                    "--out=" + layout));
        }
        return LayoutFiles.load(layout, FileFormat.PARQUET);
    }
}
