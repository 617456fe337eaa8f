package dev.pqlab.delta;

import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.error.Secrets;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.snapshot.LogReader;
import dev.pqlab.reader.snapshot.LoggedTable;
import dev.pqlab.reader.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Gives the snapshots of Delta tables. */
public final class DeltaReader implements LogReader {
    @Override
    public TableFormat format() {
        return TableFormat.DELTA;
    }

    @Override
    public Snapshot read(TableSource source, LoggedTable named) {
        return guarded(source.path(), () -> new LogReplay(source, named).snapshot());
    }

    /** Some work of the library. */
    @FunctionalInterface
    interface Work<T> {
        T run() throws IOException;
    }

    /** Puts the library's failures in pqlab's terms. It names any feature of the table that it does not know. */
    static <T> T guarded(Path place, Work<T> work) {
        try {
            return work.run();
        } catch (IOException | RuntimeException failure) {
            PqlabException own = ExceptionUtils.throwableOfType(failure, PqlabException.class);
            if (own != null) {
                throw own;
            }
            // The cause is not kept, since it could hold a credential.
            PqlabException translated = new UnsupportedDataException(
                    place.toString(), "Delta's library cannot read it: " + Secrets.wordsOf(failure));
            translated.setStackTrace(ExceptionUtils.getRootCause(failure).getStackTrace());
            throw translated;
        }
    }
}
