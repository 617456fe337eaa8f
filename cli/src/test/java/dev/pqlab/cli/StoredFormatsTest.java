package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.ReadLogReader;
import dev.pqlab.reader.log.ReadLogWriter;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Companions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.order.CutTree;
import dev.pqlab.writer.order.RowOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that a released pqlab read or wrote. The folder's README says how each was made. */
class StoredFormatsTest {
    private static final Path SAMPLES = Path.of("src/test/resources/version-1");

    @TempDir
    Path folder;

    @BeforeEach
    void copySamples() throws IOException {
        FileUtils.copyDirectory(SAMPLES.toFile(), folder.toFile());
    }

    private Path at(String name) {
        return folder.resolve(name);
    }

    private static Invocation succeeded(Object... arguments) {
        Invocation run = Invocation.of(arguments);
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    private Invocation query(Object reader, String log) {
        return succeeded(
                "query",
                "--table=sales=" + at("sales.parquet"),
                "--file",
                at("queries.sql"),
                "--reader",
                reader,
                "--log",
                at(log));
    }

    @ParameterizedTest
    @ValueSource(strings = {"full.jsonl", "careful.jsonl", "plan.jsonl", "run/logs/rows.cheap.pages.jsonl"})
    void aReadLogIsReadWhole(String log) {
        ReadLogWriter.write(ReadLogReader.read(at(log)), at("again.jsonl"));

        assertThat(at("again.jsonl")).hasSameBinaryContentAs(at(log));
    }

    @Test
    void theIndexTheCubeAndTheCopyAreUsedAsBefore() {
        assertThat(query("full", "full.jsonl").err())
                .contains(
                        "the cube of sales.parquet was used",
                        "on city of sales.parquet was used",
                        "copy 1 of sales.parquet was used");
        assertThat(at("full.jsonl")).hasSameBinaryContentAs(SAMPLES.resolve("full.jsonl"));
    }

    @Test
    void aReaderFileReadsAsBefore() {
        query(at("careful.yaml"), "careful.jsonl");

        assertThat(at("careful.jsonl")).hasSameBinaryContentAs(SAMPLES.resolve("careful.jsonl"));
    }

    @Test
    void aLayoutFileMeansWhatItDid() {
        Layout copy = Layout.of(FileFormat.PARQUET)
                .sortedBy("amount")
                .withPageRows(10)
                .withSettings(ColumnSettings.encodedAs(ValueEncoding.PLAIN));

        assertThat(Workbench.layout(at("layout.yaml")))
                .isEqualTo(Layout.of(FileFormat.PARQUET)
                        .withOrder(new RowOrder.ByTree(
                                new CutTree(List.of("amount < 50", "page", "row group")), "id DESC"))
                        .withRowGroupRows(100)
                        .withPageRows(20)
                        .withSettings(new ColumnSettings(Codec.ZSTD, 5, ValueEncoding.AUTO, null, null))
                        .withColumn("city", new ColumnSettings(Codec.GZIP, 2, ValueEncoding.DICTIONARY, true, 0.1))
                        .withCompanions(new Companions(
                                List.of("city"),
                                new Companions.Cube(List.of("city"), List.of("amount")),
                                List.of(copy))));
    }

    @Test
    void anExperimentFileRunsAsBefore() {
        assertThat(succeeded("run", at("experiment.yaml"), "--out", at("new")).out())
                .contains("== Pages ==", "2.8x");

        assertThat(FileCalls.list(at("run/logs"))).hasSize(3).allSatisfy(log -> {
            ReadLog before = ReadLogReader.read(log.path()).get(0);
            ReadLog now = ReadLogReader.read(at("new/logs/" + log.name())).get(0);
            assertThat(now.answer()).isEqualTo(before.answer());
            assertThat(now.trace().pages()).isEqualTo(before.trace().pages());
        });
    }

    @Test
    void aRunRecordStillVouchesForItsFiles() throws IOException {
        Files.writeString(at("sales.csv"), "120,Lima,1\n", StandardOpenOption.APPEND);
        Path record = Files.move(at("run/pqlab-run.txt"), at("aside.txt"));
        assertThat(Invocation.of("run", at("experiment.yaml"), "--out", at("run"))
                        .err())
                .contains("is not as a run left it");

        Files.move(record, at("run/pqlab-run.txt"));
        succeeded("run", at("experiment.yaml"), "--out", at("run"));
    }

    @Test
    void adviceIsAppliedAndReplaced() {
        succeeded("write", at("sales.csv"), at("advised.parquet"), "--layout", at("advice/sales.simple.yaml"));
        succeeded(
                "advise",
                at("sales.csv"),
                "--workload",
                at("queries.sql"),
                "--reader=duckdb",
                "--out",
                at("advice/sales.yaml"));

        assertThat(at("advice/sales.html")).content().contains("Keep the present layout");
    }
}
