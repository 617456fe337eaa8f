package dev.pqlab.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.advise.AdviceRequest;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.TableSource;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the scans that pqlab finds in whole statements, and its date functions, with the real engines. */
class WorkloadsTest {
    private static final Map<String, RealEngine> ENGINES = new LinkedHashMap<>();
    private static Catalog catalog = Catalog.EMPTY;

    @TempDir
    static Path folder;

    @BeforeAll
    static void start() {
        Stream.of("spark", "duckdb", "trino").forEach(name -> ENGINES.put(name, RealEngine.start(name, folder)));
        ((DuckDbEngine) ENGINES.get("duckdb"))
                .fixGap(Workbench.reader("duckdb").engine().fetching().mergeGap());
        Layout layout = Layout.of(FileFormat.PARQUET).withRowGroupRows(30_000);
        TpchQueries.TABLES.forEach(table -> add(table, "tpch." + table, 0.1, layout));
        Stream.of("dates", "products", "categories").forEach(table -> add(table, "sales." + table, 1, layout));
        add("sales", "sales.sales", 1, layout);
        add("by_product", "sales.sales", 1, layout.sortedBy("product_key"));
        Path partitioned = folder.resolve("by_day");
        ENGINES.get("duckdb")
                .ask("COPY (FROM sales WHERE date_key < 40) TO '" + partitioned
                        + "' (FORMAT parquet, PARTITION_BY date_key)");
        catalog = catalog.with("by_day", partitioned);
        ENGINES.get("spark").define("by_day", partitioned);
    }

    private static void add(String name, String dataset, double scale, Layout layout) {
        Path file = folder.resolve(name + ".parquet");
        TableWriter.standard().write(Datasets.named(dataset, scale), layout, file);
        catalog = catalog.with(name, file);
        ENGINES.values().forEach(engine -> engine.define(name, file));
    }

    @AfterAll
    static void stop() {
        ENGINES.values().forEach(RealEngine::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark", "duckdb"})
    void nearlyAllOfTpchIsWithinFifteenPercent(String engine) {
        List<String> far = TpchQueries.all().stream()
                .filter(sql -> Math.abs((double) Counted.bytesOfScans(Workbench.reader(engine), catalog, sql)
                                        / ENGINES.get(engine).read(sql).bytes()
                                - 1)
                        > 0.15)
                .toList();

        assertThat(far).hasSizeLessThanOrEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            spark duckdb trino|SELECT sum(price) FROM sales JOIN dates USING (date_key) WHERE year = 2022
            spark duckdb trino|SELECT sum(price) FROM sales s LEFT JOIN dates d ON s.date_key = d.date_key WHERE d.year = 2022
            spark duckdb trino|SELECT count(year), sum(price) FROM sales s LEFT JOIN dates d ON s.date_key = d.date_key AND d.year = 2022
            spark duckdb trino|SELECT sum(price) FROM sales WHERE date_key IN (SELECT date_key FROM dates WHERE year IN (2020, 2024))
            spark duckdb trino|SELECT sum(weight_kg) FROM by_product JOIN products USING (product_key) WHERE product = 'product-1234'
            spark duckdb|SELECT sum(price) FROM sales WHERE date_key = (SELECT max(date_key) FROM dates WHERE year = 2021)
            spark|SELECT sum(price) FROM by_day JOIN dates USING (date_key) WHERE weekday = 'Monday'
            spark duckdb trino|SELECT order_id, price FROM sales ORDER BY date_key LIMIT 100
            duckdb|SELECT order_id, price FROM sales ORDER BY date_key DESC LIMIT 100
            duckdb|SELECT * FROM sales WHERE channel = 'web' ORDER BY weight_kg DESC LIMIT 5
            """)
    void filtersThatComeWhileRunningAreCounted(String engines, String sql) {
        SoftAssertions.assertSoftly(softly -> Stream.of(engines.split(" ", -1))
                .forEach(engine -> softly.assertThat(Counted.bytesOfScans(Workbench.reader(engine), catalog, sql))
                        .as(engine)
                        .isCloseTo(ENGINES.get(engine).read(sql).bytes(), Percentage.withPercentage(15))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            spark|date_add(day, 40) > add_months(day, 1) + 10
            spark|date_sub(day, 7) = last_day(day) - 10
            spark|datediff(day, '2022-01-01') > weekofyear(day)
            spark|trunc(day, 'MM') = to_date('01/02/2023', 'dd/MM/yyyy')
            spark|date_format(day, 'yyyyMM') = '202302'
            spark|unix_timestamp(day) > unix_timestamp('2023-02-01 10', 'yyyy-MM-dd HH')
            spark|day > to_date(from_unixtime(1700000000))
            spark|hour(from_utc_timestamp(day, 'Europe/Oslo')) = 2
            spark|timestampadd(MONTH, 1, day) < timestamp_millis(1700000000000)
            spark|weekday LIKE 'Mon\\_%' OR weekday = 'it\\'s' OR weekday = "Friday"
            trino|date_add('month', -1, day) = from_iso8601_date('2023-02-28')
            trino|day_of_week(day) = 7 AND day_of_year(day) > week_of_year(day) * 7
            trino|date_format(day, '%M %e') = 'March 5'
            trino|day >= date_parse('2023-02-01 10:30', '%Y-%m-%d %H:%i')
            trino|format_datetime(day, 'YYYY') = '2020' AND day = last_day_of_month(day)
            trino|date_key / 100 = 5 AND extract(dow FROM day) = 7
            trino|date_diff('month', day, DATE '2022-02-28') IN (1, -2) OR date_diff('week', DATE '2023-01-04', day) = 0
            spark|dayofweek(day) = 7 AND year = 2022
            trino|to_unixtime(day) > 1700000000
            duckdb|date_add(day, INTERVAL 1 MONTH) = strptime('28.02.2023', '%d.%m.%Y')
            duckdb|epoch_ms(day) > 1700000000000 AND epoch(day) < 1710000000
            duckdb|day < to_timestamp(1700000000) - 3 * INTERVAL 1 WEEK
            """)
    void aDialectsConditionChoosesTheEnginesRows(String engine, String condition) {
        String sql = "SELECT count(*) FROM dates WHERE " + condition;
        long rows = Long.parseLong(ENGINES.get(engine).ask(sql).get(0));

        assertThat(rows).isBetween(1L, 1826L);
        assertThat(Counted.scans(Workbench.reader(engine), catalog, sql))
                .singleElement()
                .satisfies(scan -> assertThat(scan.floor().rows()).isEqualTo(rows));
    }

    @Test
    void sparksOwnEventLogGetsTheAdviceOfItsStatements() throws IOException {
        List<String> statements = Stream.of(120, 450, 777, 1500)
                .flatMap(key -> Stream.of(
                        "SELECT sum(price) FROM sales WHERE product_key = %d AND channel IN ('web', 'phone')"
                                .formatted(key),
                        "SELECT max(order_id) FROM sales WHERE date_key BETWEEN %d AND %d".formatted(key, key + 30)))
                .toList();
        Path log = Files.createDirectory(folder.resolve("log"));
        TableSource sales = TableSource.of(folder.resolve("sales.parquet"));
        try (RealEngine spark = new SparkEngine(
                log.getParent(), "spark.master=local[1]", "spark.eventLog.enabled=true", "spark.eventLog.dir=" + log)) {
            spark.define("sales", sales.path());
            statements.forEach(spark::ask);
        }
        Path script = Files.writeString(folder.resolve("same.sql"), String.join(";\n", statements));

        for (Path workload : List.of(log, script)) {
            Workbench.STANDARD.advise(
                    AdviceRequest.of(sales, workload, Workbench.reader("spark"), Path.of(workload + ".yaml")));
        }

        assertThat(Path.of(log + ".yaml"))
                .hasSameTextualContentAs(Path.of(script + ".yaml"))
                .content()
                .contains("product_key");
    }
}
