package dev.pqlab.reader.log;

/**
 * What one query did to one table under one reader.
 *
 * @param layout the name of the layout, or of the file
 * @param query the query's name, or its number in a workload
 */
public record ReadLog(
        String table, String layout, String reader, String query, String sql, Trace trace, AnswerDigest answer) {
    public ReadLog withLayout(String name) {
        return new ReadLog(table, name, reader, query, sql, trace, answer);
    }
}
