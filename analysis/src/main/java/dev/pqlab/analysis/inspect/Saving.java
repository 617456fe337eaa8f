package dev.pqlab.analysis.inspect;

import dev.pqlab.core.error.Labelled;
import java.util.List;

/**
 * A figure of the table as it is, and as it is expected to be after the cure.
 *
 * @param columns those that the figure is about; empty for the whole table
 */
public record Saving(Measure measure, List<String> columns, long now, long after) {
    /** What can be saved. */
    public enum Measure implements Labelled {
        /** Data files and delete files. */
        FILES,
        ROW_GROUPS,
        FOOTER_BYTES,
        COLUMN_BYTES,
        TABLE_BYTES,
        LARGEST_FILE_ROWS,
        LARGEST_ROW_GROUP_ROWS,
        /** With those that have been deleted. */
        STORED_ROWS,
        /** The rows that min and max leave to read, for a filter on one value of a column. */
        ROWS_KEPT
    }

    Saving(Measure measure, long now, long after) {
        this(measure, List.of(), now, after);
    }
}
