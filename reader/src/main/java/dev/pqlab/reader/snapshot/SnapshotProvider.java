package dev.pqlab.reader.snapshot;

import dev.pqlab.reader.TableSource;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/** One way of storing a table, which knows how to find its files. */
interface SnapshotProvider {
    /** Empty if what lies at the source's path, with these attributes, is not stored in this way. */
    Optional<Snapshot> find(TableSource source, BasicFileAttributes found);
}
