package dev.pqlab.core.text;

import java.nio.file.Path;

/** Words for a command that users will paste into a POSIX shell. */
public final class ShellWords {
    private ShellWords() {}

    /** In single quotes, unless the shell would leave it alone. */
    public static String of(String text) {
        return text.matches("[\\w./:][\\w./:=+,@-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** A path is also kept from looking like an option. */
    public static String of(Path path) {
        String text = path.toString();
        return of(text.isEmpty() || text.startsWith("-") ? "./" + text : text);
    }
}
