package dev.pqlab.core.io;

import dev.pqlab.core.io.remote.RemoteFile;
import java.nio.file.Path;

/** Opens files for reading. */
@FunctionalInterface
public interface Storage {
    /** This machine's files, and those in any store. */
    Storage ANYWHERE = path -> Locations.isRemote(path) ? RemoteFile.open(path) : LocalFile.open(path);

    StoredFile open(Path path);
}
