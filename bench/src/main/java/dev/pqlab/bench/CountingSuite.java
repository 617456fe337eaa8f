package dev.pqlab.bench;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.workload.WorkloadRun;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.format.parquet.ChunkTrail;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.ReadLogWriter;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * The share of a scan that goes to counting and to writing its log. Counting cannot be switched off, so the share is
 * that of a profiler's samples.
 */
final class CountingSuite {
    private static final long SECONDS = 8;
    private static final Duration PERIOD = Duration.ofMillis(10);

    private CountingSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Path scans = requireNonNull(ScanSuite.files(duck).get("pqlab"));
        Path smallPages =
                Pqlab.rewritten(scans, Layout.of(FileFormat.PARQUET).withPageRows(512), "scans-small-pages.parquet");
        Benchmarks.heading("Scan", "Samples", "Counting and logging");
        profile("TPC-H Q1", scans, HandScan.Q1.sql());
        profile("TPC-H Q6", scans, HandScan.Q6.sql());
        profile("TPC-H Q6, 512-row pages", smallPages, HandScan.Q6.sql());
    }

    private static void profile(String name, Path file, String sql) throws IOException {
        Path samples = Benchmarks.DATA.resolve("counting.jfr");
        WorkloadRun run = new WorkloadRun(
                SqlStatement.parseAll(sql),
                new Catalog(Map.of("lineitem", file), CsvOptions.DEFAULT, note -> {}),
                ReaderProfile.FULL);
        repeat(run, SECONDS / 2);
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(PERIOD);
            recording.enable("jdk.NativeMethodSample").withPeriod(PERIOD);
            recording.start();
            repeat(run, SECONDS);
            recording.dump(samples);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(samples);
        long counting = events.stream().filter(CountingSuite::isCounting).count();
        Benchmarks.row(
                name,
                String.valueOf(events.size()),
                String.format(Locale.ROOT, "%.1f%%", 100.0 * (double) counting / events.size()));
    }

    private static void repeat(WorkloadRun run, long seconds) throws IOException {
        WorkloadRun.Listener silent = new WorkloadRun.Listener() {
            @Override
            public Consumer<Batch> open(Query query) {
                return batch -> {};
            }

            @Override
            public void close(Cost cost, double millis) {}
        };
        for (long start = System.nanoTime(); System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds); ) {
            ReadLogWriter.write(run.run(1, true, silent), Benchmarks.DATA.resolve("counting.jsonl"));
        }
    }

    private static boolean isCounting(RecordedEvent sample) {
        return sample.getStackTrace().getFrames().stream()
                .map(frame -> frame.getMethod().getType().getName())
                .anyMatch(type ->
                        type.startsWith(Ledger.class.getPackageName()) || type.startsWith(ChunkTrail.class.getName()));
    }
}
