package dev.pqlab.core.io;

import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.core.store.ForwardingFile;
import dev.pqlab.core.store.StoredFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The bitmap indexes, cube and copies of a Parquet file. Each is a Parquet file and a trailer, in a folder beside it.
 * That folder's name starts with an underscore and theirs have no extension, so other engines pass them by.
 */
public record CompanionFiles(Path folder) {
    public static final String VERSION_KEY = "pqlab.companion.version";
    public static final String VERSION = "1";

    /** The fingerprint of the file that a companion was built from. */
    public static final String SOURCE_KEY = "pqlab.companion.source";

    /** How many of a cube's first columns it is grouped by. */
    public static final String DIMENSIONS_KEY = "pqlab.cube.dimensions";

    /** In the file itself: a hash of all its pages, so that its footer changes whenever they do. */
    public static final String CONTENT_KEY = "pqlab.content";

    /** Ends each companion, so that an engine which is pointed at one fails instead of counting its rows. */
    public static final String TRAILER = "PQLB";

    public static final String ROWS_COLUMN = "count(*)";

    public static CompanionFiles of(Path file) {
        return new CompanionFiles(file.resolveSibling("_" + file.getFileName() + ".pqlab"));
    }

    /** Has a row for each value of the column at a place: the value, and a RoaringBitmap of the rows that hold it. */
    public Path index(int column) {
        return folder.resolve("index-" + column);
    }

    public Path cube() {
        return folder.resolve("cube");
    }

    /** Copies count from 1. */
    public Path copy(int number) {
        return folder.resolve("copy-" + number);
    }

    /** The name of a cube's column for an aggregate such as {@code sum}. */
    public static String measureColumn(String function, String column) {
        return function.toLowerCase(Locale.ROOT) + "(" + column + ")";
    }

    public List<Path> files() {
        return FileCalls.entriesOf(folder).stream()
                .filter(file -> String.valueOf(file.getFileName()).matches("cube|(index|copy)-\\d+"))
                .toList();
    }

    public boolean exist() {
        return FileCalls.info(folder).isFolder();
    }

    public long bytes() {
        return files().stream().map(FileCalls::info).mapToLong(FileInfo::bytes).sum();
    }

    /** Removes them, and the folder if it holds nothing else. */
    public void delete() {
        if (exist() && FileCalls.info(folder).links() == 0) {
            files().forEach(FileCalls::delete);
            if (FileCalls.entriesOf(folder).isEmpty()) {
                FileCalls.delete(folder);
            }
        }
    }

    /** A companion as the Parquet file that it holds. */
    public static StoredFile withoutTrailer(StoredFile companion) {
        return new ForwardingFile(companion) {
            @Override
            public long length() {
                return Math.max(0, companion.length() - TRAILER.length());
            }
        };
    }
}
