package dev.pqlab.core.store;

import java.nio.file.Path;

/**
 * The names of files that are not published yet. They have no extension, so a pattern such as {@code *.parquet} never
 * takes them for data.
 */
public final class StagedNames {
    private static final String PREFIX = "staged-";
    /** Only the extension matters in a longer name, which must stay within the file system's limit. */
    private static final int LONGEST_NAME = 60;

    private StagedNames() {}

    public static String of(String name) {
        int[] letters = name.replace('.', '~').codePoints().toArray();
        int kept = Math.min(letters.length, LONGEST_NAME);
        return PREFIX + new String(letters, letters.length - kept, kept);
    }

    /** The name that a staged file stands for. Any other name stands for itself. */
    public static String published(String name) {
        return name.startsWith(PREFIX) && !name.contains(".")
                ? name.substring(PREFIX.length()).replace('~', '.')
                : name;
    }

    /** The name that a file gets in a folder. Within a staging folder it stays staged. */
    public static String in(Path folder, String name) {
        return StagingFolder.holds(folder) ? of(published(name)) : published(name);
    }
}
