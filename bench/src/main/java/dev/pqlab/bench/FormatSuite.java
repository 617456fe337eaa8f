package dev.pqlab.bench;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The meter question on the same rows in each format. */
final class FormatSuite {
    private static final int SCALE = 1000;

    private FormatSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading("File", "MB", "pqlab (ms)", "DuckDB (ms)", "Speed against DuckDB");
        for (FileFormat format : FileFormat.values()) {
            Path file = Pqlab.meters(
                    "meters-small." + format.label(), SCALE, Layout.of(format).withOrder(new RowOrder.Shuffled(99)));
            // DuckDB infers a double for the readings of a CSV file, and needs an extension for Avro.
            race(
                    file,
                    MeterSuite.QUESTION.replace(
                            "sum(reading_m3)",
                            format == FileFormat.CSV ? "round(sum(reading_m3), 1)::DECIMAL(18,1)" : "sum(reading_m3)"),
                    format != FileFormat.AVRO,
                    duck);
        }
        Path wide = Benchmarks.once(
                Benchmarks.DATA.resolve("wide.csv"),
                temporary -> duck.execute("COPY (SELECT i id, 'note, ' || i % 97 note, "
                        + IntStream.range(0, 18)
                                .mapToObj(column -> "hash(i + " + column + ") % 100000 / 8 x" + column)
                                .collect(Collectors.joining(", "))
                        + " FROM range(600000) r(i)) TO " + DuckDbPeer.quoted(temporary) + " (FORMAT csv)"));
        race(wide, "SELECT note, sum(x3), max(x17) FROM t WHERE x9 > 100 GROUP BY note ORDER BY note", true, duck);
        Optional<Path> flights = Flights.original();
        if (flights.isPresent()) {
            Path csv = Benchmarks.once(
                    Benchmarks.DATA.resolve("flights.csv"),
                    temporary -> duck.execute("COPY (FROM %s) TO %s (FORMAT csv)"
                            .formatted(DuckDbPeer.quoted(flights.get()), DuckDbPeer.quoted(temporary))));
            race(csv, Flights.workload().get(0), true, duck);
        }
    }

    private static void race(Path file, String sql, boolean withDuckDb, DuckDbPeer duck) throws Exception {
        String onFile = DuckDbPeer.on(file, sql);
        Callable<List<String>> pqlab = () -> Pqlab.rows(file, sql);
        double[] millis = Race.medians(withDuckDb ? List.of(pqlab, () -> duck.rows(onFile)) : List.of(pqlab));
        Benchmarks.row(
                String.valueOf(file.getFileName()),
                String.valueOf(Files.size(file) / 1_000_000),
                Benchmarks.millis(millis[0]),
                withDuckDb ? Benchmarks.millis(millis[1]) : "-",
                withDuckDb ? Benchmarks.speed(millis[0], millis[1]) : "-");
    }
}
