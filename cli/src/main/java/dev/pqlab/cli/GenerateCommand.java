package dev.pqlab.cli;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.vector.BatchSource;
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
        footer = "%nExample: pqlab generate meters --scale 1000 --out data/out/big")
final class GenerateCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "DATASET", description = "meters")
    private String dataset = "";

    @Option(
            names = "--scale",
            paramLabel = "N",
            description = "Multiplies the rows (default: 1, which is 3,199 meter readings).")
    private int scale = 1;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder for DATASET.parquet.")
    private Path out = Path.of("");

    GenerateCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        BatchSource rows = Datasets.named(dataset, scale);
        Path file = out.resolve(dataset + ".parquet");
        TableWriter.standard().write(rows, Layout.of(FileFormat.PARQUET), file);
        console.note("Wrote " + file);
        return 0;
    }
}
