package dev.pqlab.cli;

import dev.pqlab.analysis.inspect.Verification;
import dev.pqlab.analysis.report.ProfileReport;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab inspect}. */
@Command(
        name = "inspect",
        description = "Show how a table is stored: each column's size, encoding, indexes and clustering.",
        footer = {"%nExample:", "  pqlab inspect sales.parquet --verify"})
final class InspectCommand implements Subcommand {

    @Parameters(paramLabel = "PATH", description = "A file or folder.")
    private Path path = Path.of("");

    @Option(
            names = "--verify",
            description =
                    "Decode everything, and check statistics, page indexes, bloom filters and sort order against it.")
    private boolean verify;

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) throws IOException {
        Snapshot source = Snapshot.of(new TableSource(path, csv.get(), console::note));
        console.print(ProfileReport.of(TableProfile.of(TableOpener.local(), source, column -> true)), format);
        if (verify) {
            Verification.run(TableOpener.local(), source);
            console.note("Verified: every value decodes, and the metadata agrees with the values.");
        }
    }
}
