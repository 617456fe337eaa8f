package dev.pqlab.cli;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Experiments;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.report.FindingsReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab run}. */
@Command(
        name = "run",
        description = "Run an experiment: write a table in several layouts, and compare what queries read of each.",
        footer = {"%nExamples:", "  pqlab run --list", "  pqlab run meters --out results"})
final class RunCommand implements Subcommand {

    @Parameters(
            arity = "0..1",
            paramLabel = "EXPERIMENT",
            completionCandidates = Choices.OfExperiment.class,
            description = "A bundled experiment (default: meters), or a YAML file.")
    private String nameOrPath = Experiments.DEFAULT;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the files and logs go (default: data/out/EXPERIMENT).")
    private @Nullable Path out;

    @Option(names = "--overwrite", description = "Replace files in DIR even if no earlier run left them.")
    private boolean overwrite;

    @Option(names = "--list", description = "List the bundled experiments.")
    private boolean list;

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) throws IOException {
        if (list) {
            DataTable<String> table = new DataTable<>(Experiments.BUNDLED)
                    .text("Experiment", name -> name)
                    .text("What it shows", name -> Experiments.load(name).title());
            console.print(new Document(List.of(table), table, Map.of()), format);
            return;
        }
        Experiment experiment = Experiments.load(nameOrPath, csv.get(), console::note);
        Path folder = out != null ? out : Path.of("data", "out", experiment.name());
        Findings findings =
                TerminalProgress.showing(progress -> new Workbench(progress, overwrite).run(experiment, folder));
        console.print(FindingsReport.of(findings), format);
        console.note("The report is " + findings.report() + ", beside the files and the read logs.");
    }
}
