package dev.pqlab.reader.input;

import dev.pqlab.core.error.DamagedDataException;

/** Bytes that make no sense, thrown by code that does not know where they are from. A caller adds the place. */
public final class MalformedException extends RuntimeException {
    public MalformedException(String problem) {
        super(problem);
    }

    public MalformedException(String problem, Throwable cause) {
        super(problem, cause);
    }

    public DamagedDataException at(String place) {
        return new DamagedDataException(place, String.valueOf(getMessage()), this);
    }
}
