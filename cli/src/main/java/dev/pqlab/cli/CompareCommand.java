package dev.pqlab.cli;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.report.ComparisonReport;
import dev.pqlab.analysis.report.Estimates;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.workload.ParsedHistory;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab compare}. */
@Command(
        name = "compare",
        description =
                "Compare what the same queries read in two or more logs, or on two or more tables. The first is the baseline.",
        footer = {
            "%nExamples:",
            "  pqlab compare old.jsonl new.jsonl --fail-over 10",
            "  pqlab compare --plan queries.sql sales.parquet sorted.parquet"
        })
final class CompareCommand implements Subcommand {

    @Parameters(
            arity = "1..*",
            paramLabel = "LOG",
            description = "Logs from run, query --log or explain --log. With --plan, name tables instead.")
    private List<Path> logs = new ArrayList<>();

    @Option(
            names = "--plan",
            paramLabel = "FILE",
            description = "Compare tables by the most that the queries in this file could read. No data is read.")
    private @Nullable Path workload;

    @Option(
            names = "--reader",
            paramLabel = "READER",
            completionCandidates = Choices.OfReader.class,
            description = "The reader for --plan (default: full).")
    private @Nullable String reader;

    @Option(
            names = "--table",
            paramLabel = "NAME[=PATH]",
            description =
                    "For --plan. NAME is what the SQL calls the compared table. NAME=PATH gives another table that it joins.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--fail-over",
            paramLabel = "PERCENT",
            description = "Exit with status 1 if a query costs this many percent more than its baseline.")
    private @Nullable BigDecimal failOver;

    @Option(
            names = "--counter",
            paramLabel = "COUNTER",
            completionCandidates = Choices.OfCounter.class,
            description = "What counts as cost (default: bytes_fetched).")
    private String counter = Counter.BYTES_FETCHED.label();

    @Option(
            names = "--by-share",
            description =
                    "For --fail-over, divide each cost by the size of its table, so that growth alone does not fail.")
    private boolean byShare;

    @Mixin
    private PricesOption prices = new PricesOption();

    @Mixin
    private FormatOption format = new FormatOption();

    @Override
    public void run(Console console) throws IOException {
        Counter cost = Counter.named(counter);
        if (failOver == null ? byShare : failOver.signum() < 0) {
            throw new BadRequestException("--fail-over takes a percentage of zero or more, and --by-share needs it");
        }
        if (workload == null && (reader != null || !tables.isEmpty())) {
            throw new BadRequestException((reader != null ? "--reader" : "--table")
                    + " goes with --plan; a log says which reader and table made it");
        }
        ReaderProfile planner = reader == null ? ReaderProfile.FULL : Workbench.reader(reader);
        Estimates estimates = prices.estimates(planner);
        LogComparison comparison = workload == null
                ? LogComparison.ofFiles(logs)
                : LogComparison.ofPlans(
                        logs,
                        ParsedHistory.read(workload, planner.engine()),
                        TableOptions.ownNames(tables),
                        new Catalog(TableOptions.others(tables), CsvOptions.DEFAULT, console::note),
                        planner);
        console.print(ComparisonReport.of(comparison, cost, estimates), format);
        if (failOver != null) {
            comparison.groups().stream()
                    .filter(reads -> reads.size() == 1)
                    .forEach(reads -> console.note("Not checked, as only one log has it: "
                            + reads.get(0).sql()));
            comparison.requireWithin(cost, failOver, byShare);
        }
    }
}
