package dev.pqlab.core.io;

import java.nio.file.Path;

/** Opens files for reading. */
@FunctionalInterface
public interface Storage {
    Storage LOCAL = LocalFile::open;

    StoredFile open(Path path);
}
