package dev.pqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the walk-through's own commands, on its own files, and looks for the output that it shows. */
class WalkthroughTest {
    private static final Pattern BLOCK = Pattern.compile("(?:`([\\w.]+)`:\n\n)?```(\\w+)\n(.*?)```", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

    @Test
    void everyCommandWorksAndPrintsWhatIsShown(@TempDir Path folder) throws Exception {
        String printed = "";
        int commands = 0;
        for (MatchResult block : BLOCK.matcher(Files.readString(Path.of("../docs/walkthrough.md")))
                .results()
                .toList()) {
            if (block.group(2).equals("text")) {
                assertThat(printed)
                        .contains(block.group(3)
                                .lines()
                                .filter(line -> !line.equals("..."))
                                .toList());
            } else if (!block.group(2).equals("sh")) {
                Files.writeString(folder.resolve(block.group(1)), block.group(3));
            } else {
                printed = "";
                for (String line : block.group(3).lines().toList()) {
                    Object[] words = WORD.matcher(line)
                            .results()
                            .skip(1)
                            .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
                            .toArray();
                    Process command = Invocation.java(
                                    System.getProperty("java.class.path"), Main.class.getName(), words)
                            .directory(folder.toFile())
                            .start();
                    printed += new String(command.getInputStream().readAllBytes(), UTF_8);
                    assertThat(command.waitFor()).as("%s%n%s", line, printed).isZero();
                    commands++;
                }
            }
        }
        assertThat(commands).isGreaterThan(5);
        assertThat(folder.resolve("results/report.html")).isNotEmptyFile();
    }
}
