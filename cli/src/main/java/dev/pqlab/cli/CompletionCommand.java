package dev.pqlab.cli;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code pqlab completion}. */
@Command(
        name = "completion",
        description = "Print the script that makes Tab complete pqlab's commands, options and names in bash or zsh.",
        footer = {"%nExample:", "  source <(pqlab completion)"})
final class CompletionCommand implements Subcommand {

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

    @Override
    public void run(Console console) throws IOException {
        // Where no name fits, as for a reader or an experiment of one's own, the shell then offers files.
        console.out()
                .write(AutoComplete.bash(spec.root().name(), spec.root().commandLine())
                        .replace("compopt +o default", "compopt -o default"));
    }
}
