package dev.pqlab.reader.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.convention.TableMetadata;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.FileInfo;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One file of a table, and what is known of it without opening it.
 *
 * @param name its path from the table's folder, with forward slashes
 * @param partitions the values in folder names such as {@code year=2024}, by name in any letter case; a null value has no entry
 * @param partitionNames the names in those folder names, outermost first
 *
 */
public record DataFile(
        FileInfo listed, String name, Map<String, String> partitions, List<String> partitionNames, Contents contents) {
    public static final String NULL_NAME = "__HIVE_DEFAULT_PARTITION__";

    /** DuckDB has named the partition of nulls so. To Spark and Arrow it is a word like any other. */
    private static final String NULL_WORD = "NULL";

    /**
     * What a table's log, or an earlier look at the file, says of its rows.
     *
     * @param columns those that it stores; null if unknown
     * @param rows with those that have been deleted; null if unknown
     * @param entry null for a file of a plain folder
     */
    public record Contents(
            @Nullable Schema columns,
            @Nullable Long rows,
            @Nullable LogEntry entry) {
        public static final Contents UNKNOWN = new Contents(null, null, null);
    }

    /** A file that a table's log lists. Its path says nothing of its rows. */
    public static DataFile logged(Path path, String name, long bytes, @Nullable Long rows, @Nullable LogEntry entry) {
        return new DataFile(FileInfo.logged(path, bytes), name, Map.of(), List.of(), new Contents(null, rows, entry));
    }

    /** Only for a data file of a table with a log. */
    public LogEntry logEntry() {
        return Objects.requireNonNull(contents.entry);
    }

    public List<Deletes> deletes() {
        return contents.entry == null ? List.of() : contents.entry.deletes();
    }

    public Path path() {
        return listed.path();
    }

    public long bytes() {
        return listed.bytes();
    }

    /** The format that its name promises. */
    public Optional<FileFormat> format() {
        return FileFormat.ofName(name.substring(name.lastIndexOf('/') + 1));
    }

    public boolean isCsv() {
        return format().equals(Optional.of(FileFormat.CSV));
    }

    public DataFile with(Contents known) {
        return new DataFile(listed, name, partitions, partitionNames, known);
    }

    /** Whether only the file itself can say what one of its partition values means. */
    public boolean hasDoubtfulPartition() {
        return partitions.containsValue(NULL_WORD);
    }

    /** With its partition values as the writer meant them who left these keys in its footer. */
    public DataFile asWrittenWith(Map<String, String> keys) {
        if (!hasDoubtfulPartition() || SparkCalendar.isSparks(keys) || keys.containsKey(TableMetadata.ARROW)) {
            return this;
        }
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(partitions);
        values.values().removeIf(NULL_WORD::equals);
        return new DataFile(listed, name, values, partitionNames, contents);
    }

    public static DataFile of(FileInfo listed, Path relative) {
        List<String> steps = new ArrayList<>();
        relative.forEach(step -> steps.add(step.toString()));
        Map<String, String> partitions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (String step : steps.subList(0, steps.size() - 1)) {
            int equals = step.indexOf('=');
            if (equals > 0) {
                names.add(decode(step.substring(0, equals)));
                if (!NULL_NAME.equals(step.substring(equals + 1))) {
                    partitions.put(names.get(names.size() - 1), decode(step.substring(equals + 1)));
                }
            }
        }
        return new DataFile(listed, String.join("/", steps), partitions, names, Contents.UNKNOWN);
    }

    /** A plus, and a percent sign that starts no escape, stand for themselves. */
    private static String decode(String written) {
        return written.indexOf('%') < 0
                ? written
                : URLDecoder.decode(
                        written.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
