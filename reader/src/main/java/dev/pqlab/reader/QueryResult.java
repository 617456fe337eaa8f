package dev.pqlab.reader;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.text.JavaValues;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement's answer, and all that was read for it.
 *
 * @param rows each with an object or null for every column, as {@link JavaValues} makes them
 */
public record QueryResult(Schema schema, List<List<@Nullable Object>> rows, Trace trace) {
    public Cost cost() {
        return trace.total();
    }
}
