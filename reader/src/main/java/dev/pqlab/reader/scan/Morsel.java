package dev.pqlab.reader.scan;

import dev.pqlab.core.vector.Batch;

/** A piece of a scan that one thread can do alone. How a table divides into them never depends on the threads. */
@FunctionalInterface
public interface Morsel {
    /** Hands over the matching rows, with the scan's output slots filled. Call once. */
    void read(Sink sink);

    /** Takes matching rows. */
    @FunctionalInterface
    interface Sink {
        /** Returns false when it wants no more. */
        boolean accept(Batch batch);
    }
}
