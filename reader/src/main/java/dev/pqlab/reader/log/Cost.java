package dev.pqlab.reader.log;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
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

    /** Writes some counters as fields of the open JSON object, with null for those that are absent. */
    public void writeFields(Collection<Counter> counters, JsonGenerator json) throws IOException {
        for (Counter counter : counters) {
            Long count = get(counter);
            json.writeFieldName(counter.key());
            if (count == null) {
                json.writeNull();
            } else {
                json.writeNumber(count);
            }
        }
    }

    Cost only(Predicate<Counter> kept) {
        Map<Counter, Long> left = new HashMap<>(counts);
        left.keySet().removeIf(kept.negate());
        return new Cost(left);
    }
}
