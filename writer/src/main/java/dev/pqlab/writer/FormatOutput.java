package dev.pqlab.writer;

import dev.pqlab.core.vector.Batch;
import java.io.IOException;
import java.util.function.Consumer;

/** Writes rows in one format to a stream, which stays the caller's to close. */
public interface FormatOutput extends Consumer<Batch> {
    /** Ends the page that is being filled, in a format that has them. */
    default void endPage() {}

    default void endRowGroup() {}

    /** Writes whatever is still held back. */
    void finish() throws IOException;
}
