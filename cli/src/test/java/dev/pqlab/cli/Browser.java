package dev.pqlab.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Chromium without a window, driven by the chromedriver on the PATH. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // With both programs named, Selenium downloads nothing.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options.setBinary(onPath("chromium")));
    }

    private static File onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }

    void open(Path page, int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        driver.get("about:blank");
        driver.get(page.toUri().toString());
    }

    WebElement one(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** What a JavaScript expression of {@code each} gives for every element that a selector finds, as text. */
    List<String> each(String selector, String expression) {
        return ((List<?>) driver.executeScript(
                        "return [...document.querySelectorAll(arguments[0])].map(each => String(" + expression + "))",
                        selector))
                .stream().map(String::valueOf).toList();
    }

    /** Does something that changes the address, and waits until the page has answered. */
    void navigating(Runnable action) {
        driver.executeScript("window.drawn = new Promise(done => addEventListener('hashchange', done, {once: true}))");
        action.run();
        driver.executeAsyncScript("window.drawn.then(() => arguments[0]())");
    }

    @Override
    public void close() {
        driver.quit();
    }
}
