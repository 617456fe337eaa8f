package dev.pqlab.analysis.experiment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pqlab.analysis.rewrite.OutputGuards;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.Locations;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Where a run leaves its files, and which of those that are there already it may replace. */
record RunFolder(Path path) {
    /** What the head of every report holds. */
    private static final String REPORT_MARK = " - pqlab</title>";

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
        return logs().resolve(String.join(".", read.layout(), read.query(), read.reader(), "jsonl"));
    }

    private Path logs() {
        return path.resolve("logs");
    }

    void requireApartFromInputs(Experiment experiment) {
        List<Path> outputs = Stream.concat(
                        experiment.layouts().values().stream().map(this::fileOf),
                        experiment.generatedJoins().stream().map(this::fileOf))
                .toList();
        Stream.concat(Stream.of(experiment.table()), experiment.joined().stream())
                .map(Experiment.Source::input)
                .filter(Objects::nonNull)
                .forEach(input -> outputs.forEach(output -> OutputGuards.requireApart(input.path(), output)));
    }

    /** Refuses to lose a table: each one in the way must be an earlier run's, or hold the rows that will replace it. */
    void requireReplaceable(Experiment experiment, BatchSource rows, Rewrite rewrite) {
        List<Path> logs = Locations.entriesOf(logs());
        experiment.layouts().forEach((name, target) -> {
            Path file = fileOf(target);
            List<Path> own = logs.stream()
                    .filter(log -> String.valueOf(log.getFileName()).startsWith(name + "."))
                    .toList();
            require(file, () -> isLogged(file, own) || rewrite.isCopy(file, rows, target.layout()));
        });
        for (Experiment.Source other : experiment.generatedJoins()) {
            Path file = fileOf(other);
            require(
                    file,
                    () -> isLogged(file, logs)
                            || rewrite.isCopy(file, other.rows().apply(Progress.NONE), Layout.of(FileFormat.PARQUET)));
        }
        require(report(), () -> textOf(report()).contains(REPORT_MARK));
    }

    private static void require(Path file, BooleanSupplier replaceable) {
        boolean empty = Files.isDirectory(file)
                ? Locations.entriesOf(file).isEmpty()
                : !Files.exists(file) || Locations.sizeOf(file) == 0;
        if (!empty && !replaceable.getAsBoolean()) {
            throw new BadRequestException(
                    file + " exists and is not as a run left it; choose another --out, or pass --overwrite");
        }
    }

    /** Whether one of some logs read the file, or every file of the folder, since it last changed. */
    private static boolean isLogged(Path table, List<Path> logs) {
        return Files.isDirectory(table)
                ? Locations.entriesOf(table).stream().allMatch(part -> isLogged(part, logs))
                : logs.stream()
                        .anyMatch(log -> changed(log).compareTo(changed(table)) >= 0
                                && textOf(log).contains("\"file\":\"" + table.getFileName() + "\""));
    }

    private static FileTime changed(Path file) {
        try {
            return Files.getLastModifiedTime(file);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }

    /** Only ASCII is looked for in it, so any bytes will do. */
    private static String textOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            throw new StorageException(file, e);
        }
    }
}
