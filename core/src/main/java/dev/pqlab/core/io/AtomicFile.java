package dev.pqlab.core.io;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a file so that its name only ever holds the old content or all of the new. The bytes go to a hidden file
 * beside it, which is removed on failure or interruption, or by the next write to that folder after a kill.
 */
public final class AtomicFile {
    private static final Pattern TEMPORARY_NAME = Pattern.compile("\\.pqlab-(\\d{1,18})-\\d+\\.tmp");
    private static final int BUFFER_BYTES = 1 << 16;
    private static final AtomicLong SEQUENCE = new AtomicLong();

    private AtomicFile() {}

    /** Produces a file's bytes. It may close the stream. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    public static void write(Path target, Content content) {
        if (Files.isDirectory(target)) {
            throw new StorageException(target, "is a folder, not a file");
        }
        try {
            Path temporary = temporaryBeside(target);
            try {
                try (OutputStream out = new BufferedOutputStream(
                        Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW), BUFFER_BYTES)) {
                    content.writeTo(out);
                }
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(temporary);
            }
        } catch (IOException e) {
            throw new StorageException(target, e);
        } catch (UncheckedIOException e) {
            throw new StorageException(target, requireNonNull(e.getCause()));
        }
    }

    /** An unused hidden name in the target's folder, which is created if need be. The file dies with the process. */
    public static Path temporaryBeside(Path target) throws IOException {
        Path folder = requireNonNull(target.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        removeLeftovers(folder);
        Path temporary =
                folder.resolve(".pqlab-" + ProcessHandle.current().pid() + "-" + SEQUENCE.incrementAndGet() + ".tmp");
        // A killed process may have had this one's id.
        Files.deleteIfExists(temporary);
        temporary.toFile().deleteOnExit();
        return temporary;
    }

    private static void removeLeftovers(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher name = TEMPORARY_NAME.matcher(String.valueOf(file.getFileName()));
                if (name.matches()
                        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
                    // Best effort: in a shared folder it may be another user's.
                    file.toFile().delete();
                }
            }
        }
    }
}
