package dev.pqlab.iceberg;

import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.error.Secrets;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.RESTException;

/** Puts the failures of Iceberg's library in pqlab's terms. They keep no cause, since one could hold a credential. */
public final class LibraryErrors {
    private LibraryErrors() {}

    public static <T> T guarded(Path table, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            PqlabException own = translated(table.toString(), failure);
            own.setStackTrace(ExceptionUtils.getRootCause(failure).getStackTrace());
            throw own;
        }
    }

    private static PqlabException translated(String table, RuntimeException failure) {

        PqlabException own = ExceptionUtils.throwableOfType(failure, PqlabException.class);
        if (own != null) {
            return own;
        }
        String words = Secrets.wordsOf(failure);
        if (failure instanceof NoSuchTableException || failure instanceof NoSuchNamespaceException) {
            return new StorageException(table, "the catalog has no such table");
        }
        if (ExceptionUtils.stream(failure)
                .anyMatch(cause -> cause instanceof RESTException || cause instanceof SQLException)) {
            return new StorageException(table, "the catalog failed: " + words);
        }
        return new UnsupportedDataException(table, "Iceberg's library failed on it: " + words);
    }
}
