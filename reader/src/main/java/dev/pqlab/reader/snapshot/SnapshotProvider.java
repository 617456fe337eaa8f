package dev.pqlab.reader.snapshot;

import dev.pqlab.core.store.FileInfo;
import dev.pqlab.reader.TableSource;
import java.util.Optional;

/** One way of storing a table, which knows how to find its files. */
interface SnapshotProvider {
    /** Empty if what lies at the source's path is not stored in this way. */
    Optional<Snapshot> find(TableSource source, FileInfo found);
}
