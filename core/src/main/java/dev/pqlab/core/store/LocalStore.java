package dev.pqlab.core.store;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** This machine's files. */
enum LocalStore implements Store {
    INSTANCE;

    @Override
    public FileInfo info(Path path) {
        int links = 0;
        try {
            BasicFileAttributes found =
                    Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (found.isSymbolicLink()) {
                links = 1;
                found = Files.readAttributes(path, BasicFileAttributes.class);
                for (Path next = targetOf(path); Files.isSymbolicLink(next); next = targetOf(next)) {
                    links++;
                }
            }
            FileInfo.Kind kind = found.isRegularFile()
                    ? FileInfo.Kind.FILE
                    : found.isDirectory() ? FileInfo.Kind.FOLDER : FileInfo.Kind.PIPE_OR_DEVICE;
            return new FileInfo(
                    path, kind, found.size(), links, Arrays.asList(found.lastModifiedTime(), found.fileKey()));
        } catch (IOException e) {
            return FileInfo.missing(path, links, e);
        }
    }

    private static Path targetOf(Path link) throws IOException {
        return link.resolveSibling(Files.readSymbolicLink(link));
    }

    @Override
    public List<FileInfo> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(this::info).toList();
        }
    }

    @Override
    public StoredFile open(FileInfo listed) throws IOException {
        StoredFile file = new LocalFile(listed.path(), FileChannel.open(listed.path()), listed.bytes());
        if (!info(listed.path()).equals(listed)) {
            file.close();
            throw StorageException.changed(listed.path());
        }
        return file;
    }

    @Override
    public InputStream stream(Path file) throws IOException {
        return Files.newInputStream(file);
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.deleteIfExists(path);
    }

    @Override
    public Path resolve(Path path) throws IOException {
        Path absolute = path.toAbsolutePath();
        return Files.exists(absolute)
                ? absolute.toRealPath()
                : resolve(requireNonNull(absolute.getParent()))
                        .resolve(absolute.getFileName())
                        .normalize();
    }

    @Override
    public Staging stage(Path target, boolean adding) throws IOException {
        // A folder that is appended to may be a mount point. A file from outside it could then not be hard-linked in.
        Path place = adding ? resolve(target) : target.toAbsolutePath().normalize();
        return new LocalStaging(
                place, adding, adding && Files.isDirectory(place) ? place : requireNonNull(place.getParent()));
    }

    @Override
    public boolean isSlow() {
        return false;
    }
}
