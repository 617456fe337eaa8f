package dev.pqlab.core.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * All that pqlab asks of a file system. Only a path on this machine works with {@link java.nio.file.Files}, so any path
 * that a user names goes through its store, most simply by way of {@link FileCalls}.
 */
public interface Store {
    /** A path that is not on this machine. */
    interface RemotePath extends Path {
        Store store();
    }

    static Store of(Path path) {
        return path instanceof RemotePath remote ? remote.store() : LocalStore.INSTANCE;
    }

    /** Always asks the store afresh. */
    FileInfo info(Path path);

    /** The entries of a folder, in no order. */
    List<FileInfo> list(Path folder) throws IOException;

    /** Never gives the bytes of a file that has since taken this one's place. */
    StoredFile open(FileInfo file) throws IOException;

    /** Reads from the start, and so takes a pipe too. */
    InputStream stream(Path file) throws IOException;

    /** Removes a file or an empty folder, if there is one. */
    void delete(Path path) throws IOException;

    /** The absolute path, with the links in its existing part followed. */
    Path resolve(Path path) throws IOException;

    /** A place to prepare what will replace a target or, if it is a folder, be added to it. */
    Staging stage(Path target, boolean adding) throws IOException;

    /** Whether each request waits for a network. */
    boolean isSlow();
}
