package dev.pqlab.reader.log;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The counters of a read, or of one column in it. A counter that could not be observed is absent. */
public record Cost(Map<Counter, Long> counts) implements Serializable {
    public Cost {
        counts = Map.copyOf(counts);
    }

    public @Nullable Long get(Counter counter) {
        return counts.get(counter);
    }

    /** For a counter that this kind of read always observes. */
    public long known(Counter counter) {
        return requireNonNull(get(counter), counter.label());
    }

    /** All counters by their keys, in order, with null for those that are absent. */
    public Map<String, @Nullable Long> byKey() {
        Map<String, @Nullable Long> fields = new LinkedHashMap<>();
        Arrays.stream(Counter.values()).forEach(counter -> fields.put(counter.label(), get(counter)));
        return fields;
    }

    Cost only(Predicate<Counter> kept) {
        Map<Counter, Long> left = new HashMap<>(counts);
        left.keySet().removeIf(kept.negate());
        return new Cost(left);
    }
}
