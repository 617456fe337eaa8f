package dev.pqlab.bench;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.io.api.Binary;

/** The meter question on 32 million rows. */
final class MeterSuite {
    static final String QUESTION =
            "SELECT region, sum(reading_m3) FROM meters WHERE period = '2024-03' GROUP BY region ORDER BY region";

    private static final int SCALE = 10_000;

    private MeterSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Layout layout = Layout.of(FileFormat.PARQUET).withPageRows(20_000);
        Map<String, Path> files = new LinkedHashMap<>();
        files.put("period", Pqlab.meters("meters-period.parquet", SCALE, layout));
        files.put(
                "shuffled",
                Pqlab.meters("meters-shuffled.parquet", SCALE, layout.withOrder(new RowOrder.Shuffled(99))));
        Benchmarks.heading(
                "Order",
                "pqlab `full` (ms)",
                "DuckDB (ms)",
                "parquet-avro (ms)",
                "Speed against DuckDB",
                "Against parquet-avro");
        for (Map.Entry<String, Path> order : files.entrySet()) {
            Path file = order.getValue();
            String onFile = DuckDbPeer.on(file, QUESTION);
            double[] millis = Race.medians(
                    List.of(() -> Pqlab.rows(file, QUESTION), () -> duck.rows(onFile), () -> withParquetAvro(file)));
            Benchmarks.row(
                    order.getKey(),
                    Benchmarks.millis(millis[0]),
                    Benchmarks.millis(millis[1]),
                    Benchmarks.millis(millis[2]),
                    Benchmarks.speed(millis[0], millis[1]),
                    Benchmarks.speed(millis[0], millis[2]));
        }
    }

    /** The question as a user of the library would write it, with projection and pushdown. */
    private static List<String> withParquetAvro(Path file) throws IOException {
        Map<Object, long[]> tenthsOfRegion = new HashMap<>();
        try (ParquetReader<GenericRecord> reader = ParquetAvroPeer.reader(
                        file, List.of("period", "region", "reading_m3"))
                .withFilter(
                        FilterCompat.get(FilterApi.eq(FilterApi.binaryColumn("period"), Binary.fromString("2024-03"))))
                .build()) {
            for (GenericRecord record = reader.read(); record != null; record = reader.read()) {
                tenthsOfRegion.computeIfAbsent(record.get(1), unused -> new long[1])[0] += (Integer) record.get(2);
            }
        }
        return tenthsOfRegion.entrySet().stream()
                .map(region -> region.getKey() + " " + BigDecimal.valueOf(region.getValue()[0], 1))
                .sorted()
                .toList();
    }
}
