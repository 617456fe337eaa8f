package dev.pqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.reader.log.ReadLogReader;
import dev.pqlab.reader.log.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String HOSTILE = "</div><script>document.title='run'</script><img src=x>";
    private static final Map<String, Character> SYMBOLS =
            Map.of("skipped", '.', "vain", 'o', "matched", '#', "proven", '+');

    @TempDir
    Path folder;

    private Path reportOnHostileNames() throws IOException {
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
        assertThat(Files.readString(reportOnHostileNames()))
                .contains(
                        "With reader full, layout only fetches",
                        "&lt;i&gt;Mine",
                        "&lt;script&gt;document.title",
                        "&lt;b&gt;bolder")
                .doesNotContain(HOSTILE, "<b>bold", "<u>", "http://", "https://");
    }

    /** The page as Chromium holds it after running its script. */
    private String render(Path report, String choice) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                report.toUri() + choice));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Process browser = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String page = new String(browser.getInputStream().readAllBytes(), UTF_8);
        assertThat(browser.waitFor()).isZero();
        return page;
    }

    @Test
    @EnabledIfSystemProperty(named = "pqlab.browser", matches = "true")
    void theBrowserDrawsWhatTheLogsSay() throws Exception {
        assertThat(Invocation.of("run", "--out", folder).status()).isZero();
        for (String reader : List.of("full", "late")) {
            String page = render(folder.resolve("report.html"), "#query=march&reader=" + reader);
            for (String layout : List.of("period", "subscriber", "shuffled")) {
                Trace trace = ReadLogReader.read(folder.resolve("logs/" + layout + ".march." + reader + ".jsonl"))
                        .get(0)
                        .trace();
                List<String> panels = Pattern.compile(
                                "data-layout=\"" + layout + "\">(.*?)</div></div>", Pattern.DOTALL)
                        .matcher(page)
                        .results()
                        .map(panel -> panel.group(1))
                        .toList();
                assertThat(trace.pages())
                        .hasSize(3)
                        .allSatisfy(pages -> assertThat(symbols(panels.get(0), pages.column()))
                                .isEqualTo(pages.fates()));
                assertThat(Pattern.compile("(\\d+) bytes at (\\d+)")
                                .matcher(panels.get(1))
                                .results()
                                .map(mark -> mark.group(2) + "+" + mark.group(1)))
                        .isEqualTo(trace.requests().stream()
                                .map(request -> request.offset() + "+" + request.length())
                                .toList());
            }
            assertThat(page)
                    .contains("period, row group 0, page 0\nmin 2024-01\nmax 2024-01\n"
                            + (reader.equals("full") ? "skipped: page index" : "read in vain"));
        }
        assertThat(render(reportOnHostileNames(), ""))
                .contains("<title>&lt;i&gt;Mine", "class=\"cell matched\" title=")
                .doesNotContain("<title>run");
    }

    private static String symbols(String panel, String column) {
        Matcher row = Pattern.compile("data-column=\"" + column + "\">(.*?)</span>", Pattern.DOTALL)
                .matcher(panel);
        assertThat(row.find()).as(column).isTrue();
        return Pattern.compile("class=\"cell (\\w+)\"")
                .matcher(row.group(1))
                .results()
                .map(cell -> SYMBOLS.get(cell.group(1)).toString())
                .collect(Collectors.joining());
    }
}
