package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.experiment.Experiments;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLogReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

@EnabledIfSystemProperty(named = "pqlab.browser", matches = "true")
class PagesInBrowserTest {
    private static final Pattern NUMBER = Pattern.compile("\\d[\\d,]*");
    private static final String PERIOD = "#maps [data-layout=period] ";
    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    static List<String> experiments() {
        return Experiments.BUNDLED;
    }

    /** Runs a bundled experiment on fewer rows, timing each read once. Returns what it printed. */
    private String run(String name) throws IOException {
        String yaml = Files.readString(Path.of("../data/experiments", name + ".yaml"))
                .replaceFirst("repeats: \\d+", "repeats: 1")
                .replaceFirst(
                        "(generate: (sales|wide))(, scale: [\\d.]+)?}",
                        "$1, scale: " + (name.equals("vectorized") ? 0.02 : 0.1) + "}");
        Invocation run = Invocation.of(
                "run", Files.writeString(folder.resolve(name + ".yaml"), yaml), "--out", folder.resolve("out"));
        assertThat(run.status()).as(run.err()).isZero();
        browser.open(folder.resolve("out/report.html"), 360);
        return run.out();
    }

    private static String squeezed(String text) {
        return text.replaceAll("\\s+", " ").strip();
    }

    private static List<Long> numbers(String text) {
        return NUMBER.matcher(text)
                .results()
                .map(found -> Long.parseLong(found.group().replace(",", "")))
                .toList();
    }

    private static long sum(String selector, String expression) {
        return browser.each(selector, expression).stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    @ParameterizedTest
    @MethodSource("experiments")
    void thePageHasTheTerminalsFiguresAndItsPicturesAddUp(String name) throws IOException {
        String printed = run(name);

        // The page draws the page maps that the terminal prints as a table.
        List<String> lines = printed.replaceAll("(?s)\nRead +Column +Pages\n.*?not read\n", "")
                .lines()
                .filter(line -> !line.matches("[- ]*"))
                .map(line -> squeezed(line.replaceAll("^== | ==$", "")))
                .toList();
        assertThat(browser
                        .each(
                                "h1, h2, p, tr",
                                "each.cells ? [...each.cells].map(cell => cell.textContent).join(' ') : each.textContent")
                        .stream()
                        .map(PagesInBrowserTest::squeezed))
                .containsSubsequence(lines);

        for (String query : browser.each("#query option", "each.value")) {
            for (String reader : browser.each("#reader option", "each.value")) {
                browser.navigating(() -> browser.driver.executeScript(
                        "location.hash = arguments[0]", "query=" + query + "&reader=" + reader));
                for (String layout : browser.each("#maps .panel", "each.dataset.layout")) {
                    assertDrawn(
                            layout,
                            ReadLogReader.read(folder.resolve(
                                            "out/logs/" + String.join(".", layout, query, reader, "jsonl")))
                                    .get(0)
                                    .trace()
                                    .total());
                }
            }
        }
        assertFitsTheScreen();
    }

    private static void assertDrawn(String layout, Cost logged) {
        String maps = "#maps [data-layout='" + layout + "'] ";
        String requests = "#requests [data-layout='" + layout + "'] ";
        String caption = browser.one(maps + ".cost").getText();
        String where = browser.driver.getCurrentUrl() + ", " + layout + ": " + caption;
        List<Long> stated = numbers(caption.replaceFirst(".* in ", ""));

        assertThat(caption).startsWith(NumberText.size(logged.known(Counter.BYTES_FETCHED)));
        assertThat(sum(requests + ".plot .cell", "each.dataset.bytes"))
                .as(where)
                .isEqualTo(logged.known(Counter.BYTES_FETCHED));
        assertThat(sum(requests + ".plot .cell", "each.dataset.requests"))
                .as(where)
                .isEqualTo(stated.get(0))
                .isEqualTo(logged.known(Counter.REQUESTS));

        List<List<Long>> strips = browser.each(maps + ".count", "each.textContent").stream()
                .map(PagesInBrowserTest::numbers)
                .toList();
        List<String> drawn = browser.each(
                maps + ".pages", "each.querySelectorAll('.skipped, .proven').length + ' ' + each.children.length");
        assertThat(drawn.stream().map(PagesInBrowserTest::numbers)).as(where).isEqualTo(strips);
        assertThat(strips.stream()
                        .mapToLong(strip -> strip.get(1) - strip.get(0))
                        .sum())
                .as(where)
                .isEqualTo(stated.size() > 1 ? stated.get(1) : 0);
        assertThat(strips.stream().mapToLong(strip -> strip.get(1)).sum())
                .as(where)
                .isEqualTo(stated.size() > 2 ? stated.get(2) : 0);
    }

    private static void assertFitsTheScreen() {
        assertThat(browser.each("html", "each.scrollWidth <= each.clientWidth")).containsExactly("true");
        assertThat(
                        browser.each(
                                ".track",
                                "each.offsetWidth > 250 && Math.abs(each.firstChild.offsetWidth - each.offsetWidth * parseFloat(each.firstChild.style.width) / 100) <= 1.5"))
                .doesNotContain("false");
    }

    @Test
    void theKeyboardAndATapBothSayWhyAPageWasSkipped() throws IOException {
        run("meters");

        new Actions(browser.driver)
                .click(browser.one("#sql"))
                .sendKeys(Keys.TAB)
                .perform();
        assertThat(browser.one(PERIOD + ".detail p").getText())
                .isEqualTo(
                        "period, row group 0, page 0: min 2024-01, max 2024-01. Skipped: by the min and max in the page index, none of its rows can match period = '2024-03'.");
        new Actions(browser.driver)
                .sendKeys(Keys.END, Keys.ARROW_LEFT, Keys.ARROW_LEFT)
                .perform();
        assertThat(browser.one(PERIOD + ".detail p").getText())
                .contains("page 4: min 2024-02, max 2024-03. Read: some of its rows match");

        browser.one(PERIOD + ".pages .cell:nth-child(3)").click();
        assertThat(browser.one(PERIOD + ".detail p").getText()).contains("page 2: min 2024-01, max 2024-02. Skipped");
        browser.one(PERIOD + ".detail button:last-child").click();
        assertThat(browser.one(PERIOD + ".detail p").getText()).contains("page 3:");
    }

    @Test
    void aSkipNamesJustTheConditionThatDecidedIt() throws IOException {
        Invocation.of("run", Files.writeString(folder.resolve("e.yaml"), """
                version: 1
                table: {name: meters, generate: meters}
                layouts: {period: {page_rows: 100}}
                queries: {q: "SELECT region FROM meters WHERE reading_m3 > 6 AND period = '2024-03' AND subscriber_id < 10200"}
                """), "--out", folder);
        browser.open(folder.resolve("report.html"), 1300);

        browser.one(PERIOD + ".pages .cell:first-child").click();
        assertThat(browser.one(PERIOD + ".detail p").getText()).endsWith("can match period = '2024-03'.");
        browser.one(PERIOD + ".pages .cell:last-child").click();
        assertThat(browser.one(PERIOD + ".detail p").getText()).endsWith("can match subscriber_id < 10200.");
    }

    @Test
    void backRestoresTheView() throws IOException {
        run("meters");
        List<String> first = browser.each("#sql, .cost", "each.textContent");

        browser.navigating(() -> browser.one("#query option:nth-child(2)").click());
        assertThat(browser.each("#sql, .cost", "each.textContent")).isNotEqualTo(first);
        browser.navigating(() -> browser.driver.navigate().back());

        assertThat(browser.each("#sql, .cost", "each.textContent")).isEqualTo(first);
        assertThat(browser.each("select", "each.value")).containsExactly("march", "full");
    }

    @Test
    void usersTextStaysText() throws IOException {
        browser.open(ReportTest.reportOnHostileNames(folder), 360);
        browser.one("#maps .pages").click();

        assertThat(browser.driver.getTitle()).startsWith("<i>Mine");
        assertThat(browser.one("#maps").getText()).contains("<script>", "max <b>bolder</b>");
        assertThat(browser.each("img, #maps b", "each")).isEmpty();
    }

    @Test
    void advicePicturesItsGainAndItsCommandCanBeCopied() throws IOException {
        Invocation.of("generate", "sales", "--scale", 0.1, "--out", folder);
        String sql = "SELECT sum(price) FROM sales WHERE store = 'store-07'";
        Path workload = Files.writeString(folder.resolve("w.sql"), "-- weight: 50\n" + sql);
        Invocation.of(
                "advise",
                folder.resolve("sales.parquet"),
                "--workload",
                workload,
                "--reader",
                "spark",
                "--out",
                folder.resolve("l.yaml"));
        browser.open(folder.resolve("l.html"), 360);

        assertThat(browser.each("summary code", "each.textContent")).containsExactly(sql);
        assertThat(browser.each(
                        "details .panel",
                        "each.querySelector('h3').textContent + ' ' + (each.querySelectorAll('.skipped').length > 0)"))
                .containsExactly("Now false", "New layout true");
        browser.driver.setPermission("clipboard-read", "granted");
        browser.one("button.copy").click();
        assertThat(browser.driver.executeAsyncScript("navigator.clipboard.readText().then(arguments[0])"))
                .isEqualTo("pqlab write %1$s/sales.parquet %1$s/l-new.parquet --layout %1$s/l.yaml".formatted(folder));
        assertFitsTheScreen();
    }
}
