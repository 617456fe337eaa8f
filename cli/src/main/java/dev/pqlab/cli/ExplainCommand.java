package dev.pqlab.cli;

import dev.pqlab.analysis.explain.Explainer;
import dev.pqlab.analysis.explain.Explanation;
import dev.pqlab.analysis.report.ExplanationReport;
import dev.pqlab.analysis.report.OutputFormat;
import dev.pqlab.analysis.workload.Catalog;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Tables;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pqlab explain}. */
@Command(
        name = "explain",
        description = "Show what each condition of a query dropped, and why the rest was read.",
        footer = "%nExample: pqlab explain \"SELECT sum(amount) FROM 'sales.parquet' WHERE city = 'Oslo'\"")
final class ExplainCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private StatementOptions statements = new StatementOptions();

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    ExplainCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        Catalog catalog = statements.catalog(csv.get(), console);
        ReaderProfile reader = statements.reader();
        String gap = "";
        for (SqlStatement statement : statements.statements()) {
            for (Explanation explanation :
                    Explainer.explain(Tables.local(), statement, catalog.sourcesOf(statement), reader)) {
                console.out().write(gap);
                ExplanationReport.print(explanation, format.get(), console.out());
                console.out().flush();
                gap = format.get() == OutputFormat.JSON ? "" : "\n";
            }
        }
        return 0;
    }
}
