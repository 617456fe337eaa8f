package dev.pqlab.reader.log;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a read did, in plan order.
 *
 * @param columns the counters that can be put down to each column
 * @param setup requests that prepared the read and are no part of its cost, by what they were for
 * @param notes what was used, or was not, of the things that lie beside the table
 * @param warnings those of the notes that say why something was not used. Read logs do not tell them apart
 */
public record Trace(
        List<Request> requests,
        List<Skip> skips,
        List<PageMap> pages,
        Map<String, Cost> columns,
        Cost total,
        Map<String, List<Request>> setup,
        List<String> notes,
        List<String> warnings)
        implements Serializable {

    /** Without what only reading data can show: the fate of each page, and some counters. */
    public Trace asPlanned() {
        Map<String, Cost> planned = new LinkedHashMap<>();
        columns.forEach((name, cost) -> planned.put(name, cost.only(Counter::isPlanned)));
        return new Trace(requests, skips, List.of(), planned, total.only(Counter::isPlanned), setup, notes, warnings);
    }
}
