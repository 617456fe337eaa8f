package dev.pqlab.reader.snapshot;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.VersionedTables;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.core.store.Staging;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.join.FamilyTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the data files under a folder: each once, and none that a writer hides, marks with or has not finished. */
final class FolderListing {
    /** How downloads, editors and copies end the name of a file that is partial or a spare. */
    private static final Pattern LEFTOVER = Pattern.compile(
            "(?i).*(~|\\.(_COPYING_|te?mp|bak|backup|old|orig|part|partial|filepart|crdownload|download|inprogress|crc|swp))");
    /** A data extension followed by something that is no codec. */
    private static final Pattern UNKNOWN_ENDING =
            Pattern.compile("(?i).*\\.(parquet|avro|csv|tsv)[._-](?!(snappy|gz|gzip|zstd?|lz4)$).+");

    private final Path folder;
    private final Consumer<String> notes;
    private final List<Found> found = new ArrayList<>();
    private final List<Path> streamLogs = new ArrayList<>();
    private final List<String> leftovers = new ArrayList<>();

    /** A file, and how many symbolic links were followed to it. */
    private record Found(DataFile file, int links) {}

    private FolderListing(Path folder, Consumer<String> notes) {
        this.folder = folder;
        this.notes = notes;
    }

    /** The files are in order of name. What looks like data but is left out goes to the notes. */
    static Optional<Snapshot> snapshotOf(TableSource source, FileInfo found) {
        if (!found.isFolder()) {
            return Optional.empty();
        }
        List<DataFile> files = new FolderListing(source.path(), source.notes()).list();
        boolean families = source.name().endsWith(FamilyTable.SUFFIX)
                && files.stream().anyMatch(file -> file.name().equals("part-00000.avro"));
        return Optional.of(
                new Snapshot(source, families ? Snapshot.Kind.COLUMN_FAMILIES : Snapshot.Kind.MANY_FILES, files, null));
    }

    private List<DataFile> list() {
        streamLogs.addAll(VersionedTables.requireNoMarkAbove(folder));
        visit(folder, 0, List.of(FileCalls.resolved(folder)));
        note(leftovers, "unfinished or spare");
        List<DataFile> files = new ArrayList<>(withoutRepeats());
        if (files.isEmpty()) {
            throw new StorageException(folder, "the folder holds no data files");
        }
        streamLogs.forEach(log -> VersionedTables.requireCommitted(
                log, files.stream().map(DataFile::path).toList()));
        files.sort(Comparator.comparing(DataFile::name));
        requireOneKind(files);
        return files;
    }

    /** The trail holds the real paths of the folders that links have led from and to. */
    private void visit(Path inner, int links, List<Path> trail) {
        for (FileInfo listed : FileCalls.list(inner)) {
            Path entry = listed.path();
            VersionedTables.requireNoMark(entry, folder);
            if (listed.name().equals(Staging.UNFINISHED)) {
                throw new StorageException(
                        inner,
                        "it is being replaced, or that was cut short and its other files are in a .pqlab-*.tmp folder beside it; write it again");
            }
            if (VersionedTables.isStreamLog(entry)) {
                streamLogs.add(entry);
            } else if (!FileCalls.isHidden(entry)) {
                add(listed, links, trail);
            }
        }
    }

    private void add(FileInfo listed, int linksAbove, List<Path> trail) {
        Path entry = listed.path();
        if (LEFTOVER.matcher(listed.name()).matches() && !(listed.name().contains("=") && listed.isFolder())) {
            leftovers.add(folder.relativize(entry).toString());
            return;
        }
        int links = listed.required().links();
        if (!listed.isFolder()) {
            // Spark writes a CSV file of no bytes for a partition of no rows.
            DataFile file = DataFile.of(listed, folder.relativize(entry));
            if (file.bytes() > 0 || !file.isCsv()) {
                found.add(new Found(file, linksAbove + links));
            }
        } else if (links == 0) {
            visit(entry, linksAbove, trail);
        } else {
            Path real = FileCalls.resolved(entry);
            List<Path> longer = Stream.concat(
                            trail.stream(), Stream.of(FileCalls.resolved(requireNonNull(entry.getParent()))))
                    .toList();
            // A link back to a folder that is being listed adds nothing.
            if (longer.stream().noneMatch(above -> above.startsWith(real))) {
                streamLogs.addAll(VersionedTables.requireNoMarkAbove(entry));
                visit(entry, linksAbove + links, longer);
            }
        }
    }

    /** A file that links give several names keeps its most direct one. */
    private List<DataFile> withoutRepeats() {
        if (found.stream().allMatch(each -> each.links() == 0)) {
            return found.stream().map(Found::file).toList();
        }
        found.sort(Comparator.comparingInt(Found::links)
                .thenComparing(each -> -each.file().partitionNames().size()));
        Map<Path, List<Found>> keptOfFile = new LinkedHashMap<>();
        List<String> repeats = new ArrayList<>();
        for (Found next : found) {
            List<Found> kept =
                    keptOfFile.computeIfAbsent(FileCalls.resolved(next.file().path()), unused -> new ArrayList<>());
            if (kept.stream().allMatch(other -> areOtherPartitions(other, next))) {
                kept.add(next);
            } else {
                repeats.add(next.file().name());
            }
        }
        note(repeats, "already in the table under another name");
        return keptOfFile.values().stream()
                .flatMap(List::stream)
                .map(Found::file)
                .toList();
    }

    /** A store that names files by their content links equal files of different partitions to one. */
    private static boolean areOtherPartitions(Found one, Found other) {
        return one.links() == other.links()
                && other.file().listed().links() > 0
                && one.file().partitionNames().equals(other.file().partitionNames())
                && !one.file().partitions().equals(other.file().partitions());
    }

    private void note(List<String> names, String reason) {
        if (!names.isEmpty()) {
            notes.accept("%s: left out %s%s, as %s"
                    .formatted(
                            folder,
                            names.get(0),
                            names.size() > 1 ? " and " + (names.size() - 1) + " more" : "",
                            reason));
        }
    }

    private void requireOneKind(List<DataFile> files) {
        Map<Boolean, List<DataFile>> byCsv = files.stream().collect(Collectors.partitioningBy(DataFile::isCsv));
        Predicate<DataFile> named = file -> file.format().isPresent();
        if (files.stream().anyMatch(named)) {
            files.stream()
                    .filter(named.negate())
                    .filter(file -> UNKNOWN_ENDING
                            .matcher(String.valueOf(file.path().getFileName()))
                            .matches())
                    .findFirst()
                    .ifPresent(file -> {
                        throw new UnsupportedDataException(
                                folder.toString(),
                                file.name()
                                        + " may be a spare or unfinished copy; move it out, or end its name as the other files do");
                    });
        }
        if (byCsv.values().stream().noneMatch(List::isEmpty)) {
            throw new UnsupportedDataException(
                    folder.toString(),
                    "it mixes " + requireNonNull(byCsv.get(true)).get(0).name()
                            + " with files that are not CSV; move what is not data, or start its name with _");
        }
    }
}
