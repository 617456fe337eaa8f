package dev.pqlab.core.io;

import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.StagedNames;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of the files in a folder that pqlab writes. */
public final class PartFiles {
    /** A part that was appended to a remote folder has a random ending. */
    private static final Pattern NAME = Pattern.compile("part-(\\d{5,9})(?:-\\p{XDigit}{16})?\\.(?:parquet|csv|avro)");

    private PartFiles() {}

    public static String name(int number, FileFormat format) {
        return String.format(Locale.ROOT, "part-%05d.%s", number, format.label());
    }

    /** The name of a part until it is published. */
    public static String stagedName(int number, FileFormat format) {
        return StagedNames.of(name(number, format));
    }

    /** One more than the highest number in a folder. */
    static int nextNumber(Path folder) {
        return FileCalls.entriesOf(folder).stream()
                .map(entry -> NAME.matcher(String.valueOf(entry.getFileName())))
                .filter(Matcher::matches)
                .mapToInt(name -> Integer.parseInt(name.group(1)) + 1)
                .max()
                .orElse(0);
    }

    static boolean isPart(String name) {
        return NAME.matcher(name).matches();
    }
}
