package dev.pqlab.dist;

import dev.pqlab.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the usual commands, so that a JVM can record the classes that they load. A long rehearsal also has them work hard enough to
 * show which methods are worth compiling.
 */
final class Rehearsal {
    private static final int ROUNDS = 6;

    private final Path folder;

    private Rehearsal(Path folder) {
        this.folder = folder;
    }

    /** Takes the folder to work in, and then {@code long} for a long rehearsal. */
    public static void main(String[] arguments) throws IOException {
        Rehearsal rehearsal = new Rehearsal(Path.of(arguments[0]));
        rehearsal.onMeters();
        if (arguments.length > 1) {
            rehearsal.onSales();
        }
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    private void onMeters() throws IOException {
        String sorted = path("sorted.parquet");
        String table = "--table=t=" + sorted;
        String log = path("log.jsonl");
        String sql = "SELECT region, count(*), sum(reading_m3 * 2), avg(reading_m3), min(period) FROM t"
                + " WHERE period >= '2024-03' AND tier LIKE '%1%' AND reading_m3 BETWEEN 1 AND 20"
                + " GROUP BY region ORDER BY region LIMIT 5; SELECT * FROM t WHERE period IN ('2024-01', '2024-02')";
        rehearse("run", "--out", folder.toString(), "--overwrite");
        for (String codec : List.of("zstd", "snappy")) {
            rehearse("write", path("period.parquet"), sorted, "--sort=period", "--codec=" + codec, "--overwrite");
            rehearse("query", table, sql);
        }
        rehearse("query", table, "--format=json", "--log", log, sql);
        rehearse("explain", table, sql);
        rehearse("inspect", sorted);
        rehearse("compare", log, log);
        rehearse("write", sorted, path("parts"), "--partition-by=period", "--overwrite");
        rehearse("query", "--table=t=" + path("parts"), sql);
        Path workload = Files.writeString(folder.resolve("workload.sql"), sql);
        rehearse(
                "advise",
                sorted,
                "--workload=" + workload,
                "--reader=duckdb",
                "--out=" + path("advised.yaml"),
                "--overwrite");
    }

    private void onSales() throws IOException {
        String sales = path("sales.parquet");
        String sql =
                IntStream.range(0, ROUNDS).mapToObj(Rehearsal::salesQueries).collect(Collectors.joining());
        rehearse("generate", "sales", "--scale=0.6", "--out", folder.toString(), "--overwrite");
        Map<String, List<String>> copies = new LinkedHashMap<>();
        copies.put("by-store.parquet", List.of("--sort=store, date_key"));
        copies.put(
                "by-product.parquet",
                List.of("--sort=product_key", "--codec=zstd", "--row-group-rows=20000", "--page-rows=2000"));
        copies.put("by-date", List.of("--partition-by=date_key"));
        copies.forEach((name, options) -> {
            rehearse(Stream.concat(Stream.of("write", sales, path(name), "--overwrite"), options.stream())
                    .toArray(String[]::new));
            rehearse("query", "--table=t=" + path(name), name.endsWith(".parquet") ? sql + sql : salesQueries(0));
        });
        rehearse("write", sales, path("sales.csv"), "--overwrite");
        rehearse("query", "--table=t=" + path("sales.csv"), salesQueries(1));
    }

    private static String salesQueries(int round) {
        return """
                SELECT channel, count(*), sum(price * quantity), avg(weight_kg) FROM t WHERE date_key BETWEEN %1$d00 AND %1$d90 GROUP BY channel;
                SELECT count(*), sum(quantity), max(price) FROM t WHERE product_key = %1$d7 AND store >= 'store-1';
                SELECT store, min(date_key), sum(price) FROM t WHERE channel IN ('web', 'phone') AND quantity > %1$d GROUP BY store ORDER BY 3 LIMIT 3;
                SELECT order_id, price FROM t WHERE weight_kg < 0.06 AND store LIKE '%%%1$d' ORDER BY order_id LIMIT 9;
                """.formatted(round + 1);
    }

    /** A command that fails ends the process, and so the build. */
    private static void rehearse(String... command) {
        Main.main(command);
    }
}
