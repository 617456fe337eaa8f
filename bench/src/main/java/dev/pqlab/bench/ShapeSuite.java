package dev.pqlab.bench;

import dev.pqlab.analysis.document.NumberText;
import java.nio.file.Path;
import java.util.List;

/** Tables of unusual shapes, each at a tenth of its size and at its size, beside DuckDB. */
final class ShapeSuite {
    private static final int RUNS = 3;

    private ShapeSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading(
                "Table",
                "Rows",
                "`query` (ms)",
                "Against DuckDB",
                "In a running JVM",
                "`write` (ms)",
                "Against DuckDB",
                "`explain` (ms)",
                "`inspect` (ms)");
        for (ShapedTable shape : ShapedTable.ALL) {
            for (int rows : new int[] {shape.rows() / 10, shape.rows()}) {
                race(shape, rows, duck);
            }
        }
    }

    private static void race(ShapedTable shape, int rows, DuckDbPeer duck) throws Exception {
        Path table = shape.written(rows, duck);
        String ours = DuckDbPeer.on(table, shape.query());
        String theirs = shape.query().replace(" FROM t", " FROM " + shape.source(table));
        double[] warm = Race.medians(List.of(() -> Pqlab.rows(table, shape.query()), () -> duck.rows(theirs)), 1);
        double[] cold = Processes.medians(
                RUNS,
                List.of(
                        new ProcessBuilder("bin/pqlab", "query", ours),
                        Processes.duckDb(theirs),
                        RewriteSuite.write(table, Benchmarks.DATA.resolve("sorted-by-pqlab.parquet"), "tenant", ""),
                        Processes.duckDb("COPY (FROM %s ORDER BY tenant) TO %s (CODEC snappy)"
                                .formatted(
                                        shape.source(table),
                                        DuckDbPeer.quoted(Benchmarks.DATA.resolve("sorted-by-duckdb.parquet"))))));
        Benchmarks.row(
                shape.name(),
                NumberText.count((long) rows),
                Benchmarks.millis(cold[0]),
                Benchmarks.speed(cold[0], cold[1]),
                Benchmarks.speed(warm[0], warm[1]),
                Benchmarks.millis(cold[2]),
                Benchmarks.speed(cold[2], cold[3]),
                Benchmarks.millis(Processes.time(new ProcessBuilder("bin/pqlab", "explain", ours))),
                Benchmarks.millis(Processes.time(new ProcessBuilder("bin/pqlab", "inspect", table.toString()))));
    }
}
