package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String HOSTILE = "</div><script>document.title='run'</script><img src=x>";

    @TempDir
    Path folder;

    static Path reportOnHostileNames(Path folder) throws IOException {
        Files.writeString(folder.resolve("t.csv"), "n,\"" + HOSTILE + "\"\n1,<b>bold</b>\n2,<b>bolder</b>\n");
        Path experiment = Files.writeString(folder.resolve("e.yaml"), """
                version: 1
                title: "<i>Mine</i>"
                table: {name: t, path: t.csv}
                layouts: {only: {}}
                queries: {all: "SELECT * FROM t WHERE '<u>' <> ''"}
                """);
        assertThat(Invocation.of("run", experiment, "--out", folder.resolve("out"))
                        .status())
                .isZero();
        return folder.resolve("out/report.html");
    }

    @Test
    void theReportIsSelfContainedAndKeepsUsersTextAsText() throws IOException {
        assertThat(Files.readString(reportOnHostileNames(folder)))
                .contains(
                        "With reader full, layout only fetches",
                        "&lt;i&gt;Mine",
                        "&lt;script&gt;document.title",
                        "&lt;b&gt;bolder")
                .doesNotContain(HOSTILE, "<b>bold", "<u>", "http://", "https://");
    }
}
