package dev.pqlab.reader.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.Staging;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A data file within a folder.
 *
 * @param name its path from the folder, with forward slashes
 * @param partitions the values in folder names such as {@code year=2024}; a null value has no entry
 * @param partitionNames the names in those folder names, outermost first
 * @param listed what the listing said of it; null if it was named instead
 */
record FolderFile(
        Path path,
        String name,
        Map<String, String> partitions,
        List<String> partitionNames,
        @Nullable BasicFileAttributes listed) {
    private static final Set<String> NULL_NAMES = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");

    /** The files under a folder by name, without those that writers hide or use as markers. */
    static List<FolderFile> list(Path folder) {
        VersionedTables.requireNoMarkAbove(folder);
        List<FolderFile> files = new ArrayList<>();
        List<Path> streamLogs = new ArrayList<>();
        try {
            Files.walkFileTree(
                    folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                            if (!inner.equals(folder)) {
                                VersionedTables.requireNoMark(inner, folder);
                            }
                            if (VersionedTables.isStreamLog(inner)) {
                                streamLogs.add(inner);
                            }
                            return !inner.equals(folder) && isHidden(inner)
                                    ? FileVisitResult.SKIP_SUBTREE
                                    : FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            VersionedTables.requireNoMark(file, folder);
                            if (file.endsWith(Staging.UNFINISHED)) {
                                throw new StorageException(
                                        requireNonNull(file.getParent()),
                                        "it is being replaced, or that was cut short and its other files are in a .pqlab-*.tmp folder beside it; write it again");
                            }
                            // Spark writes a CSV file of no bytes for a partition of no rows.
                            if (!isHidden(file) && !(attributes.size() == 0 && isCsv(file))) {
                                files.add(of(file, folder.relativize(file), attributes));
                            }
                            return FileVisitResult.CONTINUE;
                        }
                    });
        } catch (IOException e) {
            throw new StorageException(folder, e);
        }
        if (files.isEmpty()) {
            throw new StorageException(folder, "the folder holds no data files");
        }
        streamLogs.forEach(log -> VersionedTables.requireCommitted(log, files));
        files.sort(Comparator.comparing(FolderFile::name));
        Optional<FolderFile> text =
                files.stream().filter(file -> isCsv(file.path())).findFirst();
        if (text.isPresent() && !files.stream().allMatch(file -> isCsv(file.path()))) {
            throw new UnsupportedDataException(
                    folder.toString(),
                    "it mixes " + text.get().name()
                            + " with files that are not CSV; move what is not data, or start its name with _");
        }
        return files;
    }

    /**
     * Throws if the name now holds another file than was listed. A scan opens the files in turn, and would otherwise
     * mix the rows of a folder with those of its replacement.
     */
    void requireUnchanged() {
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            if (listed != null
                    && (now.size() != listed.size()
                            || !now.lastModifiedTime().equals(listed.lastModifiedTime())
                            || !Objects.equals(now.fileKey(), listed.fileKey()))) {
                throw new StorageException(path, "it changed while its folder was being read; run the query again");
            }
        } catch (IOException e) {
            throw new StorageException(path, e);
        }
    }

    static boolean isCsv(Path path) {
        return FileFormat.ofName(String.valueOf(path.getFileName())).equals(Optional.of(FileFormat.CSV));
    }

    private static boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    static FolderFile of(Path file, Path relative, @Nullable BasicFileAttributes listed) {
        List<String> steps = new ArrayList<>();
        relative.forEach(step -> steps.add(step.toString()));
        Map<String, String> partitions = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String step : steps.subList(0, steps.size() - 1)) {
            int equals = step.indexOf('=');
            if (equals > 0) {
                names.add(decode(step.substring(0, equals)));
                if (!NULL_NAMES.contains(step.substring(equals + 1))) {
                    partitions.put(names.get(names.size() - 1), decode(step.substring(equals + 1)));
                }
            }
        }
        return new FolderFile(file, String.join("/", steps), partitions, names, listed);
    }

    /** A plus, and a percent sign that starts no escape, stand for themselves. */
    private static String decode(String written) {
        return URLDecoder.decode(
                written.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
