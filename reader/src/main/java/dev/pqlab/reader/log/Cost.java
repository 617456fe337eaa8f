package dev.pqlab.reader.log;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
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

    public Cost without(Counter... unobserved) {
        Map<Counter, Long> left = new HashMap<>(counts);
        Arrays.stream(unobserved).forEach(left::remove);
        return new Cost(left);
    }
}
