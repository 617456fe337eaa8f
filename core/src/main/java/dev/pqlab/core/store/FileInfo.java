package dev.pqlab.core.store;

import dev.pqlab.core.error.StorageException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * What a store said of a path at one moment.
 *
 * @param links how many symbolic links lead from this name to the file
 * @param version what the store needs to tell this file from a later one; for a missing file, the store's error
 */
public record FileInfo(Path path, Kind kind, long bytes, int links, Object version) {
    /** What lies at the path, with links followed. */
    public enum Kind {
        FILE,
        FOLDER,
        PIPE_OR_DEVICE,
        MISSING
    }

    public static FileInfo missing(Path path, int links, IOException cause) {
        return new FileInfo(path, Kind.MISSING, 0, links, cause);
    }

    public String name() {
        return String.valueOf(path.getFileName());
    }

    public boolean exists() {
        return kind != Kind.MISSING;
    }

    public boolean isFile() {
        return kind == Kind.FILE;
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER;
    }

    /** Throws if it is missing, with the reason. */
    public FileInfo required() {
        if (version instanceof IOException cause) {
            throw new StorageException(path, cause);
        }
        return this;
    }
}
