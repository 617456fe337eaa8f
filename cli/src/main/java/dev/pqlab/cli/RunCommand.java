package dev.pqlab.cli;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Experiments;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.analysis.report.ComparisonReport;
import dev.pqlab.analysis.report.FindingsText;
import dev.pqlab.analysis.report.OutputFormat;
import dev.pqlab.analysis.report.TextGrid;
import dev.pqlab.reader.log.Counter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab run}. */
@Command(
        name = "run",
        description = "Write a table in several layouts, run queries on each, and compare what they cost.",
        footer = {"%nExamples:", "  pqlab run --list", "  pqlab run meters --out results"})
final class RunCommand implements Callable<Integer> {
    private final Console console;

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

    RunCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if (list) {
            TextGrid grid = new TextGrid(List.of("Experiment", "What it shows"), List.of(false, false));
            Experiments.BUNDLED.forEach(name -> grid.add(List.of(
                    name, Experiments.load(name, csv.get(), console::note).title())));
            console.out().write(grid.takeLines());
            return 0;
        }
        Experiment experiment = Experiments.load(nameOrPath, csv.get(), console::note);
        Path folder = out != null ? out : Path.of("data", "out", experiment.name());
        Findings findings =
                TerminalProgress.showing(progress -> new Workbench(progress, overwrite).run(experiment, folder));
        if (format.get() == OutputFormat.TABLE) {
            FindingsText.print(findings, console.out());
        } else {
            ComparisonReport.print(
                    new LogComparison(findings.logs().values()), Counter.BYTES_FETCHED, format.get(), console.out());
        }
        console.out().flush();
        console.note("The report is " + findings.report() + ", beside the files and the read logs.");
        return 0;
    }
}
