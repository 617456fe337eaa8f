package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.store.FileCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that choose their files' names replace their own output, and nothing else. */
class OwnFilesTest {
    private static final String EXPERIMENT = """
            version: 1
            table: {name: t, path: input.csv}
            joined: {meters: {generate: meters}}
            layouts:
              sales: {format: %s}
              parts: {file_rows: 1}
              split: {families: [[a]]}
            queries: {all: "SELECT sum(a) FROM t JOIN meters ON subscriber_id = b"}
            """;

    @TempDir
    Path folder;

    private Invocation run(String format, int value, Object... more) throws IOException {
        Files.writeString(folder.resolve("input.csv"), "a,b\n" + value + ",10000\n2,10001\n");
        Path experiment = Files.writeString(folder.resolve("e.yaml"), EXPERIMENT.formatted(format));
        return Invocation.of(Stream.concat(Stream.of("run", experiment, "--out", folder), Arrays.stream(more))
                .toArray());
    }

    private Path usersFile(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), "a,b\n7,8\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sales.csv",
                "parts.parquet/part-00000.parquet",
                "joined/meters.parquet",
                "report.html",
                "pqlab-run.txt"
            })
    void runKeepsAFileThatItDidNotWrite(String name) throws IOException {
        Path own = usersFile(name);

        Invocation refused = run("csv", 1);

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains(Path.of(name).getName(0).toString(), "--overwrite");
        assertThat(own).hasContent("a,b\n7,8");
        assertThat(folder.resolve("logs")).doesNotExist();
        assertThat(run("csv", 1, "--overwrite").status()).isZero();
    }

    @Test
    void runReplacesItsOwnFilesAndCopiesOfItsTable() throws IOException {
        assertThat(run("csv", 1).status()).isZero();
        FileCalls.entriesOf(folder.resolve("logs")).forEach(FileCalls::delete);
        assertThat(run("csv", 5).err()).startsWith("The report is");

        Files.delete(folder.resolve("pqlab-run.txt"));

        assertThat(run("csv", 5).err()).startsWith("The report is");
    }

    @Test
    void runKeepsAnOlderFileThatHasTakenThePlaceOfItsOwn() throws IOException {
        assertThat(run("csv", 1).status()).isZero();
        Path own = Files.setLastModifiedTime(usersFile("sales.csv"), FileTime.fromMillis(0));

        assertThat(run("csv", 1).err()).contains(own + " exists");
    }

    @Test
    void aReplacedFileOrFolderStaysPrivate() throws IOException {
        Path input = usersFile("in.csv");
        for (List<String> target : List.of(
                List.of("t.parquet", "--page-rows=1", "rw-------"), List.of("t", "--file-rows=1", "rwxr-x---"))) {
            Path output = folder.resolve(target.get(0));
            Invocation.of("write", input, output, target.get(1));
            Files.setPosixFilePermissions(output, PosixFilePermissions.fromString(target.get(2)));

            assertThat(Invocation.of("write", input, output, target.get(1), "--overwrite")
                            .status())
                    .isZero();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(output)))
                    .isEqualTo(target.get(2));
        }
    }

    @Test
    void nothingIsAppendedBehindADeltaLog() throws IOException {
        usersFile("delta/_delta_log/0.json");

        for (String target : List.of("delta", "delta/k=2")) {
            assertThat(Invocation.of("write", usersFile("in.csv"), folder.resolve(target), "--append")
                            .err())
                    .contains("Delta");
        }
        assertThat(FileCalls.entriesOf(folder.resolve("delta"))).hasSize(1);
    }

    @Test
    void generateReplacesOnlyWhatItCanMakeAgain() throws IOException {
        Path meters = folder.resolve("meters.parquet");
        Path copy = folder.resolve("copy/meters.parquet");
        assertThat(Invocation.of("generate", "meters", "--out", folder).status())
                .isZero();
        assertThat(Invocation.of("generate", "meters", "--scale=2", "--out", folder)
                        .status())
                .isZero();
        Invocation.of("write", meters, copy);
        byte[] before = Files.readAllBytes(copy);

        assertThat(Invocation.of("generate", "meters", "--out", copy.getParent())
                        .err())
                .contains("--overwrite");
        assertThat(copy).hasBinaryContent(before);
        assertThat(Invocation.of("generate", "meters", "--scale=2", "--out", copy.getParent())
                        .status())
                .isZero();

        Files.writeString(meters, "not Parquet");
        assertThat(Invocation.of("generate", "meters", "--out", folder).status())
                .isEqualTo(2);
        assertThat(Invocation.of("generate", "meters", "--out", folder, "--overwrite")
                        .status())
                .isZero();
    }

    @Test
    void runKeepsThePageOfAdvice() throws IOException {
        Path sql = Files.writeString(folder.resolve("w.sql"), "SELECT a FROM t");
        assertThat(Invocation.of(
                                "advise",
                                usersFile("t.csv"),
                                "--workload",
                                sql,
                                "--reader=duckdb",
                                "--out",
                                folder.resolve("report.yaml"))
                        .status())
                .isZero();

        assertThat(run("csv", 1).err()).contains("report.html exists");
    }

    @Test
    void aLogTakesThePlaceOfNoFolder() throws IOException {
        Path empty = Files.createDirectory(folder.resolve("empty"));

        Invocation refused =
                Invocation.of("query", "--table=t=" + usersFile("t.csv"), "SELECT a FROM t", "--log", empty);

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("is not a read log");
    }

    @Test
    void nothingIsAppendedBesideAPartitionWhoseNameStartsWithAnUnderscore() throws IOException {
        Path input = usersFile("in.csv");
        Invocation.of("write", input, folder.resolve("t/_k=1/a.parquet"));

        assertThat(Invocation.of("write", input, folder.resolve("t"), "--append")
                        .err())
                .contains("with no folders in it");
    }
}
