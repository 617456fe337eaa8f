package dev.pqlab.core.store;

/** Opens files for reading. */
@FunctionalInterface
public interface Storage {
    /** This machine's files, and those in any store. */
    Storage ANYWHERE = FileCalls::open;

    StoredFile open(FileInfo file);
}
