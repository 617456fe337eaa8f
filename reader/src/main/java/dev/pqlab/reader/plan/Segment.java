package dev.pqlab.reader.plan;

import dev.pqlab.core.expression.Condition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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

    public static long rowsOf(List<Segment> segments) {
        long rows = 0;
        for (Segment segment : segments) {
            rows += segment.rows();
        }
        return rows;
    }

    /** The parts of some segments, which are in order, that lie within a range of rows. */
    public static List<Segment> within(List<Segment> segments, long from, long to) {
        int found = Collections.binarySearch(
                segments, new Segment(from, from, List.of()), Comparator.comparingLong(Segment::to));
        List<Segment> parts = new ArrayList<>();
        for (int index = found >= 0 ? found + 1 : -found - 1;
                from < to && index < segments.size() && segments.get(index).from < to;
                index++) {
            Segment whole = segments.get(index);
            parts.add(new Segment(Math.max(from, whole.from), Math.min(to, whole.to), whole.undecided));
        }
        return parts;
    }
}
