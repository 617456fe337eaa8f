package dev.pqlab.core.vector;

import dev.pqlab.core.schema.Schema;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Rows that can be streamed any number of times, always in the same order. */
public interface BatchSource {
    /** In the metadata of a folder's file: the keys that it is sorted by, as they were written. */
    String SORTED_BY_KEY = "pqlab.sorted_by";

    Schema schema();

    /** Keys and values that describe the table. */
    default Map<String, String> metadata() {
        return Map.of();
    }

    /** The rows among which a curve ranks its keys: these, unless they are part of a larger table. */
    default BatchSource population() {
        return this;
    }

    /** The same rows, each batch of which an observer sees first. */
    default BatchSource peeking(Consumer<Batch> observer) {
        return of(schema(), metadata(), consumer -> forEach(observer.andThen(consumer)));
    }

    /** The rows that a function hands to whichever consumer it is given. */
    static BatchSource of(Schema schema, Map<String, String> metadata, Consumer<Consumer<Batch>> rows) {
        return new BatchSource() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public Map<String, String> metadata() {
                return metadata;
            }

            @Override
            public void forEach(Consumer<Batch> consumer) {
                rows.accept(consumer);
            }
        };
    }

    /**
     * Hands over all the rows as runs that are each sorted by some keys, if they are stored so and the runs can be
     * read together within some memory. Otherwise returns false.
     */
    default boolean withSortedRuns(String orderBy, long memoryBytes, Consumer<List<Iterator<Batch>>> merge) {
        return false;
    }

    /** Hands every row to the consumer on the calling thread. */
    void forEach(Consumer<Batch> consumer);
}
