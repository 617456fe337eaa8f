package dev.pqlab.analysis.compare;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.workload.WorkloadRun;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.log.AnswerDigest;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.ReadLogReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Read logs grouped by their SQL. The first read of each statement is the baseline for the others. */
public final class LogComparison {
    private final Map<String, List<ReadLog>> bySql = new LinkedHashMap<>();

    /** How a read's answer relates to its baseline's. */
    public enum Agreement implements Labelled {
        SAME,
        DIFFERENT,
        /** The answer may rightly depend on the layout. */
        NOT_COMPARABLE,
        /** One of the two was only planned, or only scanned. */
        UNKNOWN
    }

    public LogComparison(Collection<ReadLog> logs) {
        logs.forEach(log ->
                bySql.computeIfAbsent(log.sql(), unused -> new ArrayList<>()).add(log));
    }

    /** Reads of two logs that would have the same labels get their log's path after their layout. */
    public static LogComparison ofFiles(List<Path> files) {
        return of(files, ReadLogReader::read);
    }

    /** The plans of some statements, which all read one table, with each of some tables in its place. */
    public static LogComparison ofPlans(
            List<Path> tables, List<SqlStatement> statements, ReaderProfile reader, Consumer<String> notes) {
        Set<String> names = statements.stream()
                .map(SqlStatement::table)
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
        if (names.size() > 1) {
            throw new BadRequestException(
                    "the statements must all read one table, but they name " + String.join(", ", names));
        }
        return of(
                tables,
                table -> new WorkloadRun(
                                statements,
                                new Catalog(Map.of(names.iterator().next(), table), CsvOptions.DEFAULT, notes),
                                reader)
                        .plan());
    }

    private static LogComparison of(List<Path> files, Function<Path, List<ReadLog>> logsOf) {
        List<Map.Entry<Path, ReadLog>> all = files.stream()
                .flatMap(file -> logsOf.apply(file).stream().map(log -> Map.entry(file, log)))
                .toList();
        Function<ReadLog, List<String>> labels = log -> List.of(log.sql(), log.layout(), log.reader());
        Map<List<String>, Set<Path>> filesOfLabels = all.stream()
                .collect(Collectors.groupingBy(
                        read -> labels.apply(read.getValue()),
                        Collectors.mapping(Map.Entry::getKey, Collectors.toSet())));
        return new LogComparison(all.stream()
                .map(read -> requireNonNull(filesOfLabels.get(labels.apply(read.getValue())))
                                        .size()
                                == 1
                        ? read.getValue()
                        : read.getValue().withLayout(read.getValue().layout() + " (" + read.getKey() + ")"))
                .toList());
    }

    /** The reads of each statement, baseline first. */
    public Collection<List<ReadLog>> groups() {
        return bySql.values();
    }

    public Agreement agreement(ReadLog log) {
        AnswerDigest expected = requireNonNull(bySql.get(log.sql())).get(0).answer();
        AnswerDigest found = log.answer();
        if (expected == null || found == null) {
            return Agreement.UNKNOWN;
        }
        if (expected.agreesWith(found)) {
            return Agreement.SAME;
        }
        return expected.isComparableAcrossLayouts(found) ? Agreement.DIFFERENT : Agreement.NOT_COMPARABLE;
    }

    /**
     * Fails if any read's counter is more than some percent above its baseline's, or if there is nothing to check. By
     * share, each is first divided by the size of its table.
     */
    public void requireWithin(Counter counter, BigDecimal percent, boolean byShare) {
        if (groups().stream().allMatch(reads -> reads.size() == 1)) {
            throw new FailedCheckException(
                    "no statement is in more than one of the logs, so there is nothing to check");
        }
        List<String> failures = new ArrayList<>();
        for (List<ReadLog> reads : groups()) {
            reads.stream()
                    .skip(1)
                    .forEach(log ->
                            excess(reads.get(0), log, counter, percent, byShare).ifPresent(failures::add));
        }
        if (!failures.isEmpty()) {
            throw new FailedCheckException(String.join("\n", failures));
        }
    }

    private static Optional<String> excess(
            ReadLog baseline, ReadLog log, Counter counter, BigDecimal percent, boolean byShare) {
        Long before = baseline.count(counter);
        Long after = log.count(counter);
        String subject =
                "query %s on %s with %s: %s".formatted(log.query(), log.layout(), log.reader(), counter.label());
        if (baseline.planned() != log.planned()) {
            return Optional.of(subject + " is planned in one log and measured in the other, so it cannot be checked");
        }
        if (before == null || after == null) {
            return Optional.of(subject + " was not observed in both reads, so it cannot be checked");
        }
        Long sizeBefore = byShare ? baseline.count(Counter.TABLE_BYTES) : Long.valueOf(1);
        Long sizeAfter = byShare ? log.count(Counter.TABLE_BYTES) : Long.valueOf(1);
        if (sizeBefore == null || sizeAfter == null) {
            return Optional.of(subject + " cannot be checked by share, since a log lacks the size of its table");
        }
        BigDecimal allowed = BigDecimal.valueOf(before)
                .multiply(BigDecimal.valueOf(sizeAfter))
                .multiply(percent.movePointLeft(2).add(BigDecimal.ONE));
        if (BigDecimal.valueOf(after).multiply(BigDecimal.valueOf(sizeBefore)).compareTo(allowed) <= 0) {
            return Optional.empty();
        }
        return Optional.of(String.format(
                Locale.ROOT,
                "%s is %,d, more than %s%% above the %,d of %s%s. Cause: %s. The query: %s",
                subject,
                after,
                percent.toPlainString(),
                before,
                baseline.layout(),
                byShare ? " as a share of the table" : "",
                CostRise.cause(baseline, log),
                log.sql()));
    }
}
