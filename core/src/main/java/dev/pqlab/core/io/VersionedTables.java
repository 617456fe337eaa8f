package dev.pqlab.core.io;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.store.FileCalls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /**
     * Checks a folder that is to get a new file, since a table's log would never list that file. The folder need not
     * exist yet.
     */
    public static void requirePlain(Path folder) {
        List<Path> streamLogs = requireNoMarkAbove(folder);
        Stream.of(folder, folder.resolve("metadata"))
                .flatMap(place -> FileCalls.entriesOf(place).stream())
                .flatMap(entry -> formatOf(entry).stream())
                .findFirst()
                .ifPresent(format -> {
                    throw new UnsupportedDataException(
                            folder.toString(),
                            "it is a table of " + format
                                    + ", whose log would not know of a new file; add rows with that table's own engine");
                });
        if (!streamLogs.isEmpty() || isVisible(folder.resolve(STREAM_LOG))) {
            throw new UnsupportedDataException(
                    folder.toString(), "a streaming job of Spark writes to it, and only its own files count");
        }
    }

    /** For a file or folder that is to be written or replaced. It need not exist yet. */
    static void requireOutside(Path output) {
        formatAbove(FileCalls.resolved(output), new ArrayList<>()).ifPresent(format -> {
            throw new UnsupportedDataException(
                    output.toString(),
                    "it lies within a table of " + format
                            + ", whose log would not know of the change; write to a place outside that table");
        });
    }

    /** For each file or folder that is found within a table's folder. */
    public static void requireNoMark(Path entry, Path table) {
        formatOf(entry).ifPresent(format -> refuse(table, format));
    }

    /** Whether a name is that of one version of an Iceberg table's metadata. */
    public static boolean isIcebergMetadata(Path file) {
        return formatOf(file).equals(Optional.of("Iceberg"));
    }

    private static Optional<String> formatOf(Path entry) {
        String name = String.valueOf(entry.getFileName());
        return MARKS.keySet().stream()
                .filter(format ->
                        requireNonNull(MARKS.get(format)).matcher(name).matches())
                .findFirst();
    }

    private static void refuse(Path table, String format) {
        throw new UnsupportedDataException(
                table.toString(),
                "its files belong to a table of " + format + ", and can hold rows that have been deleted or"
                        + " replaced; "
                        + (format.matches("(?s)(Iceberg|Delta).*")
                                ? "name that table's own folder"
                                : "export the table's current rows")
                        + ", or name one file");
    }

    public static boolean isStreamLog(Path folder) {
        return folder.endsWith(STREAM_LOG);
    }

    /** A stream's files are all current, but a batch that failed leaves files whose rows its retry writes again. */
    public static void requireCommitted(Path log, List<Path> files) {
        Set<String> committed = FileCalls.entriesOf(log).stream()
                .filter(batch -> !String.valueOf(batch.getFileName()).startsWith("."))
                .flatMap(batch ->
                        NAME_IN_STREAM_LOG.matcher(FileCalls.textOf(batch)).results())
                .map(name -> name.group(1))
                .collect(Collectors.toSet());
        Path stream = FileCalls.resolved(requireNonNull(log.getParent()));
        for (Path file : files) {
            if (FileCalls.resolved(file).startsWith(stream)
                    && !committed.contains(String.valueOf(file.getFileName()))) {
                throw new UnsupportedDataException(
                        file.toString(),
                        "Spark's streaming job has not committed it, so its rows may be repeated; wait for the batch to end, or move the file out");
            }
        }
    }

    /** Any folder within such a table has the marks above it. Returns the logs of the streams that it is within. */
    public static List<Path> requireNoMarkAbove(Path table) {
        List<Path> streamLogs = new ArrayList<>();
        formatAbove(FileCalls.resolved(table), streamLogs).ifPresent(format -> refuse(table, format));
        return streamLogs;
    }

    /** The format and the place of the table around a path. What lies in a hidden folder is no part of that table. */
    private static Optional<String> formatAbove(Path path, List<Path> streamLogs) {
        for (Path inner = path; inner.getParent() != null && !FileCalls.isHidden(inner); inner = inner.getParent()) {
            Stream<Path> marks = Stream.of("_delta_log", ".hoodie")
                    .map(inner::resolveSibling)
                    .filter(VersionedTables::isVisible);
            Path metadata = inner.resolveSibling("metadata");
            if (inner.endsWith("data") && isVisible(metadata)) {
                marks = Stream.concat(marks, FileCalls.entriesOf(metadata).stream());
            }
            Path root = inner.getParent();
            Optional<String> format = Stream.concat(marks, Stream.of(inner))
                    .flatMap(mark -> formatOf(mark).stream())
                    .map(name -> name + " at " + root)
                    .findFirst();
            if (format.isPresent()) {
                return format;
            }
            if (isVisible(inner.resolveSibling(STREAM_LOG))) {
                streamLogs.add(inner.resolveSibling(STREAM_LOG));
            }
        }
        return Optional.empty();
    }

    /** Whoever may read a folder need not be allowed to look around it. */
    private static boolean isVisible(Path folder) {
        try {
            return !FileCalls.list(folder).isEmpty() || FileCalls.info(folder).isFolder();
        } catch (StorageException refused) {
            return false;
        }
    }
}
