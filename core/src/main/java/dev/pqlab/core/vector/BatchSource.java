package dev.pqlab.core.vector;

import dev.pqlab.core.schema.Schema;
import java.util.function.Consumer;

/** Rows that can be streamed any number of times, always in the same order. */
public interface BatchSource {
    Schema schema();

    /** Hands every row to the consumer on the calling thread. */
    void forEach(Consumer<Batch> consumer);
}
