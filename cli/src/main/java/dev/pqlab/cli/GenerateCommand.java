package dev.pqlab.cli;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.work.Progress;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab generate}. */
@Command(
        name = "generate",
        description = "Write a generated dataset as Parquet, in constant memory.",
        footer = "%nExample: pqlab generate tpch --scale 1 --out data/out/tpch")
final class GenerateCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "DATASET", description = "meters, sales, tpch or wide.")
    private String dataset = "";

    @Option(
            names = "--scale",
            paramLabel = "N",
            description =
                    "Multiplies the rows. The default, 1, is 3,199 meter readings, a million sales, 6 million line items or 100,000 wide rows.")
    private double scale = 1;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder for a file of each table.")
    private Path out = Path.of("");

    GenerateCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Datasets.tables(dataset, scale).forEach((table, rows) -> {
            Path file = out.resolve(table + ".parquet");
            try (TerminalProgress progress = new TerminalProgress()) {
                progress.begin(table, Progress.UNKNOWN);
                TableWriter.standard()
                        .write(
                                rows.peeking(batch -> progress.advance(batch.size())),
                                Layout.of(FileFormat.PARQUET),
                                file);
            }
            console.note("Wrote " + file);
        });
        return 0;
    }
}
