package dev.pqlab.reader.snapshot;

import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.join.FamilyTable;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;

/** A table that is the data files under a folder, in order of their names. */
final class FolderProvider implements SnapshotProvider {
    @Override
    public Optional<Snapshot> find(TableSource source, BasicFileAttributes found) {
        if (!found.isDirectory()) {
            return Optional.empty();
        }
        List<DataFile> files = FolderListing.of(source.path(), source.notes());
        boolean families = source.name().endsWith(FamilyTable.SUFFIX)
                && files.stream().anyMatch(file -> file.name().equals("part-00000.avro"));
        return Optional.of(
                new Snapshot(source, families ? Snapshot.Kind.COLUMN_FAMILIES : Snapshot.Kind.MANY_FILES, files, null));
    }
}
