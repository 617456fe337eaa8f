package dev.pqlab.core.store.hadoop;

import dev.pqlab.core.store.Store;
import java.io.File;
import java.net.URI;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/** An absolute path in one of Hadoop's file systems. Its names, and any path relative to it, are ordinary local ones. */
record HadoopPath(HadoopStore store, Path names) implements Store.RemotePath {
    org.apache.hadoop.fs.Path inHadoop() {
        URI root = store.files().getUri();
        return new org.apache.hadoop.fs.Path(root.getScheme(), root.getAuthority(), slashed());
    }

    private String slashed() {
        return names.toString().replace(File.separatorChar, '/');
    }

    private boolean isBeside(HadoopPath other) {
        return other.store.equals(store) || other.store.identity().equals(store.identity());
    }

    @Override
    public java.nio.file.FileSystem getFileSystem() {
        throw new UnsupportedOperationException(
                this + " is remote; pqlab's own methods take it, but java.nio.file's do not");
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new ProviderMismatchException();
    }

    @Override
    public boolean isAbsolute() {
        return true;
    }

    @Override
    public Path getRoot() {
        return new HadoopPath(store, Path.of("/"));
    }

    @Override
    public @Nullable Path getFileName() {
        return names.getFileName();
    }

    @Override
    public @Nullable Path getParent() {
        Path parent = names.getParent();
        return parent == null ? null : new HadoopPath(store, parent);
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
        return other instanceof HadoopPath path && isBeside(path) && names.startsWith(path.names);
    }

    @Override
    public boolean endsWith(Path other) {
        return other.isAbsolute() ? equals(other) : names.endsWith(other);
    }

    @Override
    public boolean endsWith(String other) {
        return names.endsWith(other);
    }

    @Override
    public Path normalize() {
        return new HadoopPath(store, names.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return other.isAbsolute() ? other : new HadoopPath(store, names.resolve(other));
    }

    @Override
    public Path resolve(String other) {
        return resolve(Path.of(other));
    }

    @Override
    public Path resolveSibling(String other) {
        return resolveSibling(Path.of(other));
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
