package dev.pqlab.analysis.inspect;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.analysis.rewrite.RewriteCommand;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.FileProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a table's footers and log show to be wrong, before any data is read. The limits lie well away from what Spark, DuckDB,
 * pyarrow and pqlab write by default.
 */
final class Symptoms {
    static final long SMALL_FILE_BYTES = 16_000_000;
    private static final int FEWEST_SPARE_FILES = 16;
    static final int FEWEST_SMALL_PARTITIONS = 100;
    private static final long SMALL_PARTITION_BYTES = 1_000_000;
    private static final int FEWEST_SPARE_ROW_GROUPS = 16;
    private static final long SMALL_GROUP_ROWS = 5_000;
    private static final long TINY_GROUP_ROWS = 1_000;
    private static final long SMALL_GROUP_BYTES = 4_000_000;
    private static final long HUGE_GROUP_ROWS = 4_000_000;
    private static final long HUGE_GROUP_BYTES = 200_000_000;
    private static final long LARGE_FOOTER_BYTES = 256_000;
    private static final double LARGE_FOOTER_SHARE = 0.02;
    private static final double HUGE_FOOTER_SHARE = 0.1;
    private static final int FEWEST_PARTITIONS_FOR_SKEW = 4;
    private static final int SKEW_FACTOR = 10;
    private static final long FEWEST_SKEWED_BYTES = 4_000_000;
    private static final long ALWAYS_SKEWED_BYTES = 500_000_000;
    private static final double NOTABLE_DELETED_SHARE = 0.1;

    private final Snapshot snapshot;
    private final TableProfile table;
    private final @Nullable KnownEngine writer;
    private final List<String> keys;
    private final List<Partition> partitions;

    /** The files of one partition, or of a table that has none. */
    record Partition(String name, List<FileProfile> files) {
        long bytes() {
            return files.stream().mapToLong(FileProfile::bytes).sum();
        }

        long rows() {
            return files.stream().mapToLong(FileProfile::rows).sum();
        }
    }

    /** The writer is null if it is no engine that pqlab knows. */
    Symptoms(Snapshot snapshot, TableProfile table, @Nullable KnownEngine writer) {
        this.snapshot = snapshot;
        this.table = table;
        this.writer = writer;
        keys = RewriteCommand.partitionKeysOf(snapshot);
        partitions = partitionsBy(keys.size());
    }

    Snapshot snapshot() {
        return snapshot;
    }

    TableProfile table() {
        return table;
    }

    @Nullable
    KnownEngine writer() {
        return writer;
    }

    /** The keys of a plain folder's partitions. */
    List<String> keys() {
        return keys;
    }

    /** From the smallest to the largest. */
    List<Partition> partitions() {
        return partitions;
    }

    /** The partitions that there would be with only the first few keys. */
    List<Partition> partitionsBy(int levels) {
        return table.eachFile().stream()
                .collect(Collectors.groupingBy(file -> file.partition(levels), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(files -> new Partition(files.getKey(), files.getValue()))
                .sorted(Comparator.comparingLong(Partition::bytes))
                .toList();
    }

    static long usualBytes(List<Partition> ascending) {
        return ascending.get((ascending.size() - 1) / 2).bytes();
    }

    /** How many of the keys leave partitions that are few or large enough. */
    int soundLevels() {
        int levels = keys.size();
        while (levels > 0 && areSmall(partitionsBy(levels))) {
            levels--;
        }
        return levels;
    }

    private static boolean areSmall(List<Partition> ascending) {
        return ascending.size() >= FEWEST_SMALL_PARTITIONS && usualBytes(ascending) < SMALL_PARTITION_BYTES;
    }

    boolean hasSmallFiles() {
        long spare = partitions.stream()
                .mapToLong(partition -> Math.max(
                        0,
                        partition.files().stream()
                                        .filter(file -> file.bytes() < SMALL_FILE_BYTES)
                                        .count()
                                - 1))
                .sum();
        return spare >= Math.max(FEWEST_SPARE_FILES, table.files() / 2);
    }

    /** Row groups that are small only because their files are do not count. */
    boolean hasSmallRowGroups() {
        return table.rowGroups() - table.files() >= Math.max(FEWEST_SPARE_ROW_GROUPS, table.rowGroups() / 2)
                && hasFewRowsInGroups()
                && !isCutForSkipping()
                && plainBytes() / table.rowGroups() < SMALL_GROUP_BYTES;
    }

    /**
     * Whether small row groups could be worth their cost, since a search skips most of them. Only the queries can decide that, and
     * joining them could undo a layout that was made for those.
     */
    private boolean isCutForSkipping() {
        return table.rows() > TINY_GROUP_ROWS * table.rowGroups()
                && (double) footerBytes() < HUGE_FOOTER_SHARE * (double) table.bytes()
                && table.columns().stream().anyMatch(ColumnProfile::skipsWithinPartitions);
    }

    boolean hasFewRowsInGroups() {
        return table.rows() <= SMALL_GROUP_ROWS * table.rowGroups();
    }

    /** Spark and Trino end a row group by its bytes alone, so very many narrow rows are normal for them. */
    boolean hasHugeRowGroups() {
        boolean cutsByBytes = writer == KnownEngine.SPARK || writer == KnownEngine.TRINO || snapshot.log() != null;
        return most(FileProfile::largestGroupBytes) > HUGE_GROUP_BYTES
                || (!cutsByBytes && most(FileProfile::largestGroupRows) >= HUGE_GROUP_ROWS);
    }

    boolean hasLargeFooters() {
        return footerBytes() >= LARGE_FOOTER_BYTES * table.files()
                && (double) footerBytes() >= LARGE_FOOTER_SHARE * (double) table.bytes()
                && !isCutForSkipping();
    }

    /** A file that dwarfs the usual partition. A large partition of many files is no problem, since tasks share it. */
    Optional<FileProfile> skewedFile() {
        return table.eachFile().stream()
                .max(Comparator.comparingLong(FileProfile::bytes))
                .filter(file -> partitions.size() >= FEWEST_PARTITIONS_FOR_SKEW && soundLevels() == keys.size())
                .filter(file -> file.bytes() >= Math.max(FEWEST_SKEWED_BYTES, SKEW_FACTOR * usualBytes(partitions)))
                .filter(file -> file.bytes() >= Math.min(ALWAYS_SKEWED_BYTES, table.bytes() / 3));
    }

    boolean hasPiledUpDeletes() {
        TableProfile.Logged log = table.logged();
        return log != null
                && ((double) log.deletedRows() >= NOTABLE_DELETED_SHARE * (double) table.rows()
                        || log.deleteFiles() >= Math.max(FEWEST_SPARE_FILES, table.files() / 2));
    }

    /** Those that Parquet chunks hold, the largest first. */
    List<ColumnProfile> storedColumns() {
        return table.columns().stream()
                .filter(column -> column.chunks() > 0)
                .sorted(Comparator.comparingLong(column -> -column.storedBytes()))
                .toList();
    }

    /** What the columns take before compression. */
    long plainBytes() {
        return table.hasParquet()
                ? table.columns().stream().mapToLong(ColumnProfile::plainBytes).sum()
                : table.bytes();
    }

    long footerBytes() {
        return table.eachFile().stream().mapToLong(FileProfile::footerBytes).sum();
    }

    long most(ToLongFunction<FileProfile> figure) {
        return table.eachFile().stream().mapToLong(figure).max().orElse(0);
    }
}
