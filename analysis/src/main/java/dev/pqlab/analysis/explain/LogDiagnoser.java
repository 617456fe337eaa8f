package dev.pqlab.analysis.explain;

import static dev.pqlab.analysis.document.NumberText.percent;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.explain.Explanation.Cause;
import dev.pqlab.analysis.explain.Explanation.Diagnosis;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Deletes;
import dev.pqlab.reader.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what the log and the files of an Iceberg or Delta table cost one scan. It finds nothing in plain files. */
record LogDiagnoser(Snapshot table, Trace trace) {
    private static final long SMALL_FILE_BYTES = 16_000_000;

    /** Compaction must take away at least so many of the files that are opened, and half of them. */
    private static final int FEWEST_SPARE_FILES = 8;

    /** Deletes are worth a rewrite from this share of the bytes that are fetched, or of the rows of the opened files. */
    private static final double NOTABLE_SHARE = 0.1;

    /** Iceberg cuts text at 16 letters by default, and Delta at 32. Few tables ask for under half of that. */
    private static final int SHORTEST_CUT_TEXT = 8;

    private boolean isIceberg() {
        return table.format() == TableFormat.ICEBERG;
    }

    private String rewrite() {
        return isIceberg() ? "pqlab optimize" : "OPTIMIZE";
    }

    private List<DataFile> opened() {
        Set<String> names = trace.requests().stream().map(Request::file).collect(Collectors.toSet());
        return table.files().stream()
                .filter(file -> table.log() != null && names.contains(file.name()))
                .toList();
    }

    /** For a scan of one condition. A file was opened in vain if its footer then ruled out all its rows. */
    List<Diagnosis> ofRanges(List<String> columns) {
        Set<String> read = trace.requests().stream()
                .filter(request -> request.phase() != Phase.FOOTER)
                .map(Request::file)
                .collect(Collectors.toSet());
        Set<String> ruledOut = trace.skips().stream()
                .filter(skip -> skip.reason() == Skip.Reason.ROW_GROUP_STATISTICS && !read.contains(skip.file()))
                .map(Skip::file)
                .collect(Collectors.toSet());
        List<DataFile> inVain =
                opened().stream().filter(file -> ruledOut.contains(file.name())).toList();
        List<Diagnosis> found = new ArrayList<>();
        for (String column : columns) {
            List<Zone> ranges =
                    inVain.stream().map(file -> file.logEntry().range(column)).toList();
            long missing = ranges.stream()
                    .filter(range -> range.equals(Zone.UNKNOWN) || (range.mayHaveValues() && range.min() == null))
                    .count();
            long cut = ranges.stream().filter(LogDiagnoser::isOneStart).count();
            if (missing > 0) {
                found.add(new Diagnosis(
                        Cause.NO_FILE_RANGES,
                        "the table's log has no min and max of %s, so the scan opens %s for nothing"
                                .formatted(column, counted(missing, "file")),
                        isIceberg()
                                ? collectWhole(column)
                                : "name " + column
                                        + " in the table property delta.dataSkippingStatsColumns, and run OPTIMIZE"));
            }
            if (cut > 0) {
                found.add(new Diagnosis(
                        Cause.TRUNCATED_FILE_RANGES,
                        "the table's log has only the first letters of the min and max of %s, so the scan opens %s for nothing"
                                .formatted(column, counted(cut, "file")),
                        isIceberg()
                                ? collectWhole(column)
                                : "raise the table property delta.dataSkippingStringPrefixLength, and run OPTIMIZE"));
            }
        }
        return found;
    }

    /** Whether the two ends of a range of text differ only where one was cut and rounded up. */
    private static boolean isOneStart(Zone range) {
        return range.min() instanceof Value.Bytes min
                && range.max() instanceof Value.Bytes max
                && !min.equals(max)
                && min.bytes().length >= SHORTEST_CUT_TEXT
                && Arrays.mismatch(min.bytes(), max.bytes()) >= min.bytes().length - 1;
    }

    private static String collectWhole(String column) {
        return "set the table property write.metadata.metrics.column." + column + " to full, and rewrite the files";
    }

    List<Diagnosis> ofFiles() {
        List<DataFile> opened = opened();
        List<Diagnosis> found = new ArrayList<>();
        List<DataFile> small =
                opened.stream().filter(file -> file.bytes() < SMALL_FILE_BYTES).toList();
        long partitions = small.stream()
                .map(file -> file.logEntry().partition())
                .distinct()
                .count();
        if (small.size() - partitions >= Math.max(FEWEST_SPARE_FILES, opened.size() / 2)) {
            found.add(new Diagnosis(
                    Cause.SMALL_FILES,
                    "the scan opens %s of about %s each, in only %s"
                            .formatted(
                                    counted(small.size(), "small file"),
                                    size(small.stream()
                                                    .mapToLong(DataFile::bytes)
                                                    .sum()
                                            / small.size()),
                                    counted(partitions, "partition")),
                    "join each partition's files with " + rewrite()));
        }
        Set<String> deleteFiles = opened.stream()
                .flatMap(file -> file.deletes().stream())
                .map(Deletes::name)
                .collect(Collectors.toSet());
        long bytes = trace.requests().stream()
                .filter(request -> deleteFiles.contains(request.file()))
                .mapToLong(Request::length)
                .sum();
        long all = trace.total().known(Counter.BYTES_FETCHED);
        long entries = opened.stream()
                .flatMap(file -> file.deletes().stream())
                .collect(Collectors.toMap(
                        deletes -> deletes instanceof Deletes.InFile ? deletes.name() : deletes,
                        Deletes::entries,
                        (one, same) -> one))
                .values()
                .stream()
                .mapToLong(count -> count)
                .sum();
        long rows = opened.stream()
                .mapToLong(file -> requireNonNullElse(file.contents().rows(), 0L))
                .sum();
        if (bytes > NOTABLE_SHARE * (double) all || entries > NOTABLE_SHARE * (double) rows) {
            found.add(new Diagnosis(
                    Cause.DELETES,
                    "the opened files have %s for their %s, and reading those takes %s of the bytes"
                            .formatted(counted(entries, "delete"), counted(rows, "row"), percent(bytes, all)),
                    "apply the deletes with " + (isIceberg() ? rewrite() : "REORG TABLE ... APPLY (PURGE)")));
        }
        return found;
    }
}
