package dev.pqlab.core.error;

/** The work was done, and something that it was meant to prove is false. */
public final class FailedCheckException extends PqlabException {
    public FailedCheckException(String message) {
        super(message, null);
    }
}
