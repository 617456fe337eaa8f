package dev.pqlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.config.Readers;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Checks the readers that imitate engines: their bytes on the flights workload against what each engine really reads.
 * Those of DuckDB and pyarrow are what Linux says that their process read.
 */
final class EngineSuite {
    private EngineSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Map<String, Path> layouts = Flights.layouts();
        List<String> workload = Flights.workload();
        if (layouts.isEmpty() || !Files.exists(DuckDbPeer.PROCESS_IO)) {
            System.out.println("Skipped: this needs the flights, and Linux.");
            return;
        }
        String python = System.getenv("PYARROW_PYTHON");
        boolean within = true;
        Benchmarks.heading("Layout", "Reader", "Its MB", "Real engine", "Real MB", "Difference", "Allowed");
        for (Map.Entry<String, Path> layout : layouts.entrySet()) {
            Path file = layout.getValue();
            within &= report(layout, "spark", "parquet-java", bytes(file, workload, ReaderProfile.STOCK), 5, workload);
            within &= report(layout, "duckdb", "DuckDB", duck.bytesRead(file, workload), 10, workload);
            if (python != null) {
                Process pyarrow = new ProcessBuilder(
                                python, "bench/pyarrow_bytes.py", file.toString(), "data/workloads/flights.sql")
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
                String[] printed = new String(pyarrow.getInputStream().readAllBytes(), UTF_8)
                        .strip()
                        .split(" ", -1);
                within &= report(layout, "pyarrow", "pyarrow " + printed[0], Long.parseLong(printed[1]), 10, workload);
            }
        }
        if (python == null) {
            System.out.println("\npyarrow was not checked: set PYARROW_PYTHON to a Python that has it.");
        }
        if (!within) {
            throw new IllegalStateException("a reader is further from its engine than is allowed");
        }
    }

    private static boolean report(
            Map.Entry<String, Path> layout,
            String reader,
            String engine,
            long real,
            int allowedPercent,
            List<String> workload) {
        long imitated = bytes(layout.getValue(), workload, Readers.load(reader, Path.of("")));
        double percent = 100.0 * (double) (imitated - real) / (double) real;
        Benchmarks.row(
                layout.getKey(),
                "`" + reader + "`",
                Benchmarks.megabytes(imitated),
                engine,
                Benchmarks.megabytes(real),
                String.format(Locale.ROOT, "%+.1f%%", percent),
                allowedPercent + "%");
        return Math.abs(percent) <= allowedPercent;
    }

    static long bytes(Path file, List<String> workload, ReaderProfile reader) {
        return workload.stream()
                .map(sql -> new QueryRunner(TableOpener.local())
                        .run(
                                SqlStatement.parse(sql),
                                List.of(Snapshot.of(file)),
                                reader.engine(),
                                query -> batch -> {}))
                .mapToLong(outcome -> requireNonNull(outcome.trace().total().get(Counter.BYTES_FETCHED)))
                .sum();
    }
}
