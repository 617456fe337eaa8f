package dev.pqlab.core.error;

/** A file may be valid, but pqlab cannot read or write it without guessing or losing something. */
public final class UnsupportedDataException extends PqlabException {
    public UnsupportedDataException(String place, String problem) {
        super(place + ": " + problem, null);
    }

    public UnsupportedDataException(String place, String problem, Throwable cause) {
        super(place + ": " + problem, cause);
    }
}
