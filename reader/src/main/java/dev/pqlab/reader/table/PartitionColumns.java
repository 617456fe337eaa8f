package dev.pqlab.reader.table;

import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.snapshot.DataFile;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns that folders named {@code key=value} give, each in the narrowest type that holds all its values. */
final class PartitionColumns {
    /** Two digits may be a month, day or hour; a longer number with a leading zero is a code. */
    private static final Pattern INTEGER = Pattern.compile("-?(\\d\\d?|[1-9]\\d{2,17})");

    private static final Pattern DECIMAL = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
    /** As Java and Python spell very large and small numbers. A code such as 1e5 is not among them. */
    private static final Pattern FLOAT =
            Pattern.compile("-?(\\d\\.\\d+E-?\\d{1,3}|\\d(\\.\\d+)?e[-+]\\d{2,3}|Infinity|inf)|NaN|nan");

    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIMESTAMP =
            Pattern.compile(DATE + "[ T]\\d\\d:\\d\\d(?::\\d\\d(?:\\.(\\d{1,9}))?)?(Z|[+-]\\d\\d(?::?\\d\\d)?)?");
    private static final int MICROSECOND_DIGITS = 6;

    private PartitionColumns() {}

    /** Names that differ only in letter case are one column, spelled as it first is. */
    static List<Column> of(List<DataFile> files) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Column> columns = new ArrayList<>();
        for (DataFile file : files) {
            for (String name : file.partitionNames()) {
                if (seen.add(name)) {
                    columns.add(new Column(
                            name,
                            typeOf(files.stream()
                                    .map(each -> each.partitions().get(name))
                                    .filter(Objects::nonNull)
                                    .distinct()
                                    .toList()),
                            true));
                }
            }
        }
        return columns;
    }

    private static ColumnType typeOf(List<String> values) {
        if (values.isEmpty()) {
            return ColumnType.TEXT;
        }
        if (values.stream().allMatch(INTEGER.asMatchPredicate())) {
            return ColumnType.BIGINT;
        }
        // Versions such as 1.1 and 1.10 would become one value.
        return number(values)
                .or(() -> moment(values))
                .filter(type -> values.stream()
                                .map(value -> Casts.parse(value, type))
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        == values.size())
                .orElse(ColumnType.TEXT);
    }

    private static Optional<ColumnType> number(List<String> values) {
        List<BigDecimal> exact = values.stream()
                .filter(DECIMAL.asMatchPredicate())
                .map(BigDecimal::new)
                .toList();
        if (exact.size() == values.size()) {
            int scale = exact.stream().mapToInt(BigDecimal::scale).max().orElseThrow();
            int whole = exact.stream()
                    .mapToInt(number -> number.precision() - number.scale())
                    .max()
                    .orElseThrow();
            int digits = Math.max(1, whole) + scale;
            return digits <= ColumnType.WIDEST_DECIMAL
                    ? Optional.of(ColumnType.decimal(digits, scale))
                    : Optional.empty();
        }
        boolean floats = !exact.isEmpty() || values.stream().anyMatch(value -> value.matches(".*\\d"));
        return floats
                        && values.stream().allMatch(DECIMAL.asMatchPredicate().or(FLOAT.asMatchPredicate()))
                        && exact.stream()
                                .allMatch(number -> number.compareTo(BigDecimal.valueOf(number.doubleValue())) == 0)
                ? Optional.of(ColumnType.DOUBLE)
                : Optional.empty();
    }

    /** Timestamps must all have a zone, or all lack one. */
    private static Optional<ColumnType> moment(List<String> values) {
        if (values.stream().allMatch(DATE.asMatchPredicate())) {
            return Optional.of(ColumnType.DATE);
        }
        List<Matcher> timestamps =
                values.stream().map(TIMESTAMP::matcher).filter(Matcher::matches).toList();
        long zoned = timestamps.stream().filter(parts -> parts.group(2) != null).count();
        boolean fine = timestamps.stream()
                .anyMatch(parts -> parts.group(1) != null
                        && parts.group(1).replaceFirst("0+$", "").length() > MICROSECOND_DIGITS);
        return values.stream().allMatch(DATE.asMatchPredicate().or(TIMESTAMP.asMatchPredicate()))
                        && (zoned == 0 || zoned == values.size())
                ? Optional.of(ColumnType.timestamp(fine ? 9 : MICROSECOND_DIGITS, zoned > 0))
                : Optional.empty();
    }
}
