package dev.pqlab.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.analysis.Workbench;
import dev.pqlab.engines.Counted;
import dev.pqlab.engines.DuckDbEngine;
import dev.pqlab.engines.RealEngine;
import dev.pqlab.engines.TpchQueries;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Workloads as people have them: whole statements, statements with parameters, and a long log. */
final class StatementSuite {
    private static final int LOGGED = 100_000;

    private StatementSuite() {}

    /** The scans that {@code explain} counts for each TPC-H query, beside what the engine reads. */
    static void runTpch(DuckDbPeer unused) throws Exception {
        Benchmarks.heading("Engine", "Queries within 15%", "Worst", "Counted MB", "Real MB");
        for (String engine : List.of("spark", "duckdb")) {
            try (RealEngine real = WorkloadTable.start(engine)) {
                Catalog catalog = Catalog.EMPTY;
                for (String table : TpchQueries.TABLES) {
                    Path file = RewriteSuite.lineitem(1).resolveSibling(table + ".parquet");
                    real.define(table, file);
                    catalog = catalog.with(table, file);
                }
                ReaderProfile reader = Workbench.reader(engine);
                compareTpch(reader.engine().title(), reader, real, catalog);
                if (real instanceof DuckDbEngine duck) {
                    duck.fixGap(reader.engine().fetching().mergeGap());
                    compareTpch(reader.engine().title() + ", gap fixed", reader, duck, catalog);
                }
            }
        }
    }

    private static void compareTpch(String title, ReaderProfile reader, RealEngine real, Catalog catalog)
            throws Exception {
        long counted = 0;
        long read = 0;
        double[] errors = new double[TpchQueries.all().size()];
        for (int query = 0; query < errors.length; query++) {
            String sql = TpchQueries.all().get(query);
            long ours = Counted.bytesOfScans(reader, catalog, sql);
            long theirs = real.read(sql).bytes();
            errors[query] = Math.abs((double) ours / (double) theirs - 1);
            counted += ours;
            read += theirs;
        }
        Benchmarks.row(
                title,
                Arrays.stream(errors).filter(error -> error <= 0.15).count() + " of " + errors.length,
                String.format(
                        Locale.ROOT, "%.1f%%", 100 * Arrays.stream(errors).max().orElseThrow()),
                Benchmarks.megabytes(counted),
                Benchmarks.megabytes(read));
    }

    /** Advice from a workload whose constants have all become parameters, beside advice from the constants. */
    static void runParameters(DuckDbPeer unused) throws Exception {
        Benchmarks.heading("Table", "As it is (MB)", "Advised from constants", "Advised from parameters", "Ratio");
        try (RealEngine real = WorkloadTable.start("duckdb")) {
            for (WorkloadTable table : WorkloadTable.all()) {
                List<String> open = Benchmarks.workload(table.name()).stream()
                        .map(sql -> sql.replaceAll(
                                "(?:(?:DATE|TIMESTAMP) )?'[^']*'|(?<=[<=>] |BETWEEN |AND )-?[\\d.]+", "?"))
                        .toList();
                Path workload = Files.write(Benchmarks.DATA.resolve(table.name() + "-parameters.sql"), open);
                List<Path> files = List.of(
                        table.file(),
                        AdviceProcess.run(table, "duckdb", "local").applied(table.file(), "constants"),
                        AdviceProcess.run(
                                        table.name() + "-parameters",
                                        table.file(),
                                        workload,
                                        List.of("--reader=duckdb"))
                                .applied(table.file(), "parameters"));
                long[] bytes = new long[files.size()];
                for (int index = 0; index < bytes.length; index++) {
                    real.define(table.name(), files.get(index));
                    bytes[index] = real.bytes(table.statements("-unseen"));
                }
                Benchmarks.row(
                        table.name(),
                        Benchmarks.megabytes(bytes[0]),
                        Benchmarks.megabytes(bytes[1]),
                        Benchmarks.megabytes(bytes[2]),
                        Benchmarks.speed((double) bytes[1], (double) bytes[2]));
            }
        }
    }

    /** A log of different statements, planned on a small table by a whole process with a 1 GB heap. */
    static void runHistory(DuckDbPeer duck) throws Exception {
        Path lineitem = RewriteSuite.lineitem(1);
        Path table = Benchmarks.once(
                Benchmarks.DATA.resolve("lineitem-small.parquet"),
                file -> duck.execute("COPY (FROM %s LIMIT 10000) TO %s"
                        .formatted(DuckDbPeer.quoted(lineitem), DuckDbPeer.quoted(file))));
        Path log = Benchmarks.once(Benchmarks.DATA.resolve("history.jsonl"), StatementSuite::writeLog);
        ProcessBuilder command = new ProcessBuilder(
                "bin/pqlab",
                "explain",
                "--plan-only",
                "--file=" + log,
                "--table=lineitem=" + table,
                "--reader=trino",
                "--format=json");
        command.environment().put("PQLAB_OPTS", "-Xmx1g");
        Benchmarks.heading("Statements", "MB", "Time (ms)");
        Benchmarks.row(
                String.format(Locale.ROOT, "%,d", LOGGED),
                Benchmarks.megabytes(Files.size(log)),
                Benchmarks.millis(Processes.time(command.redirectOutput(ProcessBuilder.Redirect.DISCARD))));
    }

    private static void writeLog(Path file) throws IOException {
        List<String> statements = Benchmarks.workload("lineitem");
        ObjectMapper json = new ObjectMapper();
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int index = 0; index < LOGGED; index++) {
                String sql = statements
                        .get(index % statements.size())
                        .replace(" WHERE ", " WHERE l_partkey <> " + index + " AND ");
                out.write(json.writeValueAsString(Map.of(
                        "metadata", Map.of("query", sql, "queryState", "FINISHED"),
                        "createTime",
                                Instant.ofEpochSecond(1_800_000_000L + 10L * index)
                                        .toString())));
                out.write('\n');
            }
        }
    }
}
