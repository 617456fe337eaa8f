package dev.pqlab.core.io.remote;

import dev.pqlab.core.error.PqlabException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/** An absolute path in a store. Its names, and any path relative to it, are ordinary local ones. */
final class HadoopPath implements Path {
    private final HadoopStore store;
    private final Path names;

    /** What the listing that made this path said of it, which spares a request for each file of a folder. */
    private final @Nullable FileStatus listed;

    HadoopPath(HadoopStore store, Path names, @Nullable FileStatus listed) {
        this.store = store;
        this.names = names;
        this.listed = listed;
    }

    /** Something that Hadoop does with a path. */
    @FunctionalInterface
    interface Call<T> {
        T on(FileSystem files, org.apache.hadoop.fs.Path path) throws IOException;
    }

    /** Only a missing file is a checked failure: {@link Files#exists} would take any other for one too. */
    <T> T call(Call<T> call) throws NoSuchFileException {
        try {
            return call.on(store.files(), inHadoop());
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(toString());
        } catch (PqlabException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw HadoopStore.failure(this, e);
        }
    }

    org.apache.hadoop.fs.Path inHadoop() {
        URI root = store.files().getUri();
        return new org.apache.hadoop.fs.Path(root.getScheme(), root.getAuthority(), slashed());
    }

    FileStatus status() throws NoSuchFileException {
        return listed != null ? listed : call(FileSystem::getFileStatus);
    }

    HadoopPath child(FileStatus entry) {
        return new HadoopPath(store, names.resolve(entry.getPath().getName()), entry);
    }

    private HadoopPath with(Path others) {
        return new HadoopPath(store, others, null);
    }

    private String slashed() {
        return names.toString().replace(File.separatorChar, '/');
    }

    private boolean isBeside(@Nullable Object other) {
        return other instanceof HadoopPath path
                && (path.store.equals(store) || path.store.identity().equals(store.identity()));
    }

    @Override
    public HadoopStore getFileSystem() {
        return store;
    }

    @Override
    public boolean isAbsolute() {
        return true;
    }

    @Override
    public Path getRoot() {
        return with(Path.of("/"));
    }

    @Override
    public @Nullable Path getFileName() {
        return names.getFileName();
    }

    @Override
    public @Nullable Path getParent() {
        Path parent = names.getParent();
        return parent == null ? null : with(parent);
    }

    @Override
    public int getNameCount() {
        return names.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return names.getName(index);
    }

    @Override
    public Path subpath(int from, int to) {
        return names.subpath(from, to);
    }

    @Override
    public boolean startsWith(Path other) {
        return isBeside(other) && names.startsWith(((HadoopPath) other).names);
    }

    @Override
    public boolean endsWith(Path other) {
        return other.isAbsolute() ? equals(other) : names.endsWith(other);
    }

    @Override
    public Path normalize() {
        return names.normalize().equals(names) ? this : with(names.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return other.isAbsolute() ? other : with(names.resolve(other));
    }

    @Override
    public Path relativize(Path other) {
        return names.relativize(((HadoopPath) other).names);
    }

    @Override
    public URI toUri() {
        return inHadoop().toUri();
    }

    @Override
    public Path toAbsolutePath() {
        return this;
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        return normalize();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int compareTo(Path other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HadoopPath path && isBeside(path) && names.equals(path.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    @Override
    public String toString() {
        return store.prefix() + slashed();
    }
}
