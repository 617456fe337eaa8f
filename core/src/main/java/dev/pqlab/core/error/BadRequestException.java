package dev.pqlab.core.error;

/** The options, SQL, column names or experiment file are wrong; the data may be fine. */
public final class BadRequestException extends PqlabException {
    public BadRequestException(String message) {
        super(message, null);
    }

    public BadRequestException(String message, Throwable cause) {
        super(message, cause);
    }
}
