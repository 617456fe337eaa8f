package dev.pqlab.cli;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.TableSource;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab write}. */
@Command(
        name = "write",
        description = "Write a table in another layout or format, and check the copy against it.",
        footer = {
            "%nExamples:",
            "  pqlab write sales.csv sales.parquet",
            "  pqlab write sales.parquet sorted.parquet --sort \"city, day DESC\"",
            "  pqlab write sales.csv batches --append"
        })
final class WriteCommand implements Subcommand {

    @Parameters(
            index = "0",
            paramLabel = "INPUT",
            description = "A Parquet, CSV or Avro file, a folder, or an Iceberg or Delta table.")
    private Path input = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "OUTPUT",
            description =
                    "A name that ends in .parquet, .csv or .avro. With --partition-by, --file-size, --file-rows or --append, a folder.")
    private Path output = Path.of("");

    @Mixin
    private LayoutOptions options = new LayoutOptions();

    @Option(
            names = "--append",
            description = "Add the input to the folder OUTPUT, or to its partitions, as more files.")
    private boolean append;

    @Option(names = "--overwrite", description = "Replace OUTPUT if it exists.")
    private boolean overwrite;

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) {
        Layout layout = options.layoutOf(output, append);
        TableSource source = new TableSource(input, csv.get(), console::note);
        if (append && overwrite) {
            throw new BadRequestException("give either --append or --overwrite");
        }
        if (append) {
            List<Path> parts = TerminalProgress.showing(
                    progress -> new Workbench(progress, false).appendFiles(source, layout, output));
            console.note(
                    switch (parts.size()) {
                        case 0 -> "The input has no rows, so nothing was appended.";
                        case 1 -> "Appended " + parts.get(0) + ", and checked it against the input.";
                        default ->
                            "Appended " + parts.size() + " files to " + output
                                    + ", and checked them against the input.";
                    });
        } else {
            console.wrote(
                    TerminalProgress.showing(
                            progress -> new Workbench(progress, overwrite).rewrite(source, layout, output)),
                    output);
        }
    }
}
