package dev.pqlab.reader.scan;

import dev.pqlab.core.expression.Condition;
import java.util.List;

/**
 * Consecutive rows that may match, numbered as in the table.
 *
 * @param undecided the conditions that still have to be tested; if there are none, all the rows match
 */
public record Segment(long from, long to, List<Condition> undecided) {
    public long rows() {
        return to - from;
    }
}
