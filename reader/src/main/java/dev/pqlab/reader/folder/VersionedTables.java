package dev.pqlab.reader.folder;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.FileCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Refuses the folders of table formats whose own log says which files and rows count. Read as plain folders, they would
 * give rows that have been deleted or replaced.
 */
public final class VersionedTables {
    /** The names of the files and folders that give each format away. */
    private static final Map<String, Pattern> MARKS = Map.of(
            "Delta", Pattern.compile("_delta_log"),
            "Hudi", Pattern.compile("\\.hoodie(_partition_metadata.*)?"),
            "Iceberg", Pattern.compile("(v\\d+|\\d{5,}-[\\w-]+)(\\.gz)?\\.metadata\\.json(\\.gz)?"),
            "Hive ACID", Pattern.compile("(base|(delete_)?delta_\\d{7})_\\d{7}(_\\w+)?"));

    private VersionedTables() {}

    /** For a folder that is to get a file, which such a table's log would never know of. It need not exist yet. */
    public static void requirePlain(Path folder) {
        requireNoMarkAbove(folder);
        FileCalls.entriesOf(folder).forEach(entry -> requireNoMark(entry, folder));
    }

    /** For each file or folder that is found within a table's folder. */
    static void requireNoMark(Path entry, Path table) {
        String name = String.valueOf(entry.getFileName());
        MARKS.forEach((format, mark) -> {
            if (mark.matcher(name).matches()) {
                throw new UnsupportedDataException(
                        table.toString(),
                        "its files belong to a table of " + format + ", and can hold rows that have been deleted or"
                                + " replaced; export the table's current rows, or name one file");
            }
        });
    }

    /** A partition, or Iceberg's folder of data, has the marks above it. */
    static void requireNoMarkAbove(Path table) {
        for (Path folder = real(table); folder.getParent() != null; folder = folder.getParent()) {
            String name = String.valueOf(folder.getFileName());
            if (name.equals("data")) {
                Path metadata = folder.resolveSibling("metadata");
                if (isVisible(metadata)) {
                    FileCalls.entriesOf(metadata).forEach(entry -> requireNoMark(entry, table));
                }
            }
            if (!name.contains("=")) {
                return;
            }
            Path log = folder.resolveSibling("_delta_log");
            if (isVisible(log)) {
                requireNoMark(log, table);
            }
        }
    }

    private static Path real(Path folder) {
        try {
            return Files.exists(folder)
                    ? folder.toRealPath()
                    : folder.toAbsolutePath().normalize();
        } catch (IOException e) {
            throw new StorageException(folder, e);
        }
    }

    /** Whoever may read a folder need not be allowed to look around it. */
    private static boolean isVisible(Path folder) {
        try {
            return Files.isDirectory(folder) && Files.isReadable(folder);
        } catch (StorageException refused) {
            return false;
        }
    }
}
