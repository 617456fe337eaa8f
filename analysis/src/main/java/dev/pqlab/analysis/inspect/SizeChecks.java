package dev.pqlab.analysis.inspect;

import static dev.pqlab.analysis.document.NumberText.percent;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.inspect.Saving.Measure;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.profile.FileProfile;
import dev.pqlab.reader.profile.TableProfile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds files, partitions, row groups and footers of the wrong size, and deletes that have piled up. */
record SizeChecks(Symptoms symptoms, Cure cure, Supplier<Optional<CuredSample>> sample, Engine engine) {
    /** One for the footer's length, one for the footer and one for the data. */
    private static final int REQUESTS_OF_A_FILE = 3;

    List<Finding> findings() {
        return Stream.of(
                        rowFormat(),
                        smallFiles(),
                        smallPartitions(),
                        skew(),
                        smallRowGroups(),
                        hugeRowGroups(),
                        largeFooters(),
                        deletes())
                .flatMap(Optional::stream)
                .toList();
    }

    private TableProfile table() {
        return symptoms.table();
    }

    private static Optional<Finding> when(boolean symptom, Supplier<Finding> finding) {
        return symptom ? Optional.of(finding.get()) : Optional.empty();
    }

    private static Usage opening(long files) {
        return Usage.ofFooter(0, 0, REQUESTS_OF_A_FILE).times((double) Math.max(0, files));
    }

    /** What it takes to read some of the table's rows, with all their columns. */
    static Usage reading(TableProfile table, long rows) {
        return new Usage(
                        (double) table.bytes(),
                        0,
                        0,
                        0,
                        0,
                        0,
                        (double) table.rows() * table.columns().size())
                .times((double) rows / (double) table.rows());
    }

    private Optional<Finding> rowFormat() {
        return when(
                !table().isAllParquet(),
                () -> new Finding(
                        Problem.ROW_FORMAT,
                        "The table is stored as %s. A query must read every column of every row."
                                .formatted(String.join(" and ", table().formatTitles())),
                        "Write it as Parquet."
                                + (symptoms.snapshot().source().csv().equals(CsvOptions.DEFAULT)
                                        ? ""
                                        : " Add your CSV options to the command."),
                        reading(table(), table().rows()),
                        sample.get().stream()
                                .map(copy -> new Saving(
                                        Measure.TABLE_BYTES,
                                        table().bytes(),
                                        Math.round(copy.scale()
                                                * (double) copy.written().bytes())))
                                .filter(saving -> saving.after() < saving.now())
                                .toArray(Saving[]::new)));
    }

    private Optional<Finding> smallFiles() {
        return when(symptoms.hasSmallFiles(), () -> {
            List<FileProfile> small = table().eachFile().stream()
                    .filter(file -> file.bytes() < Symptoms.SMALL_FILE_BYTES)
                    .toList();
            int partitions = symptoms.partitions().size();
            return new Finding(
                    Problem.SMALL_FILES,
                    "%s hold only about %s each%s. An engine opens each file and reads its footer before any data."
                            .formatted(
                                    counted(small.size(), "file"),
                                    size(small.stream()
                                                    .mapToLong(FileProfile::bytes)
                                                    .sum()
                                            / small.size()),
                                    partitions == 1 ? "" : ", in " + counted(partitions, "partition")),
                    partitions == 1 ? "Join them into larger files." : "Join the files of each partition.",
                    opening(table().files() - cure.files()),
                    files());
        });
    }

    private Saving files() {
        TableProfile.Logged log = table().logged();
        return new Saving(Measure.FILES, table().files() + (log == null ? 0 : log.deleteFiles()), cure.files());
    }

    private Optional<Finding> smallPartitions() {
        List<String> dropped =
                symptoms.keys().subList(symptoms.soundLevels(), symptoms.keys().size());
        return when(
                !dropped.isEmpty(),
                () -> new Finding(
                        Problem.SMALL_PARTITIONS,
                        "There are %s, and the usual one holds only %s. Each needs a file of its own."
                                .formatted(
                                        counted(symptoms.partitions().size(), "partition"),
                                        size(Symptoms.usualBytes(symptoms.partitions()))),
                        "Store %s in the files, and not in folder names. The rows keep their order, so min and max still skip by it. You can then no longer replace one such partition as a folder."
                                .formatted(String.join(" and ", dropped)),
                        opening(symptoms.partitions().size() - cure.files()),
                        files()));
    }

    private Optional<Finding> skew() {
        return symptoms.skewedFile()
                .map(file -> new Finding(
                        Problem.SKEWED_PARTITIONS,
                        "One file of partition %s has %s, which is %s of the table. The usual partition has %s. A job with one task for each file waits for that one."
                                .formatted(
                                        file.partition(symptoms.keys().size()),
                                        size(file.bytes()),
                                        percent(file.bytes(), table().bytes()),
                                        size(Symptoms.usualBytes(symptoms.partitions()))),
                        "Split that partition into several files.",
                        reading(table(), file.rows() - requireNonNull(cure.fileRows())),
                        new Saving(Measure.LARGEST_FILE_ROWS, file.rows(), requireNonNull(cure.fileRows()))));
    }

    private Optional<Finding> smallRowGroups() {
        return when(symptoms.hasSmallRowGroups(), () -> {
            double spare = (double) (table().rowGroups() - cure.rowGroups());
            return new Finding(
                    Problem.SMALL_ROW_GROUPS,
                    "%s hold only about %s each. An engine sets up a read for each column of each row group."
                            .formatted(
                                    counted(table().rowGroups(), "row group"),
                                    counted(table().rows() / table().rowGroups(), "row")),
                    "Write larger row groups. If pqlab advise chose this size for your queries, keep it.",
                    Usage.of(spare * table().columns().size() * engine.chunkOverhead(), spare),
                    new Saving(Measure.ROW_GROUPS, table().rowGroups(), cure.rowGroups()));
        });
    }

    private Optional<Finding> hugeRowGroups() {
        long rows = symptoms.most(FileProfile::largestGroupRows);
        return when(
                symptoms.hasHugeRowGroups() && cure.largestGroupRows() < rows,
                () -> new Finding(
                        Problem.HUGE_ROW_GROUPS,
                        "A row group holds up to %s and %s. Only one thread can read it, and most engines must hold it in memory."
                                .formatted(counted(rows, "row"), size(symptoms.most(FileProfile::largestGroupBytes))),
                        "Write smaller row groups.",
                        reading(table(), rows - cure.largestGroupRows()),
                        new Saving(Measure.LARGEST_ROW_GROUP_ROWS, rows, cure.largestGroupRows())));
    }

    /** A footer that is large for its columns alone has no cure, and is no finding. */
    private Optional<Finding> largeFooters() {
        long now = symptoms.footerBytes();
        return (symptoms.hasLargeFooters() ? sample.get() : Optional.<CuredSample>empty())
                .map(copy -> copy.footerBytesOfGroup() * cure.rowGroups())
                .filter(after -> after <= now / 2)
                .map(after -> new Finding(
                        Problem.LARGE_FOOTERS,
                        "%s %s, which is %s of the table. A query reads the whole footer of each file that it opens."
                                .formatted(
                                        table().files() == 1 ? "The footer takes" : "The footers take",
                                        size(now),
                                        percent(now, table().bytes())),
                        "Write fewer row groups, since the footer describes each of them.",
                        new Usage((double) (now - after), 0, 0, 0, 0, (double) (now - after), 0),
                        new Saving(Measure.FOOTER_BYTES, now, after)));
    }

    private Optional<Finding> deletes() {
        return when(symptoms.hasPiledUpDeletes(), () -> {
            TableProfile.Logged log = requireNonNull(table().logged());
            return new Finding(
                    Problem.DELETES,
                    "Each query reads %s beside the data. It also reads and then drops %s, which is %s of the rows."
                            .formatted(
                                    counted(log.deleteFiles(), "delete file"),
                                    counted(log.deletedRows(), "deleted row"),
                                    percent(log.deletedRows(), table().rows())),
                    "Rewrite the files without the deleted rows.",
                    opening(log.deleteFiles()).plus(reading(table(), log.deletedRows())),
                    new Saving(Measure.STORED_ROWS, table().rows(), table().liveRows()),
                    files());
        });
    }
}
