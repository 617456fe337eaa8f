package dev.pqlab.reader.snapshot;

import dev.pqlab.reader.TableSource;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;

/** A table that is one file. */
final class FileProvider implements SnapshotProvider {
    @Override
    public Optional<Snapshot> find(TableSource source, BasicFileAttributes found) {
        return Optional.of(new Snapshot(
                source,
                Snapshot.Kind.ONE_FILE,
                List.of(DataFile.of(source.path(), Path.of(source.name()), found)),
                null));
    }
}
