package dev.pqlab.dist;

import dev.pqlab.cli.Main;
import java.nio.file.Path;
import java.util.List;

/** Runs the usual commands on small files, so that the build can list the classes that they load. */
final class Rehearsal {
    private Rehearsal() {}

    /** Takes the folder to work in. */
    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[0]);
        String sorted = folder.resolve("sorted.parquet").toString();
        String table = "--table=t=" + sorted;
        String log = folder.resolve("log.jsonl").toString();
        String sql = "SELECT region, count(*), sum(reading_m3 * 2), avg(reading_m3), min(period) FROM t"
                + " WHERE period >= '2024-03' AND tier LIKE '%1%' AND reading_m3 BETWEEN 1 AND 20"
                + " GROUP BY region ORDER BY region LIMIT 5; SELECT * FROM t WHERE period IN ('2024-01', '2024-02')";
        rehearse("run", "--out", folder.toString(), "--overwrite");
        for (String codec : List.of("zstd", "snappy")) {
            rehearse(
                    "write",
                    folder.resolve("period.parquet").toString(),
                    sorted,
                    "--sort=period",
                    "--codec=" + codec,
                    "--overwrite");
            rehearse("query", table, sql);
        }
        rehearse("query", table, "--format=json", "--log", log, sql);
        rehearse("explain", table, sql);
        rehearse("inspect", sorted);
        rehearse("compare", log, log);
    }

    /** A command that fails ends the process, and so the build. */
    private static void rehearse(String... command) {
        Main.main(command);
    }
}
