package dev.pqlab.bench;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.io.Destination;
import dev.pqlab.engines.RealEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the suites that are named, or all of them, and prints a Markdown table for each. */
public final class Benchmarks {
    static final Path DATA = Path.of("data", "out", "bench");
    private static final List<String> FAULTS = new ArrayList<>();

    private Benchmarks() {}

    /** Some measurements that make one table. */
    @FunctionalInterface
    interface Suite {
        void run(DuckDbPeer duck) throws Exception;
    }

    public static void main(String[] names) throws Exception {
        Map<String, Suite> suites = new LinkedHashMap<>();
        suites.put("workloads", WorkloadSuite::run);
        suites.put("scans", ScanSuite::run);
        suites.put("processes", ProcessSuite::run);
        suites.put("counting", CountingSuite::run);
        suites.put("loops", KernelBenchmark::run);
        suites.put("meters", MeterSuite::run);
        suites.put("encodings", EncodingSuite::run);
        suites.put("formats", FormatSuite::run);
        suites.put("join", JoinSuite::run);
        suites.put("rewrite", RewriteSuite::run);
        suites.put("shapes", ShapeSuite::run);
        suites.put("many-partitions", RewriteSuite::runPartitioned);
        suites.put("embeddings", RewriteSuite::runEmbeddings);
        suites.put("spill", RewriteSuite::runSpilling);
        suites.put("planning", ScaleSuite::runPlanning);
        suites.put("spark", ScaleSuite::runSpark);
        suites.put("engines", EngineSuite::run);
        suites.put("cpu", CpuSuite::run);
        suites.put("tpch", StatementSuite::runTpch);
        suites.put("parameters", StatementSuite::runParameters);
        suites.put("history", StatementSuite::runHistory);
        suites.put("stars", StarSuite::run);
        suites.put("techniques", TechniqueSuite::run);
        suites.put("advice", AdviceSuite::run);
        suites.put("advice-time", AdviceTimeSuite::run);
        suites.put("partitions-bytes", PartitionSuite::runBytes);
        suites.put("partitions-cpu", PartitionSuite::runCpu);
        suites.put("partitions-recipes", PartitionRecipeSuite::run);
        suites.put("partitions-stated", PartitionSuite::runStated);
        suites.put("partitions-history", PartitionSuite::runHistory);
        suites.put("iceberg", TableFormatSuite::runIceberg);
        suites.put("delta", TableFormatSuite::runDelta);
        suites.put("manifests", ManifestSuite::run);
        suites.put("deletes", DeleteSuite::run);
        suites.put("overhead", OverheadSuite::run);
        List<String> chosen = names.length == 0
                ? List.copyOf(suites.keySet())
                : Stream.of(names)
                        .flatMap(name -> name.equals("partitions")
                                ? suites.keySet().stream().filter(suite -> suite.startsWith(name))
                                : Stream.of(name))
                        .toList();
        if (!suites.keySet().containsAll(chosen)) {
            System.err.println("The suites are: " + String.join(", ", suites.keySet()));
            System.exit(2);
        }
        try (DuckDbPeer duck = new DuckDbPeer()) {
            Runtime runtime = Runtime.getRuntime();
            System.out.printf(
                    "%s %s cores, Java %s, %s MB of heap usable, DuckDB %s%n",
                    runtime.availableProcessors(),
                    System.getProperty("os.arch"),
                    Runtime.version().feature(),
                    runtime.maxMemory() >> 20,
                    duck.rows("SELECT version()").get(0));
            for (String name : chosen) {
                System.out.printf("%n## %s%n%n", name);
                requireNonNull(suites.get(name)).run(duck);
            }
        } finally {
            FAULTS.forEach(System.err::println);
        }
        if (!FAULTS.isEmpty()) {
            System.exit(1);
        }
    }

    /** Makes the run fail once all its suites have ended. Returns the cell that shows the fault in a table. */
    static String fault(String cell, String message) {
        FAULTS.add(message);
        return cell;
    }

    /** Writes a file to the path that it is given. */
    @FunctionalInterface
    interface Producer {
        void write(Path file) throws IOException, SQLException;
    }

    /** A data file, which is written only if no earlier run left it. */
    static Path once(Path file, Producer producer) {
        if (!Files.exists(file)) {
            new Destination(file).replace(staging -> {
                // Producers take the format from the file's own name.
                Path made = Files.createDirectory(staging.scratch()).resolve(file.getFileName());
                try {
                    producer.write(made);
                } catch (SQLException e) {
                    throw new IOException(e);
                }
                Files.move(made, staging.content());
            });
        }
        return file;
    }

    /** The statements of a bundled workload, which has one on each line. */
    static List<String> workload(String name) throws IOException {
        return Files.readAllLines(Path.of("data", "workloads", name + ".sql"));
    }

    /** The real engines to run: all, or those that the variable PQLAB_ENGINES lists. */
    static List<String> engines() {
        return Optional.ofNullable(System.getenv("PQLAB_ENGINES"))
                .map(names -> List.of(names.split(",")))
                .orElse(RealEngine.NAMES);
    }

    static void heading(String... cells) {
        row(cells);
        System.out.println("|---".repeat(cells.length) + "|");
    }

    static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    static String formatted(String format, double value) {
        return String.format(Locale.ROOT, format, value);
    }

    static String millis(double millis) {
        return String.format(Locale.ROOT, millis < 10 ? "%.1f" : "%,.0f", millis);
    }

    /** How many times as fast pqlab is as a peer. */
    static String speed(double pqlabMillis, double peerMillis) {
        return String.format(Locale.ROOT, peerMillis < 10 * pqlabMillis ? "%.2fx" : "%.0fx", peerMillis / pqlabMillis);
    }

    static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f", (double) bytes / 1e6);
    }
}
