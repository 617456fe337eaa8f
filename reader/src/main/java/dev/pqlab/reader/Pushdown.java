package dev.pqlab.reader;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.expression.Wording;
import dev.pqlab.core.function.Functions;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which tests an engine hands to its Parquet reader. {@link PushedFilter} applies these rules to a condition.
 *
 * @param operators the wordings that each level takes
 * @param unprobedTypes those whose bloom filters it does not read
 * @param functions the only ones that it skips through, given {@link Technique#FUNCTIONS}; null for all
 * @param unpushedFunctions those that it never skips through
 * @param longestList the most values of an IN or NOT IN that it pushes down one by one
 * @param largestDictionary the most entries of a dictionary by which it rules out a row group
 */
public record Pushdown(
        Map<Level, Set<Wording>> operators,
        Set<StoredAs> unpushedTypes,
        Set<StoredAs> unprobedTypes,
        @Nullable Set<FunctionOf> functions,
        Set<FunctionOf> unpushedFunctions,
        int longestList,
        int largestDictionary)
        implements Serializable {
    public static final Pushdown EVERYTHING = new Pushdown(
            Stream.of(Level.values()).collect(Collectors.toMap(level -> level, level -> Set.of(Wording.values()))),
            Set.of(),
            Set.of(),
            null,
            Set.of(),
            Integer.MAX_VALUE,
            Integer.MAX_VALUE);

    /** Where a test can be used. */
    public enum Level {
        /** The min, max and null count of row groups and of pages. */
        STATISTICS,
        DICTIONARY,
        BLOOM_FILTER,
        /** With late materialization, the rows that are tested before the other columns are fetched. */
        ROWS
    }

    /**
     * A function, as in {@code year}. It may be limited to one type of column and to one operator, as in
     * {@code year of date with equals}.
     */
    public record FunctionOf(
            String name, @Nullable StoredAs type, @Nullable Wording wording) implements Serializable {
        public static FunctionOf parse(String text) {
            String[] with = text.strip().split("\\s+with\\s+", 2);
            String[] of = with[0].split("\\s+of\\s+", 2);
            return new FunctionOf(
                    Functions.requireKnownOrOperator(of[0]),
                    of.length == 1 ? null : StoredAs.named(of[1]),
                    with.length == 1 ? null : Wording.named(with[1]));
        }

        private boolean covers(String function, List<Column> columns, Wording worded) {
            return name.equals(function)
                    && (type == null || columns.stream().allMatch(type.test))
                    && (wording == null || wording == worded);
        }
    }

    /** The types of column that some engine treats apart. */
    public enum StoredAs implements Labelled {
        INT96("INT96 timestamps", Column::isInt96),
        TIMESTAMP_WITHOUT_ZONE(
                "timestamps without a zone",
                column -> isInt64Timestamp(column) && !column.type().utc()),
        NANOSECONDS(
                "timestamps in nanoseconds",
                column -> isInt64Timestamp(column) && column.type().scale() > 6),
        UNSIGNED("unsigned integers", column -> column.type().unsigned()),
        FLOAT("floats", column -> column.type().kind() == ColumnType.Kind.FLOAT),
        DECIMAL("decimals", column -> column.type().kind() == ColumnType.Kind.DECIMAL),
        DECIMAL_AS_BYTES(
                "decimals that are stored as bytes",
                column -> column.type().kind() == ColumnType.Kind.DECIMAL && column.isStoredAsBytes()),
        TIMESTAMP("timestamps", column -> column.type().kind() == ColumnType.Kind.TIMESTAMP),
        INTEGER("integers", column -> column.type().kind() == ColumnType.Kind.INTEGER),
        DATE("dates", column -> column.type().kind() == ColumnType.Kind.DATE),
        BINARY("binary columns", column -> column.type().kind() == ColumnType.Kind.BINARY);

        private final String words;

        @SuppressWarnings("ImmutableEnumChecker") // The tests hold no state.
        private final Predicate<Column> test;

        StoredAs(String words, Predicate<Column> test) {
            this.words = words;
            this.test = test;
        }

        public String words() {
            return words;
        }

        public static StoredAs named(String label) {
            return Names.constant("type", label, values());
        }

        static Optional<StoredAs> firstOf(Set<StoredAs> types, Column column) {
            StoredAs first = null;
            for (StoredAs type : types) {
                first = type.test.test(column) && (first == null || type.compareTo(first) < 0) ? type : first;
            }
            return Optional.ofNullable(first);
        }

        private static boolean isInt64Timestamp(Column column) {
            return column.type().kind() == ColumnType.Kind.TIMESTAMP && !column.isInt96();
        }
    }

    public Pushdown {
        if (longestList < 1 || largestDictionary < 1) {
            throw new BadRequestException("longest_list and largest_dictionary are at least 1");
        }
    }

    public boolean takes(Level level, Wording wording) {
        return operators.getOrDefault(level, Set.of()).contains(wording);
    }

    /** The columns and the wording are those of the test in which the function stands. */
    public boolean skipsThrough(String function, List<Column> columns, Wording wording) {
        Predicate<FunctionOf> covering = rule -> rule.covers(function, columns, wording);
        return unpushedFunctions.stream().noneMatch(covering)
                && (functions == null || functions.stream().anyMatch(covering));
    }

    /** What it is about a column that keeps tests of it from being pushed down, if anything. */
    public Optional<StoredAs> refusal(Column column) {
        return StoredAs.firstOf(unpushedTypes, column);
    }

    /** What it is about a column's type that keeps the engine from skipping by its min and max, if anything. */
    public Optional<StoredAs> obstacleIn(Column column) {
        return column.isInt96() ? Optional.of(StoredAs.INT96) : refusal(column);
    }

    /** The same rules, had every column a type that the engine pushes down on. */
    public Pushdown onAllTypes() {
        return new Pushdown(
                operators, Set.of(), unprobedTypes, functions, unpushedFunctions, longestList, largestDictionary);
    }
}
