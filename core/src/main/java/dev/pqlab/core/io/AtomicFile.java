package dev.pqlab.core.io;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.StorageException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Writes a file so that its name only ever holds the old content or all of the new. */
public final class AtomicFile {
    private static final int BUFFER_BYTES = 1 << 16;

    private AtomicFile() {}

    /** Produces a file's bytes. It may close the stream. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Prepares a file or folder at the staging's content path. */
    @FunctionalInterface
    public interface Preparation {
        void prepare(Staging staging) throws IOException;
    }

    public static void write(Path target, Content content) {
        if (Files.isDirectory(target)) {
            throw new StorageException(target, "is a folder, not a file");
        }
        replace(target, staging -> {
            try (OutputStream out = create(staging.content())) {
                content.writeTo(out);
            }
        });
    }

    /** Replaces the target only if the preparation ends normally. */
    public static void replace(Path target, Preparation preparation) {
        try (Staging staging = new Staging(target)) {
            preparation.prepare(staging);
            staging.publish();
        } catch (IOException e) {
            throw new StorageException(target, e);
        } catch (UncheckedIOException e) {
            throw new StorageException(target, requireNonNull(e.getCause()));
        }
    }

    public static OutputStream create(Path file) throws IOException {
        return new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW), BUFFER_BYTES);
    }
}
