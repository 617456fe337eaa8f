package dev.pqlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A page of the manual, followed as a reader would: its files are saved, its commands run, and the output that it shows is looked for. */
public record ManualPage(Path file) {
    private static final Pattern BLOCK =
            Pattern.compile("(?:\\sas\\s`([\\w.]+)`:\n\n)?```(\\w*)\n(.*?)```", Pattern.DOTALL);

    /** The build has run already, and is running this. */
    private static final String PRELUDE = "exec 2>&1\nmvn() { :; }\n";

    /** Runs a script in the reader's folder, and returns what it printed. Fails if the script does. */
    @FunctionalInterface
    public interface Terminal {
        String run(String script) throws IOException, InterruptedException;
    }

    public void follow(Path folder, Terminal terminal) throws IOException, InterruptedException {
        String printed = "";
        for (MatchResult block : BLOCK.matcher(Files.readString(file)).results().toList()) {
            if (block.group(1) != null) {
                Files.writeString(folder.resolve(block.group(1)), block.group(3));
            } else if (block.group(2).equals("sh")) {
                printed = terminal.run(PRELUDE + block.group(3));
            } else if (block.group(2).equals("text")) {
                assertThat(printed)
                        .as(file.toString())
                        .contains(block.group(3)
                                .lines()
                                .filter(line -> !line.equals("..."))
                                .toList());
            }
        }
    }
}
