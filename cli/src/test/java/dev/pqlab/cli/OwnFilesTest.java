package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.io.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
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
    @ValueSource(strings = {"sales.csv", "parts.parquet/part-00000.parquet", "joined/meters.parquet", "report.html"})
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
    void runReplacesItsOwnFilesWhenTheInputChangesOrTheLogsAreGone() throws IOException {
        assertThat(run("csv", 1).status()).isZero();
        assertThat(run("csv", 5).err()).startsWith("The report is");

        Locations.entriesOf(folder.resolve("logs")).forEach(Locations::delete);

        assertThat(run("csv", 5).err()).startsWith("The report is");
    }

    @Test
    void aLogVouchesOnlyForTheFileThatItRead() throws IOException {
        Path older = usersFile("sales.csv");
        assertThat(run("parquet", 1).status()).isZero();
        assertThat(run("csv", 1).err()).contains(older + " exists");

        Path newer = usersFile("sales.parquet");
        Files.setLastModifiedTime(newer, FileTime.from(Instant.now().plusSeconds(5)));
        assertThat(run("parquet", 1).err()).contains(newer + " exists");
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
}
