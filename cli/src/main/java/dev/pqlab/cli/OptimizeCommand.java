package dev.pqlab.cli;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.iceberg.optimize.Optimize;
import dev.pqlab.iceberg.optimize.OptimizeReport;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab optimize}. */
@Command(
        name = "optimize",
        description = "Rewrite an Iceberg table in place, in another layout.",
        footer = {
            "%nFiles that already have the layout are left alone. No file is deleted, and the old snapshots stay readable.",
            "%nExamples:",
            "  pqlab optimize warehouse/db/sales --layout by-city.yaml --dry-run",
            "  pqlab optimize warehouse/db/sales --layout by-city.yaml"
        })
public class OptimizeCommand implements Subcommand {
    @Parameters(paramLabel = "TABLE", description = "The table's folder, or CATALOG.properties#db.table.")
    private Path table = Path.of("");

    @Mixin
    private LayoutOptions options = new LayoutOptions();

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "Rewrite only the files that could hold a matching row.")
    private @Nullable String condition;

    @Option(names = "--dry-run", description = "Say what would be rewritten, and change nothing.")
    private boolean dryRun;

    @Mixin
    private FormatOption format = new FormatOption();

    /** Does the work on this machine. */
    protected Optimize.Outcome execute(Function<Optimize, Optimize.Outcome> job) {
        return TerminalProgress.showing(progress -> job.apply(new Optimize(progress)));
    }

    @Override
    public final void run(Console console) throws IOException {
        TableSource source = new TableSource(table, CsvOptions.DEFAULT, console::note);
        Layout layout = options.layoutIn(FileFormat.PARQUET);
        if (dryRun) {
            console.print(OptimizeReport.of(Optimize.plan(source, layout, condition)), format);
            return;
        }
        Optimize.Outcome outcome = execute(optimize -> optimize.run(source, layout, condition));
        console.print(OptimizeReport.of(outcome), format);
        if (outcome.conflicts() > 0) {
            throw new FailedCheckException(
                    "another writer changed %s meanwhile; run the command again to rewrite what is left"
                            .formatted(counted(outcome.conflicts(), "partition")));
        }
    }
}
