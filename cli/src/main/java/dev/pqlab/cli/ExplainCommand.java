package dev.pqlab.cli;

import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.report.Estimates;
import dev.pqlab.analysis.report.ExplanationReport;
import dev.pqlab.analysis.workload.StatementCost;
import dev.pqlab.analysis.workload.WorkloadCosts;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.ReadLogWriter;
import dev.pqlab.reader.table.TableOpener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pqlab explain}. */
@Command(
        name = "explain",
        description = "Say why a query reads as much as it does, and what would make it read less.",
        footer = {
            "%nExamples:",
            "  pqlab explain \"SELECT sum(amount) FROM 'sales.parquet' WHERE city = 'Oslo'\"",
            "  pqlab explain --plan-only --table sales=sales.parquet --file queries.sql"
        })
final class ExplainCommand implements Subcommand {

    @Mixin
    private StatementOptions statements = new StatementOptions();

    @Option(
            names = "--plan-only",
            description = "Read no data. Say the most that each query could read, from footers and indexes.")
    private boolean planOnly;

    @Option(names = "--log", paramLabel = "FILE", description = "With --plan-only, save the result for pqlab compare.")
    private @Nullable Path log;

    @Mixin
    private PricesOption prices = new PricesOption();

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) throws IOException {
        Catalog catalog = statements.catalog(csv.get(), console);
        ReaderProfile reader = statements.reader();
        Estimates estimates = prices.estimates(reader);
        if (log != null && !planOnly) {
            throw new BadRequestException(
                    "--log goes with --plan-only; pqlab query --log writes the log of a real read");
        }
        // Every plan opens its table afresh, and a store need not be asked for the same footers each time.
        TableOpener opener = planOnly ? TableOpener.local().remembering() : TableOpener.local();
        WorkloadCosts workload = WorkloadCosts.of(statements.workload(reader.engine()), catalog, opener, reader);
        if (planOnly) {
            plan(workload, estimates, console);
            return;
        }
        AtomicBoolean started = new AtomicBoolean();
        workload.explain(cost -> Uncheck.run(() -> {
            for (Document scan : ExplanationReport.of(cost, estimates)) {
                console.out().write(started.getAndSet(true) && format.get() != OutputFormat.JSON ? "\n" : "");
                console.print(scan, format);
            }
            if (cost.scans().isEmpty() || format.get() == OutputFormat.CSV) {
                cost.remarks().forEach(remark -> console.note(remark.toString()));
            }
        }));
    }

    private void plan(WorkloadCosts workload, Estimates estimates, Console console) throws IOException {
        if (log != null) {
            new Destination(log).requireReplaceable(OutputKind.READ_LOG, false);
        }
        List<StatementCost<ReadLog>> plans = workload.plan(null);
        console.print(ExplanationReport.ofPlans(plans, estimates), format);
        if (format.get() == OutputFormat.CSV) {
            plans.forEach(plan -> plan.remarks().forEach(remark -> console.note(remark.toString())));
        }
        if (log != null) {
            ReadLogWriter.write(
                    plans.stream().flatMap(plan -> plan.scans().stream()).toList(), log);
        }
    }
}
