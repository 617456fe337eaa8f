package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.format.parquet.ChunkFacts;
import dev.pqlab.reader.format.parquet.FileAudit;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.testkit.RandomTable;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.CsvOutput;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damaged copies of small files must give an answer or a clean error. They are read in a JVM of their own, whose small
 * heap fails any allocation of a size that a damaged header claims.
 */
@Tag("slow")
class MutationTest {
    private static final int MUTATIONS_PER_FILE = 15 * Integer.getInteger("pqlab.count", 20);

    @Test
    void everyMutationEndsInAnAnswerOrACleanError(@TempDir Path folder) throws Exception {
        Path samples = Files.createDirectory(folder.resolve("samples"));
        Random random = new Random(Long.getLong("pqlab.seed", 1) * 0x9E3779B97F4A7C15L);
        for (int written = 0; written < 10; ) {
            RandomTable table = new RandomTable(random);
            if (table.rows == 9 || table.rows == 700) {
                table.write(samples.resolve(written++ + ".parquet"));
            }
        }
        BatchSource rows = TableOpener.local().rows(Snapshot.of(samples.resolve("0.parquet")));
        TableWriter.standard().write(rows, Layout.of(FileFormat.CSV), samples.resolve("t.csv"));
        for (Codec codec : List.of(Codec.UNCOMPRESSED, Codec.SNAPPY, Codec.GZIP, Codec.ZSTD)) {
            TableWriter.standard()
                    .write(rows, Layout.of(FileFormat.AVRO).withCodec(codec), samples.resolve(codec + ".avro"));
        }
        try (DuckDb duck = new DuckDb()) {
            // DuckDB writes no checksums, so the damage reaches the decoders.
            for (String options : List.of(
                    "CODEC uncompressed, PARQUET_VERSION V1",
                    "CODEC uncompressed, PARQUET_VERSION V2",
                    "CODEC snappy",
                    "CODEC zstd",
                    "CODEC lz4_raw")) {
                duck.execute(
                        ("COPY (SELECT i::INT id, i / 3 x, 's' || i s, nullif(i %% 5, 0) n, i %% 2 = 0 b, [i, NULL] l, {'a': MAP {i: 'v'}} m FROM range(90) r(i)) TO %s (%s)")
                                .formatted(
                                        DuckDb.quoted(samples.resolve(options.replace(' ', '_') + ".parquet")),
                                        options));
            }
        }
        Path output = folder.resolve("output.txt");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        MutationTest.class.getName(),
                        samples.toString(),
                        String.valueOf(MUTATIONS_PER_FILE))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(child.waitFor(MUTATIONS_PER_FILE, TimeUnit.SECONDS))
                    .as("ends without hanging")
                    .isTrue();
        } finally {
            child.destroyForcibly();
        }
        assertThat(child.exitValue()).as(Files.readString(output)).isZero();
        assertThat(Files.readString(output)).containsPattern("[1-9]\\d* answered, [1-9]\\d* refused");
    }

    /** Takes the folder of samples, and the number of mutations of each. */
    public static void main(String[] arguments) throws IOException {
        int answered = 0;
        int refused = 0;
        Map<String, String> failures = new TreeMap<>();
        File[] samples = new File(arguments[0]).listFiles();
        for (File sample : samples) {
            byte[] original = Files.readAllBytes(sample.toPath());
            Path damaged = sample.toPath().getParent().resolveSibling(sample.getName());
            for (int seed = 0; seed < Integer.parseInt(arguments[1]); seed++) {
                Files.write(damaged, mutate(original, new Random(seed * 0x9E3779B97F4A7C15L)));
                try {
                    read(damaged, seed);
                    answered++;
                } catch (PqlabException e) {
                    refused++;
                } catch (RuntimeException | Error e) {
                    StringWriter trace = new StringWriter();
                    e.printStackTrace(new PrintWriter(trace));
                    String place = trace.toString()
                            .lines()
                            .filter(line -> line.contains("Caused by") || line.contains("at dev.pqlab"))
                            .limit(4)
                            .collect(Collectors.joining("\n"));
                    failures.putIfAbsent(
                            e.getClass() + place.replaceAll("Caused by.*", ""),
                            sample.getName() + ", mutation " + seed + ": " + e + "\n" + place);
                }
            }
        }
        failures.values().forEach(System.out::println);
        System.out.println(answered + " answered, " + refused + " refused");
        System.exit(failures.isEmpty() ? 0 : 1);
    }

    private static void read(Path file, int seed) {
        switch (seed % 4) {
            case 0 -> Answer.of(file, "SELECT CAST(id AS TEXT) FROM t WHERE id IN (3, 8, 500) OR id IS NULL");
            case 1 ->
                TableOpener.local()
                        .forEachFile(
                                Snapshot.of(file),
                                open -> open.parquet().ifPresent(parquet -> {
                                    ChunkFacts.forEach(parquet, leaf -> true, facts -> {});
                                    FileAudit.run(parquet, Workers.allCores(), problem -> {});
                                }));
            default ->
                new QueryRunner(TableOpener.local())
                        .run(
                                SqlStatement.parse(
                                        seed % 4 == 2 ? "SELECT * FROM t" : "SELECT * FROM t WHERE id % 7 = 1"),
                                List.of(Snapshot.of(file)),
                                ReaderProfile.FULL.engine(),
                                query -> new CsvOutput(query.resultSchema(), Writer.nullWriter(), Workers.allCores()));
        }
    }

    /** A third of the damage goes to each end, where the headers and footers are. */
    private static byte[] mutate(byte[] original, Random random) {
        byte[] bytes = original.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int near = random.nextInt(Math.min(bytes.length, 1500));
            int at = List.of(near, bytes.length - 1 - near, random.nextInt(bytes.length))
                    .get(random.nextInt(3));
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt(256);
                case 2 -> bytes[at] = 0;
                default ->
                    System.arraycopy(
                            new byte[] {(byte) 0xFE, -1, -1, -1, 7}, 0, bytes, at, Math.min(5, bytes.length - at));
            }
        }
        return random.nextInt(30) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }
}
