package dev.pqlab.cli;

import dev.pqlab.analysis.rewrite.DatasetFiles;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.writer.generate.Datasets;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab generate}. */
@Command(
        name = "generate",
        customSynopsis = "pqlab generate [OPTIONS] DATASET --out=DIR",
        description = "Make sample tables to try pqlab on.",
        footer = {"%nExample:", "  pqlab generate meters --scale 10 --out tables"})
final class GenerateCommand implements Subcommand {

    @Parameters(
            paramLabel = "DATASET",
            completionCandidates = Choices.OfDataset.class,
            description = "One of ${COMPLETION-CANDIDATES}.")
    private String dataset = "";

    @Option(
            names = "--scale",
            paramLabel = "N",
            description =
                    "Multiplies the rows. The default, 1, is 3,199 meter readings, a million sales, 6 million line items or 100,000 wide rows.")
    private double scale = 1;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder for a file of each table.")
    private Path out = Path.of("");

    @Option(names = "--overwrite", description = "Replace files in DIR even if they were not generated.")
    private boolean overwrite;

    @Override
    public void run(Console console) {
        TerminalProgress.showing(progress -> new DatasetFiles(Rewrite.standard(progress), out)
                        .write(Datasets.tables(dataset, scale), overwrite))
                .forEach(file -> console.note("Wrote " + file));
    }
}
