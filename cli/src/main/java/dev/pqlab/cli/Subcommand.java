package dev.pqlab.cli;

import java.io.IOException;

/** One command. It fails by throwing, and {@link Main} turns that into a message and an exit status. */
public interface Subcommand {
    void run(Console console) throws IOException;
}
