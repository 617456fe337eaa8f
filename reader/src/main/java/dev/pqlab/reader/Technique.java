package dev.pqlab.reader;

import java.util.Locale;

/** The switches of the one scan. With none of them, it reads every needed column from end to end and then filters. */
public enum Technique {
    /** Read the filter's columns first, then only the matching positions of the others. */
    LATE_MATERIALIZATION,
    /** Read each condition's columns only at the positions that the conditions before it left. */
    NARROWING,
    /** Drop the files of a folder by the values in their folders' names. */
    PARTITIONS,
    /** Drop row groups by their min, max and null count. */
    ROW_GROUP_STATISTICS,
    /** Drop pages by their min, max and null count. */
    PAGE_INDEX,
    /** Do not test rows that summaries prove to match. */
    ALL_ROWS,
    /** Filter, group and sum on dictionary ids and runs, without looking up each value. */
    ENCODED_EXECUTION;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
