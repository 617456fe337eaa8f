package dev.pqlab.reader.folder;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.FileCalls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

    /** Where a streaming job of Spark lists the files that it has committed. */
    private static final String STREAM_LOG = "_spark_metadata";

    private static final Pattern NAME_IN_STREAM_LOG = Pattern.compile("\"path\":\"[^\"]*/([^\"/]+)\"");

    private VersionedTables() {}

    /** For a folder that is to get a file, which such a table's log would never know of. It need not exist yet. */
    public static void requirePlain(Path folder) {
        requireNoMarkAbove(folder);
        FileCalls.entriesOf(folder).forEach(entry -> requireNoMark(entry, folder));
        if (isVisible(folder.resolve(STREAM_LOG))) {
            throw new UnsupportedDataException(
                    folder.toString(), "a streaming job of Spark writes to it, and only its own files count");
        }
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

    static boolean isStreamLog(Path folder) {
        return folder.endsWith(STREAM_LOG);
    }

    /** A stream's files are all current, but a batch that failed leaves files whose rows its retry writes again. */
    static void requireCommitted(Path log, List<FolderFile> files) {
        Set<String> committed = FileCalls.entriesOf(log).stream()
                .filter(batch -> !String.valueOf(batch.getFileName()).startsWith("."))
                .flatMap(batch ->
                        NAME_IN_STREAM_LOG.matcher(FileCalls.textOf(batch)).results())
                .map(name -> name.group(1))
                .collect(Collectors.toSet());
        for (FolderFile file : files) {
            if (file.path().startsWith(requireNonNull(log.getParent()))
                    && !committed.contains(String.valueOf(file.path().getFileName()))) {
                throw new UnsupportedDataException(
                        file.path().toString(),
                        "Spark's streaming job has not committed it, so its rows may be repeated; wait for the batch to end, or move the file out");
            }
        }
    }

    /** A partition, or Iceberg's folder of data, has the marks above it. */
    static void requireNoMarkAbove(Path table) {
        for (Path folder = FileCalls.resolved(table); folder.getParent() != null; folder = folder.getParent()) {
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

    /** Whoever may read a folder need not be allowed to look around it. */
    private static boolean isVisible(Path folder) {
        try {
            return Files.isDirectory(folder) && Files.isReadable(folder);
        } catch (StorageException refused) {
            return false;
        }
    }
}
