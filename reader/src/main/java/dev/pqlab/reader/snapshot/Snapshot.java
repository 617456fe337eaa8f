package dev.pqlab.reader.snapshot;

import dev.pqlab.core.io.Destination;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files that are a table at one moment. A command finds them once, and every read of that command uses them.
 *
 * @param files in the table's order; at least one
 * @param schema the columns of a table of {@link Kind#MANY_FILES}; null while only its files can say
 */
public record Snapshot(
        TableSource source,
        Kind kind,
        List<DataFile> files,
        @Nullable TableSchema schema) {
    /** Asked in turn. A table format must come before the plain folder that it would be taken for. */
    private static final List<SnapshotProvider> PROVIDERS = List.of(FolderListing::snapshotOf, Snapshot::ofFile);

    /** How the files make up the table. */
    public enum Kind {
        ONE_FILE,
        /** Each file holds some of the rows. */
        MANY_FILES,
        /** Each file holds some of the columns. */
        COLUMN_FAMILIES
    }

    /** Opens none of the files. */
    public static Snapshot of(TableSource source) {
        FileInfo found = FileCalls.info(source.path()).required();
        return PROVIDERS.stream()
                .flatMap(provider -> provider.find(source, found).stream())
                .findFirst()
                .orElseThrow();
    }

    public static Snapshot of(Path location) {
        return of(TableSource.of(location));
    }

    private static Optional<Snapshot> ofFile(TableSource source, FileInfo found) {
        return Optional.of(
                new Snapshot(source, Kind.ONE_FILE, List.of(DataFile.of(found, Path.of(source.name()))), null));
    }

    /** Where to write something that is made from this table. Throws if that would change the table. */
    public Destination destinationApart(Path output) {
        Destination destination = new Destination(output);
        destination.requireApartFrom(path(), files.stream().map(DataFile::path).toList());
        return destination;
    }

    public Path path() {
        return source.path();
    }

    public long bytes() {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }

    /** The files of a folder are all CSV, or none is. */
    public boolean isCsv() {
        return files.get(0).isCsv();
    }

    /** The same files, read with other options if they are CSV. */
    public Snapshot readAs(CsvOptions csv) {
        return new Snapshot(new TableSource(source.path(), csv, source.notes()), kind, files, null);
    }
}
