package dev.pqlab.analysis.experiment;

import dev.pqlab.analysis.rewrite.OutputGuards;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileCalls;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.log.ReadLogWriter;
import dev.pqlab.reader.snapshot.Snapshots;
import dev.pqlab.writer.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Where a run leaves its files, and which of those that are there already it may replace. */
record RunFolder(Path path) {
    /** What the head of every report holds. */
    private static final String REPORT_MARK = " - pqlab</title>";

    private static final int REPORT_HEAD_BYTES = 1 << 16;

    Path report() {
        return path.resolve("report.html");
    }

    Path fileOf(Experiment.Target target) {
        return path.resolve(target.file());
    }

    Path fileOf(Experiment.Source generated) {
        return path.resolve("joined").resolve(generated.name() + ".parquet");
    }

    Path logOf(Experiment.Read read) {
        return path.resolve("logs").resolve(String.join(".", read.layout(), read.query(), read.reader(), "jsonl"));
    }

    void requireApartFromInputs(Experiment experiment, Snapshots inputs) {
        List<Path> outputs = Stream.concat(
                        experiment.layouts().values().stream().map(this::fileOf),
                        experiment.generatedJoins().stream().map(this::fileOf))
                .toList();
        Stream.concat(Stream.of(experiment.table()), experiment.joined().stream())
                .map(Experiment.Source::input)
                .filter(Objects::nonNull)
                .forEach(input -> outputs.forEach(output -> OutputGuards.requireApart(inputs.of(input), output)));
    }

    /** Refuses to lose anything: a table in the way must be an earlier run's, or hold the rows that will replace it. */
    void requireReplaceable(Experiment experiment, RunRecord earlier, BatchSource rows, Rewrite rewrite) {
        require(earlier.file(), () -> !earlier.isForeign());
        experiment
                .layouts()
                .values()
                .forEach(target -> require(
                        fileOf(target),
                        () -> earlier.has(fileOf(target)) || rewrite.isCopy(fileOf(target), rows, target.layout())));
        for (Experiment.Source other : experiment.generatedJoins()) {
            require(
                    fileOf(other),
                    () -> earlier.has(fileOf(other))
                            || rewrite.isCopy(
                                    fileOf(other),
                                    other.rows().apply(new Snapshots(), Progress.NONE),
                                    Layout.of(FileFormat.PARQUET)));
        }
        require(report(), () -> FileCalls.startOf(report(), REPORT_HEAD_BYTES).contains(REPORT_MARK));
        experiment.reads().forEach(read -> ReadLogWriter.requireReplaceable(logOf(read)));
    }

    private static void require(Path file, BooleanSupplier replaceable) {
        boolean empty = Files.isDirectory(file)
                ? FileCalls.entriesOf(file).isEmpty()
                : !Files.exists(file) || FileCalls.sizeOf(file) == 0;
        if (!empty && !replaceable.getAsBoolean()) {
            throw new BadRequestException(
                    file + " exists and is not as a run left it; choose another --out, or pass --overwrite");
        }
    }
}
