package dev.pqlab.analysis.compare;

import static dev.pqlab.analysis.document.NumberText.percent;
import static dev.pqlab.analysis.document.NumberText.size;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.Skip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why one read of a statement cost more than another. */
final class CostRise {
    /** A smaller change is noise beside whatever else moved. */
    private static final double NOTICEABLE = 1.02;

    private CostRise() {}

    static String cause(ReadLog before, ReadLog after) {
        Cost was = before.trace().total();
        Cost now = after.trace().total();
        List<String> causes = new ArrayList<>();
        if (!before.reader().equals(after.reader())) {
            causes.add("the reader changed from " + before.reader());
        }
        if (ratio(now, was, Counter.TABLE_BYTES) > NOTICEABLE) {
            causes.add("the table grew from " + size(count(was, Counter.TABLE_BYTES)) + " to "
                    + size(count(now, Counter.TABLE_BYTES)));
        }
        boolean byPages = Stream.of(was, now)
                .allMatch(cost -> count(cost, Counter.PAGES_TOTAL) > 0 && cost.get(Counter.PAGES_READ) != null);
        Counter read = byPages ? Counter.PAGES_READ : Counter.ROW_GROUPS_READ;
        Counter total = byPages ? Counter.PAGES_TOTAL : Counter.ROW_GROUPS_TOTAL;
        if (count(was, total) > 0
                && count(now, total) > 0
                && ratio(now, was, read) / ratio(now, was, total) > NOTICEABLE) {
            causes.add("less is skipped: it reads %s of the %s instead of %s%s"
                    .formatted(
                            percent(count(now, read), count(now, total)),
                            byPages ? "pages" : "row groups",
                            percent(count(was, read), count(was, total)),
                            lostMechanisms(before, after)));
        }
        largestRise(before, after).ifPresent(causes::add);
        return causes.isEmpty() ? "the footer, the indexes or the format cost more" : String.join("; ", causes);
    }

    private static String lostMechanisms(ReadLog before, ReadLog after) {
        Set<Skip.Reason> lost =
                before.trace().skips().stream().map(Skip::reason).collect(Collectors.toCollection(TreeSet::new));
        after.trace().skips().forEach(skip -> lost.remove(skip.reason()));
        lost.retainAll(EnumSet.range(Skip.Reason.PARTITION, Skip.Reason.BLOOM_FILTER));
        return lost.isEmpty()
                ? ""
                : ", and drops nothing by "
                        + lost.stream().map(Skip.Reason::words).collect(Collectors.joining(" or "));
    }

    private static Optional<String> largestRise(ReadLog before, ReadLog after) {
        ToLongFunction<String> rise = column -> bytesOf(after, column) - bytesOf(before, column);
        return after.trace().columns().keySet().stream()
                .filter(column -> rise.applyAsLong(column) > 0)
                .max(Comparator.comparingLong(rise))
                .map(column -> "column " + column + " rose most, by " + size(rise.applyAsLong(column)));
    }

    private static long bytesOf(ReadLog log, String column) {
        return count(log.trace().columns().getOrDefault(column, new Cost(Map.of())), Counter.BYTES_NEEDED);
    }

    private static double ratio(Cost now, Cost was, Counter counter) {
        return (double) count(now, counter) / (double) count(was, counter);
    }

    private static long count(Cost cost, Counter counter) {
        return requireNonNullElse(cost.get(counter), 0L);
    }
}
