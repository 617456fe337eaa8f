package dev.pqlab.reader.log;

import java.io.Serializable;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that a read did, in plan order.
 *
 * @param columns the counters that can be put down to each column
 * @param setup requests that prepared the read and are no part of its cost, by what they were for
 * @param notes what was used, or was not, of the things that lie beside the table
 */
public record Trace(
        List<Request> requests,
        List<Skip> skips,
        List<PageMap> pages,
        Map<String, Cost> columns,
        Cost total,
        Map<String, List<Request>> setup,
        List<String> notes)
        implements Serializable {
    /** The counters that are kept for each column. */
    public static final Set<Counter> COLUMN_COUNTERS = Collections.unmodifiableSet(EnumSet.of(
            Counter.VALUES_READ,
            Counter.ACCESSES,
            Counter.VALUES_DECODED,
            Counter.PAGES_READ,
            Counter.PAGES_TOTAL,
            Counter.BYTES_NEEDED));
}
