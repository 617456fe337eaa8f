package dev.pqlab.core.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message is complete for a user: the place, the cause and, where there is one, the cure. */
public abstract sealed class PqlabException extends RuntimeException
        permits BadRequestException,
                DamagedDataException,
                FailedCheckException,
                StorageException,
                UnsupportedDataException {
    PqlabException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
