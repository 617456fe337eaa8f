package dev.pqlab.analysis.compare;

import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Read logs grouped by their SQL. The first read of each statement is the baseline for the others. */
public final class LogComparison {
    private final Map<String, List<ReadLog>> bySql = new LinkedHashMap<>();

    /** How a read's answer relates to its baseline's. */
    public enum Agreement {
        SAME,
        DIFFERENT,
        /** The answer may rightly depend on the layout. */
        NOT_COMPARABLE
    }

    public LogComparison(Collection<ReadLog> logs) {
        logs.forEach(log ->
                bySql.computeIfAbsent(log.sql(), unused -> new ArrayList<>()).add(log));
    }

    /** The reads of each statement, baseline first. */
    public Collection<List<ReadLog>> groups() {
        return bySql.values();
    }

    public static Agreement agreement(ReadLog baseline, ReadLog log) {
        if (!baseline.answer().isComparableWith(log.answer(), baseline.layout().equals(log.layout()))) {
            return Agreement.NOT_COMPARABLE;
        }
        return baseline.answer().agreesWith(log.answer()) ? Agreement.SAME : Agreement.DIFFERENT;
    }

    /** Fails if any read's counter is more than some percent above its baseline's, or if there is nothing to check. */
    public void requireWithin(Counter counter, BigDecimal percent) {
        if (groups().stream().allMatch(reads -> reads.size() == 1)) {
            throw new FailedCheckException(
                    "no statement is in more than one of the logs, so there is nothing to check");
        }
        List<String> failures = new ArrayList<>();
        for (List<ReadLog> reads : groups()) {
            reads.stream()
                    .skip(1)
                    .forEach(log -> excess(reads.get(0), log, counter, percent).ifPresent(failures::add));
        }
        if (!failures.isEmpty()) {
            throw new FailedCheckException(String.join("\n", failures));
        }
    }

    private static Optional<String> excess(ReadLog baseline, ReadLog log, Counter counter, BigDecimal percent) {
        Long before = baseline.trace().total().get(counter);
        Long after = log.trace().total().get(counter);
        String subject = "query %s on %s with %s: %s".formatted(log.query(), log.layout(), log.reader(), counter.key());
        if (before == null || after == null) {
            return Optional.of(subject + " was not observed in both reads, so it cannot be checked");
        }
        boolean over = BigDecimal.valueOf(after - before)
                        .movePointRight(2)
                        .compareTo(percent.multiply(BigDecimal.valueOf(before)))
                > 0;
        return over
                ? Optional.of(String.format(
                        Locale.ROOT,
                        "%s is %,d, more than %s%% above the %,d of %s with %s",
                        subject,
                        after,
                        percent.toPlainString(),
                        before,
                        baseline.layout(),
                        baseline.reader()))
                : Optional.empty();
    }
}
