package dev.pqlab.cli;

import dev.pqlab.analysis.document.OutputFormat;
import picocli.CommandLine.Option;

/** The choice of output format, for every command that prints a table. */
final class FormatOption {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Choices.OfFormat.class,
            description = "table (the default), csv or json.")
    private OutputFormat format = OutputFormat.TABLE;

    OutputFormat get() {
        return format;
    }
}
