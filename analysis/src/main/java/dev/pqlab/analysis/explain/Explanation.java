package dev.pqlab.analysis.explain;

import dev.pqlab.core.error.Labelled;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.profile.TableProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query read, what it had to, and why the two differ.
 *
 * @param floor null for row files, and for a query that needs no column
 * @param ofFiles what the state of the table's files costs the whole query
 * @param conditions each of the conditions that WHERE joins with AND, as it does on its own
 * @param firstCure null unless another order or smaller blocks would help some condition
 */
public record Explanation(
        String sql,
        String reader,
        TableProfile table,
        Trace trace,
        @Nullable Floor floor,
        List<Drop> drops,
        List<Diagnosis> ofFiles,
        List<ConditionPart> conditions,
        @Nullable FirstCure firstCure) {
    /**
     * What one mechanism left unread.
     *
     * @param pages of the columns that the query needs; null if the files do not say how many they were
     */
    public record Drop(
            Skip.Reason mechanism,
            long files,
            long rowGroups,
            @Nullable Long pages) {}

    /** The rows that the filter matches in the whole table, and the pages of the needed columns that hold them. */
    public record Floor(long rows, long pages) {}

    /** One condition, scanned as if it were the whole filter. */
    public record ConditionPart(String sql, long matchingRows, List<Drop> drops, List<Diagnosis> diagnoses) {}

    /** A reason why more was not dropped, in a sentence, and what to do about it. */
    public record Diagnosis(Cause cause, String finding, String cure) {}

    /** The kinds of reason. */
    public enum Cause implements Labelled {
        ROW_FORMAT,
        WORDING,
        NO_STATISTICS,
        NO_PAGE_INDEX,
        HIDDEN_NAN,
        READER,
        NOT_CLUSTERED,
        TOO_COARSE,
        /** The table's log has no min and max of a column. */
        NO_FILE_RANGES,
        /** The log has only the first letters of the min and max. */
        TRUNCATED_FILE_RANGES,
        SMALL_FILES,
        /** The files are so small that the engine fetches them whole. */
        FETCHED_WHOLE,
        DELETES,
        /** Hardly anything was kept that does not match. */
        NOTHING_TO_GAIN
    }
}
