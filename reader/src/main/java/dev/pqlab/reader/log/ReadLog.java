package dev.pqlab.reader.log;

import org.jspecify.annotations.Nullable;

/**
 * What one query did to one table under one reader.
 *
 * @param layout the name of the layout, or of the file
 * @param query the query's name, or its number in a workload
 * @param answer null if only the scan was run, or planned
 * @param planned whether the costs are the most that the read could have, and no data was fetched
 */
public record ReadLog(
        String table,
        String layout,
        String reader,
        String query,
        String sql,
        Trace trace,
        @Nullable AnswerDigest answer,
        boolean planned) {
    /** One of the read's totals; null if it was not observed. */
    public @Nullable Long count(Counter counter) {
        return trace.total().get(counter);
    }

    public ReadLog withLayout(String name) {
        return new ReadLog(table, name, reader, query, sql, trace, answer, planned);
    }
}
