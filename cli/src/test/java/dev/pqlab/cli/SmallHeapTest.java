package dev.pqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Works on tables of unusual shapes, each time in a JVM of its own. */
@Tag("slow")
class SmallHeapTest {
    @TempDir
    static Path inputs;

    @TempDir
    Path outputs;

    /** They take 32, 82 and 120 MB. The last two are stored in pages of 1 MB, in one row group. */
    @BeforeAll
    static void writeTheTables() throws Exception {
        String columns = IntStream.range(0, 2000)
                .mapToObj(n -> "hash(i, %d)::DOUBLE c%d".formatted(n, n))
                .collect(Collectors.joining(", "));
        DuckDb.run("COPY (SELECT %s FROM range(2000) r(i)) TO '%s'", columns, inputs.resolve("wide.parquet"));
        write("embeddings", "[(hash(i, k) % 2000001 / 1e6)::FLOAT FOR k IN range(512)]");
        write("text", "array_to_string(['word' || hash(i, k) % 500 FOR k IN range(400)], ' ')");
    }

    private static void write(String name, String value) throws Exception {
        Path made = inputs.resolve(name + "-by-duckdb.parquet");
        DuckDb.run(
                "COPY (SELECT i id, (hash(i) %% 100)::INT c0, %s payload FROM range(40000) r(i)) TO '%s'", value, made);
        Rewrite.standard(Progress.NONE)
                .run(Snapshot.of(made), Layout.of(FileFormat.PARQUET), inputs.resolve(name + ".parquet"), false);
    }

    private static String run(String heap, Object... arguments) throws Exception {
        ProcessBuilder command =
                Invocation.java(System.getProperty("java.class.path"), Main.class.getName(), arguments);
        command.environment().put("_JAVA_OPTIONS", "-XX:+UseParallelGC -Xmx" + heap);
        Process process = command.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return printed;
    }

    private String rewrite(String table, String heap) throws Exception {
        return run(heap, "write", inputs.resolve(table + ".parquet"), outputs.resolve(heap + ".parquet"), "--sort=c0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wide", "embeddings", "text"})
    void aSmallHeapWritesTheBytesThatALargeOneDoes(String table) throws Exception {
        assertThat(rewrite(table, "256m")).contains("Wrote");
        assertThat(rewrite(table, "2g")).contains("Wrote");

        assertThat(Files.mismatch(outputs.resolve("256m.parquet"), outputs.resolve("2g.parquet")))
                .isEqualTo(-1);
    }

    @Test
    void aHugePageOfListsIsReadAFewRowsAtATime() throws Exception {
        assertThat(run(
                        "320m",
                        "query",
                        "--format=csv",
                        "SELECT count(payload) FROM '%s' WHERE id >= 10000"
                                .formatted(inputs.resolve("embeddings-by-duckdb.parquet"))))
                .contains("\n30000");
    }

    @Test
    void theAdvisorFitsItsSamplesOfWideRowsToTheHeap() throws Exception {
        Path workload = Files.writeString(
                outputs.resolve("workload.sql"),
                "SELECT payload FROM t WHERE c0 = 7; SELECT payload FROM t WHERE c0 = 70");

        assertThat(run(
                        "384m",
                        "advise",
                        inputs.resolve("embeddings.parquet"),
                        "--workload=" + workload,
                        "--reader=spark",
                        "--out=" + outputs.resolve("advised.yaml")))
                .contains("New layout: ", "c0")
                .doesNotContain("out of memory");
    }

    @Test
    void aJobThatCannotFitNamesTheSettingAndLeavesNothing() throws Exception {
        assertThat(rewrite("wide", "64m"))
                .contains("out of memory", "PQLAB_OPTS=-Xmx")
                .doesNotContain("OutOfMemoryError");
        assertThat(outputs).isEmptyDirectory();
    }
}
