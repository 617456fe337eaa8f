package dev.pqlab.core.error;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** A file is missing, or the file system refused to read or write it. */
public final class StorageException extends PqlabException {
    public StorageException(Object place, String problem) {
        super(place + ": " + problem, null);
    }

    public StorageException(Object place, IOException cause) {
        super(place + ": " + describe(cause) + cure(place, cause), cause);
    }

    /** For a file that is no longer the one that was found at the start of a read. */
    public static StorageException changed(Object file) {
        return new StorageException(file, "it changed while it was being read; run the command again");
    }

    private static String cure(Object place, IOException cause) {
        return cause instanceof NoSuchFileException && place.toString().contains("*")
                ? "; * is not expanded, but a folder's name stands for all its files"
                : "";
    }

    private static String describe(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileAlreadyExistsException inTheWay) {
            return inTheWay.getFile() + " is a file, not a folder";
        }
        if (cause instanceof FileSystemLoopException
                || String.valueOf(cause.getMessage()).contains("levels of symbolic links")) {
            return "its symbolic links lead in a circle and never reach a file; remove one of them, or point it elsewhere";
        }
        if (cause instanceof NotDirectoryException notFolder) {
            return notFolder.getFile() + " is a file, not a folder";
        }
        if (cause instanceof DirectoryNotEmptyException full) {
            return "the folder " + full.getFile() + " is not empty";
        }
        if (cause instanceof EOFException && cause.getMessage() == null) {
            return "the file ends too soon";
        }
        if (cause instanceof CharacterCodingException) {
            return "not UTF-8 text";
        }
        return requireNonNullElse(
                cause instanceof FileSystemException refusal ? refusal.getReason() : cause.getMessage(),
                cause.getClass().getSimpleName());
    }
}
