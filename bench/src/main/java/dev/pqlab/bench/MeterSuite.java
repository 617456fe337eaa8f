package dev.pqlab.bench;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The meter question on 32 million rows. */
final class MeterSuite {
    static final String QUESTION =
            "SELECT region, sum(reading_m3) FROM meters WHERE period = '2024-03' GROUP BY region ORDER BY region";

    private static final int SCALE = 10_000;

    private MeterSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        try (PeerProcess avro = PeerProcess.parquetAvro()) {
            run(duck, avro);
        }
    }

    private static void run(DuckDbPeer duck, PeerProcess avro) throws Exception {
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
            double[] millis = Race.medians(List.of(
                    () -> Pqlab.rows(file, QUESTION),
                    () -> duck.rows(onFile),
                    () -> avro.rows(ParquetAvroPeer.METERS, file)));
            Benchmarks.row(
                    order.getKey(),
                    Benchmarks.millis(millis[0]),
                    Benchmarks.millis(millis[1]),
                    Benchmarks.millis(millis[2]),
                    Benchmarks.speed(millis[0], millis[1]),
                    Benchmarks.speed(millis[0], millis[2]));
        }
    }
}
