package dev.pqlab.reader.log;

import dev.pqlab.core.error.Labelled;

/** How much of an answer the query and the table's rows decide, whatever their layout. */
public enum Determinacy implements Labelled {
    /** The rows and their order. */
    ORDERED,
    /** The rows, but not their order. */
    UNORDERED,
    /** Not even the rows: the query uses {@code _row}, or LIMIT cuts through rows that no order tells apart. */
    LAYOUT_DEPENDENT
}
