package dev.pqlab.core.vector;

import dev.pqlab.core.schema.Schema;
import java.util.Map;
import java.util.function.Consumer;

/** Rows that can be streamed any number of times, always in the same order. */
public interface BatchSource {
    Schema schema();

    /** Keys and values that describe the table. */
    default Map<String, String> metadata() {
        return Map.of();
    }

    /** The same rows, each batch of which an observer sees first. */
    default BatchSource peeking(Consumer<Batch> observer) {
        BatchSource rows = this;
        return new BatchSource() {
            @Override
            public Schema schema() {
                return rows.schema();
            }

            @Override
            public Map<String, String> metadata() {
                return rows.metadata();
            }

            @Override
            public void forEach(Consumer<Batch> consumer) {
                rows.forEach(observer.andThen(consumer));
            }
        };
    }

    /** Hands every row to the consumer on the calling thread. */
    void forEach(Consumer<Batch> consumer);
}
