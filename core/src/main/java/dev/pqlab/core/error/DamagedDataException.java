package dev.pqlab.core.error;

/** A file breaks the rules of its own format. */
public final class DamagedDataException extends PqlabException {
    public DamagedDataException(String place, String problem) {
        super(place + ": " + problem, null);
    }

    public DamagedDataException(String place, String problem, Throwable cause) {
        super(place + ": " + problem, cause);
    }
}
