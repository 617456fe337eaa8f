package dev.pqlab.analysis.experiment;

import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.snapshot.Snapshots;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Where a run leaves its files, and which of those that are there already it may replace. */
record RunFolder(Path path) {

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
                .forEach(input -> outputs.forEach(inputs.of(input)::destinationApart));
    }

    /** Refuses to lose anything: a table in the way must be an earlier run's, or hold the rows that will replace it. */
    void requireReplaceable(Experiment experiment, RunRecord earlier, BatchSource rows, Rewrite rewrite) {
        earlier.destination().requireReplaceable(OutputKind.RUN_RECORD, false);
        BiConsumer<Path, BooleanSupplier> table = (file, isCopy) -> new Destination(file)
                .requireReplaceable(OutputKind.RUN_TABLE, false, () -> earlier.has(file) || isCopy.getAsBoolean());
        for (Experiment.Target target : experiment.layouts().values()) {
            table.accept(fileOf(target), () -> rewrite.isCopy(fileOf(target), rows, target.layout()));
        }
        for (Experiment.Source other : experiment.generatedJoins()) {
            table.accept(
                    fileOf(other),
                    () -> rewrite.isCopy(
                            fileOf(other),
                            other.rows().apply(new Snapshots(), Progress.NONE),
                            Layout.of(FileFormat.PARQUET)));
        }
        new Destination(report()).requireReplaceable(OutputKind.RUN_REPORT, false);
        experiment.reads().forEach(read -> new Destination(logOf(read)).requireReplaceable(OutputKind.READ_LOG, false));
    }
}
