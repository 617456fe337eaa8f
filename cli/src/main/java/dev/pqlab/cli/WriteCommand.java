package dev.pqlab.cli;

import dev.pqlab.analysis.rewrite.Append;
import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.TableSource;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab write}. */
@Command(
        name = "write",
        description = "Write a table in another layout or format, and check the copy against it.",
        footer = "%nExample: pqlab write sales.csv sales.parquet --sort 'city, day DESC' --codec zstd")
final class WriteCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "INPUT", description = "A Parquet, CSV or Avro file, or a folder of them.")
    private Path input = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "OUTPUT",
            description = "A name that ends in .parquet, .csv or .avro; with --file-rows or --append, a folder.")
    private Path output = Path.of("");

    @Mixin
    private LayoutOptions options = new LayoutOptions();

    @Option(
            names = "--append",
            description = "Add the input to the folder OUTPUT as one more file, whole or not at all.")
    private boolean append;

    @Option(names = "--overwrite", description = "Replace OUTPUT if it exists.")
    private boolean overwrite;

    @Mixin
    private CsvFlags csv = new CsvFlags();

    WriteCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Layout layout = options.layoutOf(output, append);
        if (append) {
            return append(layout);
        }
        long rows;
        try (TerminalProgress progress = new TerminalProgress()) {
            rows = Rewrite.standard(progress)
                    .run(new TableSource(input, csv.get(), console::note), layout, output, overwrite);
        }
        console.note(
                String.format(Locale.ROOT, "Wrote %,d rows to %s, and checked them against the input.", rows, output));
        return 0;
    }

    private int append(Layout layout) {
        if (overwrite) {
            throw new BadRequestException("give either --append or --overwrite");
        }
        Path part;
        try (TerminalProgress progress = new TerminalProgress()) {
            part = new Append(Rewrite.standard(progress))
                    .run(new TableSource(input, csv.get(), console::note), layout, output);
        }
        console.note("Appended " + part + ", and checked it against the input.");
        return 0;
    }
}
