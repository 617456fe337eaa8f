package dev.pqlab.analysis.inspect;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.advisor.recipe.Field;
import dev.pqlab.analysis.explain.ObstacleText;
import dev.pqlab.analysis.inspect.Saving.Measure;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.profile.Clustering;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.writer.Codec;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds columns that are stored in too many bytes, and those that an engine cannot read or skip by. The sample is taken only if the
 * footers leave a doubt.
 *
 * @param reader null unless the user has named one
 */
record ColumnChecks(
        Symptoms symptoms,
        Cure cure,
        Supplier<Optional<CuredSample>> sample,
        @Nullable Engine reader) {
    private static final int MOST_NAMED = 5;

    /** A better codec or encoding must save this share of the table. */
    private static final double NOTABLE_SHARE = 0.2;

    /** Plain values that compress this well may repeat, even where the writer gave other columns a dictionary. */
    private static final int TELLING_COMPRESSION = 3;

    /** Writers leave out the min and max of long values on purpose. */
    private static final int LONGEST_VALUE_BYTES = 256;

    private static final long PAGE_ROWS = 20_000;
    private static final int FEWEST_PAGES_IN_GROUP = 10;
    private static final long FEWEST_BYTES_SKIPPED_BY_PAGES = 16_000_000;

    List<Finding> findings() {
        return Stream.of(noCompression(), noDictionary(), noStatistics(), int96(), noPageIndex(), unskippableType())
                .flatMap(Optional::stream)
                .toList();
    }

    /** What would make the reader fail, whatever the table's size. */
    List<Finding> unreadable() {
        Engine engine = reader;
        if (engine == null) {
            return List.of();
        }
        Optional<Finding> ofType = some(column -> !Field.of(column.column()).hasTypeReadBy(engine))
                .map(columns -> new Finding(
                                Problem.UNREADABLE_TYPE,
                                "%s cannot read the type of %s."
                                        .formatted(
                                                engine.title(),
                                                named(
                                                        columns,
                                                        column -> column.name() + " ("
                                                                + Field.of(column)
                                                                        .type() + ")")),
                                "Change the type where the table is written. Store timestamps in microseconds, and the other types as text or numbers.",
                                Usage.NOTHING)
                        .leftToWriter());
        Optional<Finding> ofEncoding = some(column -> engine.cannotRead().contains(Engine.Unreadable.BYTE_STREAM_SPLIT)
                        && column.encodings().contains("byte_stream_split"))
                .map(columns -> new Finding(
                        Problem.UNREADABLE_ENCODING,
                        "%s cannot read the encoding byte stream split, which is used for %s."
                                .formatted(engine.title(), named(columns)),
                        "Write the default encodings.",
                        Usage.NOTHING));
        return Stream.concat(ofType.stream(), ofEncoding.stream()).toList();
    }

    private TableProfile table() {
        return symptoms.table();
    }

    /** Empty if no column passes. */
    private Optional<List<ColumnProfile>> some(Predicate<ColumnProfile> test) {
        return Optional.of(symptoms.storedColumns().stream().filter(test).toList())
                .filter(columns -> !columns.isEmpty());
    }

    private static String named(List<ColumnProfile> columns) {
        return named(columns, Column::name);
    }

    private static String named(List<ColumnProfile> columns, Function<Column, String> words) {
        return columns.stream()
                        .limit(MOST_NAMED)
                        .map(column -> words.apply(column.column()))
                        .collect(Collectors.joining(", "))
                + (columns.size() > MOST_NAMED ? " and " + counted(columns.size() - MOST_NAMED, "more column") : "");
    }

    private boolean isNotable(long bytes) {
        return (double) bytes >= NOTABLE_SHARE * (double) table().bytes();
    }

    private static long bytesOf(List<ColumnProfile> columns) {
        return columns.stream().mapToLong(ColumnProfile::storedBytes).sum();
    }

    /** Empty unless the cure makes some columns much smaller. Deleted rows are no part of the saving. */
    private Optional<Saving> shrinking(List<ColumnProfile> columns) {
        double live = (double) table().liveRows() / (double) table().rows();
        return (isNotable(bytesOf(columns)) ? sample.get() : Optional.<CuredSample>empty())
                .map(copy -> new Saving(
                        Measure.COLUMN_BYTES,
                        columns.stream().map(column -> column.column().name()).toList(),
                        bytesOf(columns),
                        copy.total(columns, ColumnProfile::storedBytes)))
                .filter(saving -> isNotable(Math.round(live * (double) saving.now()) - saving.after()));
    }

    private static Usage fetching(Saving bytes) {
        return Usage.of((double) (bytes.now() - bytes.after()), 0);
    }

    private Optional<Finding> noCompression() {
        return some(column -> column.codecs().contains(Codec.UNCOMPRESSED.label())
                        && 2 * column.storedBytes() > column.plainBytes())
                .flatMap(columns -> shrinking(columns)
                        .filter(saving -> isNotable(
                                sample.get().orElseThrow().total(columns, ColumnProfile::plainBytes) - saving.after()))
                        .map(saving -> new Finding(
                                Problem.NO_COMPRESSION,
                                columns.size() == symptoms.storedColumns().size()
                                        ? "The pages are not compressed."
                                        : "The pages of " + named(columns) + " are not compressed.",
                                "Compress them with " + cure.codec().label() + ".",
                                fetching(saving),
                                saving)));
    }

    private static boolean hasDictionary(ColumnProfile column) {
        return column.encodings().contains("dictionary");
    }

    private Optional<Finding> noDictionary() {
        boolean triedByWriter = some(ColumnChecks::hasDictionary).isPresent();
        Predicate<ColumnProfile> doubtful = column -> !hasDictionary(column)
                && (!triedByWriter
                        || column.codecs().contains(Codec.UNCOMPRESSED.label())
                        || column.plainBytes() >= TELLING_COMPRESSION * column.storedBytes());
        // In small row groups few values repeat, so writers rightly use no dictionary.
        return some(doubtful)
                .filter(columns -> isNotable(bytesOf(columns)) && !symptoms.hasFewRowsInGroups())
                .flatMap(unused -> sample.get())
                .flatMap(copy -> some(doubtful.and(column ->
                        copy.copyOf(column).filter(ColumnChecks::hasDictionary).isPresent()
                                && 2 * copy.total(List.of(column), ColumnProfile::plainBytes) <= column.plainBytes()
                                && 3 * copy.total(List.of(column), ColumnProfile::storedBytes)
                                        <= 2 * column.storedBytes())))
                .flatMap(columns -> shrinking(columns)
                        .map(saving -> new Finding(
                                Problem.NO_DICTIONARY,
                                "The same few values repeat in %s, but each is stored in full."
                                        .formatted(named(columns)),
                                "Use dictionary encoding, which stores each value once.",
                                fetching(saving),
                                saving)));
    }

    /** Writers also leave out the min and max of floats that hold a NaN, so those count only beside other columns. */
    private Optional<Finding> noStatistics() {
        Predicate<ColumnProfile> expected = column -> !column.isRepeated()
                && !column.isInt96()
                && column.column().type().kind() != ColumnType.Kind.BINARY
                && column.plainBytes() < LONGEST_VALUE_BYTES * table().rows()
                && column.unboundedByNaN() == 0;
        Predicate<ColumnProfile> lacking = expected.and(column -> 2 * column.withStatistics() < column.chunks());
        return some(lacking.and(column -> column.column().type().kind() != ColumnType.Kind.FLOAT))
                .or(() -> some(lacking)
                        .filter(columns ->
                                columns.size() == symptoms.storedColumns().size()))
                .flatMap(unused -> sample.get())
                .flatMap(copy -> some(lacking.and(column -> copy.copyOf(column)
                        .filter(own -> own.withStatistics() > 0)
                        .isPresent())))
                .map(columns -> skippingBy(
                        Problem.NO_STATISTICS,
                        columns,
                        "There is no usable min and max of %s. So an engine can skip nothing by them."
                                .formatted(named(columns)),
                        "Write the files with statistics."));
    }

    private Optional<Finding> int96() {
        return some(column -> column.isInt96() && !column.isRepeated()).map(columns -> {
            String evidence =
                    "The timestamps of %s are stored as INT96, which has no min and max. So an engine can skip nothing by time."
                            .formatted(named(columns));
            return cure.convertsInt96()
                    ? skippingBy(
                            Problem.INT96_TIMESTAMPS,
                            columns,
                            evidence,
                            "Store them as microseconds in UTC. To Spark and Trino that is the same type. DuckDB and pandas will see a time zone.")
                    : new Finding(
                                    Problem.INT96_TIMESTAMPS,
                                    evidence,
                                    "Store them as microseconds where the table is written. pqlab converts only the INT96 of Spark's plain files, since it cannot know the time zone of others.",
                                    Usage.NOTHING)
                            .leftToWriter();
        });
    }

    /** The saving is that of the column by which most could be skipped, with the rows in their present order. */
    private Finding skippingBy(Problem problem, List<ColumnProfile> columns, String evidence, String words) {
        long block = reader == null || reader.uses(Technique.PAGE_INDEX)
                ? Math.min(PAGE_ROWS, cure.largestGroupRows())
                : cure.largestGroupRows();
        return sample.get().stream()
                .flatMap(copy -> columns.stream()
                        .flatMap(column ->
                                copy
                                        .copyOf(column)
                                        .flatMap(ColumnProfile::clustering)
                                        .filter(ColumnChecks::parts)
                                        .stream()
                                        .map(clustering -> rowsKept(
                                                column, table().rows(), Math.max(block, rowsMet(clustering))))))
                .filter(saving -> saving.after() <= saving.now() / 2)
                .min(Comparator.comparingLong(Saving::after))
                .map(saving -> new Finding(
                        problem, evidence, words, SizeChecks.reading(table(), saving.now() - saving.after()), saving))
                .orElseGet(() -> new Finding(
                        problem,
                        evidence,
                        words + " To gain from that, also sort by a column that you filter on.",
                        Usage.NOTHING));
    }

    /** Whether ranges keep apart well enough to skip by. */
    private static boolean parts(Clustering clustering) {
        return clustering.isClustered() && !clustering.constant();
    }

    private long rowsMet(Clustering clustering) {
        return Math.round(clustering.overlap() * (double) table().liveRows());
    }

    private static Saving rowsKept(ColumnProfile column, long now, long after) {
        return new Saving(Measure.ROWS_KEPT, List.of(column.column().name()), now, after);
    }

    /** DuckDB and pyarrow write none by default, so it is missed only where the named reader would skip much by it. */
    private Optional<Finding> noPageIndex() {
        Engine engine = reader;
        long groupRows = table().rows() / Math.max(1, table().rowGroups());
        if (engine == null
                || !engine.uses(Technique.PAGE_INDEX)
                || groupRows < FEWEST_PAGES_IN_GROUP * PAGE_ROWS
                || SizeChecks.reading(table(), groupRows - PAGE_ROWS).bytes() < FEWEST_BYTES_SKIPPED_BY_PAGES) {
            return Optional.empty();
        }
        Predicate<ColumnProfile> lacking = column -> column.withPageIndex() == 0
                && column.withStatistics() > 0
                && engine.pushdown().obstacleIn(column.column()).isEmpty()
                && column.clustering().map(ColumnChecks::parts).orElse(true);
        return some(lacking)
                .flatMap(unused -> sample.get())
                .flatMap(copy -> some(lacking.and(column -> copy.copyOf(column)
                        .flatMap(ColumnProfile::clustering)
                        .filter(own -> own.overlap() == 0 && own.sorted())
                        .isPresent())))
                .map(columns -> new Finding(
                        Problem.NO_PAGE_INDEX,
                        "The rows are in order of %s, but there is no page index. So %s can skip only whole row groups."
                                .formatted(named(columns), engine.title()),
                        "Write the files with a page index.",
                        SizeChecks.reading(table(), groupRows - PAGE_ROWS),
                        rowsKept(columns.get(0), groupRows, PAGE_ROWS)));
    }

    /** Only a column whose min and max would skip more than the partitions do is a loss. */
    private Optional<Finding> unskippableType() {
        Engine engine = reader;
        return engine == null
                ? Optional.empty()
                : some(column -> !column.isInt96()
                                && engine.pushdown().obstacleIn(column.column()).isPresent()
                                && column.skipsWithinPartitions()
                                && column.clustering()
                                        .filter(ColumnChecks::parts)
                                        .isPresent())
                        .map(columns -> {
                            List<Column> named = columns.stream()
                                    .limit(MOST_NAMED)
                                    .map(ColumnProfile::column)
                                    .toList();
                            Function<Column, Pushdown.StoredAs> type = column ->
                                    engine.pushdown().obstacleIn(column).orElseThrow();
                            return new Finding(
                                            Problem.UNSKIPPABLE_TYPE,
                                            "The rows are in order of %s. But %s does not skip by %s."
                                                    .formatted(
                                                            named(columns),
                                                            engine.title(),
                                                            named.stream()
                                                                    .map(type)
                                                                    .distinct()
                                                                    .map(Pushdown.StoredAs::words)
                                                                    .collect(Collectors.joining(" or "))),
                                            named.stream()
                                                    .map(column -> StringUtils.capitalize(ObstacleText.cure(
                                                                    column.name(), type.apply(column)))
                                                            + ".")
                                                    .distinct()
                                                    .collect(Collectors.joining(" ")),
                                            SizeChecks.reading(table(), table().rows()))
                                    .leftToWriter();
                        });
    }
}
