package dev.pqlab.analysis.inspect;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.analysis.rewrite.RewriteCommand;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.FileProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rewrite that cures all of a table's symptoms, and keeps what is sound: its order, partitions, codec and bloom filters. */
final class Cure {
    private static final long GROUP_BYTES = 128_000_000;
    private static final long MOST_GROUP_ROWS = 1_000_000;

    /** For an engine that can skip nothing smaller than a row group. DuckDB writes this many. */
    private static final long MOST_GROUP_ROWS_WITHOUT_PAGES = 122_880;

    private static final int FEWEST_FILES_OF_SKEWED = 4;

    private final Symptoms symptoms;
    private final TableProfile table;
    private final int levels;
    private final long groupRows;
    private final @Nullable Long fileRows;
    private final Codec codec;

    Cure(Symptoms symptoms, boolean readerSkipsPages) {
        this.symptoms = symptoms;
        table = symptoms.table();
        levels = symptoms.soundLevels();
        fileRows = symptoms.skewedFile()
                .map(file ->
                        divideUp(file.rows(), Math.max(FEWEST_FILES_OF_SKEWED, divideUp(file.bytes(), GROUP_BYTES))))
                .orElse(null);
        boolean soundGroups = table.rowGroups() >= 2 * table.files()
                && !symptoms.hasSmallRowGroups()
                && !symptoms.hasHugeRowGroups()
                && !symptoms.hasLargeFooters();
        long fitting = new BigDecimal(
                        (double) GROUP_BYTES * (double) table.rows() / (double) Math.max(1, symptoms.plainBytes()),
                        new MathContext(2))
                .longValue();
        long usual = Math.max(1, Math.min(fitting, readerSkipsPages ? MOST_GROUP_ROWS : MOST_GROUP_ROWS_WITHOUT_PAGES));
        groupRows = soundGroups
                ? Math.min(symptoms.most(FileProfile::largestGroupRows), Math.max(usual, MOST_GROUP_ROWS))
                : usual;
        Set<String> codecs = table.columns().stream()
                .flatMap(column -> column.codecs().stream())
                .collect(Collectors.toSet());
        codec = Stream.of(Codec.SNAPPY, Codec.LZ4_RAW)
                .filter(kept -> codecs.equals(Set.of(kept.label())))
                .findFirst()
                .orElse(Codec.ZSTD);
    }

    private static long divideUp(long amount, long part) {
        return (amount + part - 1) / part;
    }

    long groupRows() {
        return groupRows;
    }

    /** Null unless a skewed partition is to be split. */
    @Nullable
    Long fileRows() {
        return fileRows;
    }

    /** Only Spark's INT96 is known to be in UTC. */
    boolean convertsInt96() {
        return symptoms.writer() == KnownEngine.SPARK
                && symptoms.snapshot().log() == null
                && table.columns().stream().anyMatch(ColumnProfile::isInt96);
    }

    /** How a sample is written to stand for the result. */
    Layout ofSample() {
        Layout layout = Layout.of(FileFormat.PARQUET).withCodec(codec).withRowGroupRows((int)
                Math.max(1, table.liveRows() / rowGroups()));
        return convertsInt96() ? layout.withInt96AsMicros() : layout;
    }

    /** The rows of each file of the result, if its rows take as many bytes as now. */
    private LongStream rowsOfFiles() {
        long bySize = symptoms.snapshot().kind() == Snapshot.Kind.ONE_FILE
                ? Long.MAX_VALUE / 2
                : groupRows
                        * divideUp(
                                Math.max(
                                        1,
                                        Math.round((double) RewriteCommand.FILE_BYTES
                                                * (double) table.rows()
                                                / (double) table.bytes())),
                                groupRows);
        long most = fileRows == null ? bySize : fileRows;
        return symptoms.partitionsBy(levels).stream()
                .mapToLong(partition ->
                        Math.round((double) partition.rows() * (double) table.liveRows() / (double) table.rows()))
                .flatMap(rows -> LongStream.iterate(rows, left -> left > 0, left -> left - most)
                        .map(left -> Math.min(left, most)));
    }

    long files() {
        return rowsOfFiles().count();
    }

    long rowGroups() {
        return Math.max(1, rowsOfFiles().map(rows -> divideUp(rows, groupRows)).sum());
    }

    long largestGroupRows() {
        return Math.min(groupRows, rowsOfFiles().max().orElse(0));
    }

    Codec codec() {
        return codec;
    }

    /** For the shell or, on a Delta table, statements for Spark. Empty if there is none for these problems. */
    List<String> command(Set<Problem> problems) {
        Snapshot snapshot = symptoms.snapshot();
        if (problems.isEmpty()) {
            return List.of();
        }
        if (snapshot.format() == TableFormat.DELTA) {
            String name =
                    "delta.`" + snapshot.path().toAbsolutePath().toString().replace("`", "``") + "`";
            return Stream.of(
                            Map.entry(Problem.DELETES, "REORG TABLE " + name + " APPLY (PURGE);"),
                            Map.entry(Problem.SMALL_FILES, "OPTIMIZE " + name + ";"))
                    .filter(statement -> problems.contains(statement.getKey()))
                    .map(Map.Entry::getValue)
                    .toList();
        }
        List<Map.Entry<String, String>> options = new ArrayList<>();
        Optional.ofNullable(fileRows).ifPresent(rows -> options.add(Map.entry("file-rows", String.valueOf(rows))));
        options.add(Map.entry("row-group-rows", String.valueOf(groupRows)));
        options.add(Map.entry("codec", codec.label()));
        bloomFiltered().forEach(column -> options.add(Map.entry("bloom", column)));
        if (problems.contains(Problem.INT96_TIMESTAMPS)) {
            options.add(Map.entry("int96", "micros"));
        }
        return List.of(RewriteCommand.of(snapshot, symptoms.keys().subList(0, levels), options));
    }

    /** Whether the command can cure a problem. pqlab does not rewrite Delta tables, and Delta's own statements cure only two. */
    boolean covers(Problem problem) {
        return symptoms.snapshot().format() != TableFormat.DELTA
                || problem == Problem.DELETES
                || problem == Problem.SMALL_FILES;
    }

    /** DuckDB gives every dictionary a filter unasked, so those are not kept. Fields of nested columns cannot be named. */
    private Stream<String> bloomFiltered() {
        return table.columns().stream()
                .filter(column ->
                        column.chunks() > 0 && column.withBloomFilter() == column.chunks() && !column.isInt96())
                .filter(column -> symptoms.writer() != KnownEngine.DUCKDB
                        || !column.encodings().contains("dictionary"))
                .map(column -> column.column().name())
                .filter(name -> !name.contains(".") && !name.contains(","));
    }
}
