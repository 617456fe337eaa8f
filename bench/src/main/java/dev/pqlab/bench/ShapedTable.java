package dev.pqlab.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table of an unusual shape, which DuckDB writes at any size. Each has a unique {@code id} and a {@code tenant} of 100 values.
 *
 * @param columns its other columns, as expressions of the row number {@code i}
 * @param options of DuckDB's COPY
 * @param rows its usual size
 * @param query reads the part of the table that is unusual
 */
record ShapedTable(String name, String columns, String options, int rows, String query) {
    private static final String ONE_FILE = "FORMAT parquet";
    private static final String SIMPLE = "hash(i, 2) % 10000 / 100 amount, 'item ' || hash(i, 3) % 1000 item";
    private static final String TOTALS = "SELECT count(*), max(amount), min(item) FROM t WHERE tenant < 50";

    static final ShapedTable EMBEDDINGS = new ShapedTable(
            "embeddings",
            "[(hash(i, k) % 2000001 / 1e6 - 1)::FLOAT FOR k IN range(512)] vector",
            ONE_FILE,
            40_000,
            "SELECT count(vector) FROM t WHERE tenant < 50");
    static final ShapedTable WIDE = new ShapedTable(
            "200 columns",
            each(198, column -> "(hash(i, %d) %% %d)::INT c%1$d".formatted(column + 1, 10 << (column % 12))),
            ONE_FILE,
            100_000,
            "SELECT sum(c1), sum(c100), max(c197) FROM t WHERE tenant < 50");
    static final ShapedTable SMALL_FILES = new ShapedTable(
            "files of 200 rows", SIMPLE + ", i // 200 part", ONE_FILE + ", PARTITION_BY part", 1_000_000, TOTALS);
    static final ShapedTable CLICKS = new ShapedTable(
            "clicks",
            """
            TIMESTAMP '2024-01-01' + to_seconds(i * 8) seen, i // 10000 part, md5(i::TEXT) trace, (hash(i, 2) % 200000)::BIGINT visitor,
            'country ' || hash(i, 3) % 40 country, 'device ' || hash(i, 4) % 5 device, '/page/' || hash(i, 5) % 20000 path,
            (hash(i, 6) % 100000 / 100)::DECIMAL(12, 2) amount, (200 + hash(i, 7) % 4 * 100)::INT status, hash(i, 8) % 5000 / 7 latency,
            hash(i, 9) % 20 = 0 bot, nullif(hash(i, 10) % 300, 0)::INT campaign, 'agent ' || hash(i, 11) % 900 agent, (hash(i, 12) % 90000)::INT size
            """,
            ONE_FILE + ", PARTITION_BY part",
            1_600_000,
            "SELECT count(*), max(amount) FROM t WHERE tenant < 50");

    static final List<ShapedTable> ALL = List.of(
            EMBEDDINGS,
            new ShapedTable(
                    "long text",
                    "array_to_string(['word' || hash(i, k) % 5000 FOR k IN range(450)], ' ') body",
                    ONE_FILE,
                    40_000,
                    "SELECT count(*) FROM t WHERE body LIKE '%word17 word4%'"),
            new ShapedTable(
                    "deep nesting",
                    """
                    {'visit': {'page': {'depth': (hash(i, 2) % 50)::INT, 'links': [{'to': 'page ' || hash(i, k) % 999,
                    'marks': [(hash(i, k, m) % 9)::INT FOR m IN range(2)]} FOR k IN range(i % 4)]}}} event
                    """,
                    ONE_FILE,
                    2_000_000,
                    "SELECT count(event), max(event.visit.page.depth) FROM t WHERE tenant < 50"),
            new ShapedTable(
                    "maps",
                    "map(['key ' || k FOR k IN range(1 + i % 8)], ['value ' || hash(i, k) % 999 FOR k IN range(1 + i % 8)]) tags",
                    ONE_FILE,
                    2_000_000,
                    "SELECT count(tags) FROM t WHERE tenant < 50"),
            new ShapedTable(
                    "wide decimals",
                    each(
                            3,
                            column -> "(hash(i, %d)::DECIMAL(20, 0) * 1.0123456789)::DECIMAL(38, 10) d%1$d"
                                    .formatted(column + 2)),
                    ONE_FILE,
                    2_000_000,
                    "SELECT sum(d2), max(d3) FROM t WHERE d4 > 5000000000000000000"),
            WIDE,
            new ShapedTable("row groups of 2,048 rows", SIMPLE, ONE_FILE + ", ROW_GROUP_SIZE 2048", 20_480_000, TOTALS),
            SMALL_FILES);

    private static String each(int count, IntFunction<String> column) {
        return IntStream.range(0, count).mapToObj(column).collect(Collectors.joining(", "));
    }

    boolean isPartitioned() {
        return options.contains("PARTITION_BY");
    }

    Path written(int size, DuckDbPeer duck) {
        return Benchmarks.once(
                Benchmarks.DATA
                        .resolve("shapes")
                        .resolve(name.replaceAll("\\W+", "-") + "-" + size + (isPartitioned() ? "" : ".parquet")),
                out -> duck.execute(
                        "COPY (SELECT i id, (hash(i) %% 100)::INT tenant, %s FROM range(%d) r(i)) TO %s (%s)"
                                .formatted(columns, size, DuckDbPeer.quoted(out), options)));
    }

    /** As DuckDB names the table in a statement. */
    String source(Path table) {
        return DuckDbPeer.quoted(isPartitioned() ? table.resolve("*/*.parquet") : table);
    }
}
