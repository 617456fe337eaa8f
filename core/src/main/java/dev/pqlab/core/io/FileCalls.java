package dev.pqlab.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;

/** Small calls on local or remote files, whose failures name the file. */
public final class FileCalls {
    private FileCalls() {}

    /** What a folder holds, in order of name; nothing if there is no such folder. */
    public static List<Path> entriesOf(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new StorageException(folder, e);
        }
    }

    /** The whole of a UTF-8 file. */
    public static String textOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }

    /** The first bytes of any file, as text in which to look for a mark. */
    public static String startOf(Path file, int bytes) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(bytes), UTF_8);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }

    /** Whether a name is one that writers hide or use as a marker, and that readers of a folder pass over. */
    public static boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    public static long sizeOf(Path file) {
        try {
            return Files.size(file);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }

    public static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }

    /** A path with the links in its existing part followed. */
    public static Path resolved(Path path) {
        Path absolute = path.toAbsolutePath();
        // A store has no links, and need not be asked about each of a folder's files.
        if (Locations.isRemote(path)) {
            return absolute.normalize();
        }
        try {
            return Files.exists(absolute)
                    ? absolute.toRealPath()
                    : resolved(requireNonNull(absolute.getParent()))
                            .resolve(absolute.getFileName())
                            .normalize();
        } catch (IOException e) {
            throw new StorageException(path, e);
        }
    }

    public static BasicFileAttributes attributesOf(Path path) {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (IOException e) {
            throw new StorageException(path, e);
        }
    }
}
