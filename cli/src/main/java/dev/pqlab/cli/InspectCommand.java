package dev.pqlab.cli;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.config.PriceFiles;
import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.document.TextRenderer;
import dev.pqlab.analysis.inspect.Checkup;
import dev.pqlab.analysis.inspect.Problem;
import dev.pqlab.analysis.inspect.Verification;
import dev.pqlab.analysis.report.CheckupReport;
import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab inspect}. */
@Command(
        name = "inspect",
        description = "Show how a table is stored, what is wrong with that, and how to cure it.",
        footer = {
            "%nExamples:",
            "  pqlab inspect sales.parquet",
            "  pqlab inspect sales.parquet --reader spark --check",
            "  pqlab inspect sales.parquet --verify"
        })
final class InspectCommand implements Subcommand {
    @Parameters(paramLabel = "TABLE", description = "A file, a folder, or an Iceberg or Delta table.")
    private Path path = Path.of("");

    @Option(
            names = "--reader",
            paramLabel = "READER",
            completionCandidates = Choices.OfReader.class,
            description =
                    "Also find what this engine cannot read or skip: spark, duckdb, pyarrow, trino, or a YAML file.")
    private @Nullable String reader;

    @Option(names = "--check", description = "Exit with status 1 if a problem is found.")
    private boolean check;

    @Option(
            names = "--ignore",
            paramLabel = "KIND",
            split = ",",
            description = "Leave out these kinds of problem, such as small_files.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--verify", description = "Read every value, and check that the statistics and indexes are true.")
    private boolean verify;

    @Mixin
    private PricesOption prices = new PricesOption();

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) throws IOException {
        Set<Problem> leftOut =
                ignored.stream().map(String::strip).map(Problem::named).collect(Collectors.toSet());
        Engine engine = reader == null ? null : Workbench.reader(reader).engine();
        Snapshot source = Snapshot.of(new TableSource(path, csv.get(), console::note));
        Checkup checkup = Checkup.of(
                TableOpener.local(),
                source,
                engine,
                prices.given().orElseGet(() -> PriceFiles.forTableAt(path)),
                leftOut);
        console.print(CheckupReport.of(checkup), format);
        if (format.get() == OutputFormat.CSV && !checkup.findings().isEmpty()) {
            TextRenderer.text(CheckupReport.verdict(checkup)).lines().forEach(console::aside);
        }
        if (verify) {
            Verification.run(TableOpener.local(), source);
            console.note("Verified: every value decodes, and the metadata agrees with the values.");
        }
        if (check && checkup.notSampled() != null) {
            throw new FailedCheckException("the check could not be finished: " + checkup.notSampled());
        }
        if (check && !checkup.findings().isEmpty()) {
            throw new FailedCheckException("the check found "
                    + checkup.findings().stream()
                            .map(found -> found.problem().label())
                            .collect(Collectors.joining(", "))
                    + "; --ignore accepts a kind of problem");
        }
    }
}
