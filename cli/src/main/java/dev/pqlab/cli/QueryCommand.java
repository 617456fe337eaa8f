package dev.pqlab.cli;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.report.AnswerPrinter;
import dev.pqlab.analysis.report.CostText;
import dev.pqlab.analysis.workload.WorkloadRun;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.ReadLogWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pqlab query}. */
@Command(
        name = "query",
        description = "Run SQL on a table, and count what was read.",
        footer = {
            "%nExamples:",
            "  pqlab query \"SELECT count(*) FROM 'sales.parquet' WHERE amount > 100\"",
            "  pqlab query --table sales=sales.parquet --file queries.sql --log old.jsonl",
            "  pqlab query --table sales=sorted.parquet --file queries.sql --log new.jsonl"
        })
final class QueryCommand implements Subcommand {

    @Mixin
    private StatementOptions statements = new StatementOptions();

    @Option(names = "--log", paramLabel = "FILE", description = "Save a log of all that was read, for pqlab compare.")
    private @Nullable Path log;

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description = "Run all the statements N times, and give the median time.")
    private int repeat = 1;

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) throws IOException {
        WorkloadRun run =
                new WorkloadRun(statements.statements(), statements.catalog(csv.get(), console), statements.reader());
        if (log != null) {
            new Destination(log).requireReplaceable(OutputKind.READ_LOG, false);
        }
        List<ReadLog> logs = run.run(repeat, log != null, new Printing(console));
        if (log != null) {
            ReadLogWriter.write(logs, log);
        }
    }

    private final class Printing implements WorkloadRun.Listener {
        private final Console console;
        private @Nullable AnswerPrinter printer;

        Printing(Console console) {
            this.console = console;
        }

        @Override
        public Consumer<Batch> open(Query query) {
            if (printer != null && format.get() != OutputFormat.JSON) {
                Uncheck.run(() -> console.out().write('\n'));
            }
            printer = new AnswerPrinter(format.get(), query.resultSchema(), console.out());
            return printer;
        }

        @Override
        public void close(Cost cost, double millis) throws IOException {
            requireNonNull(printer).finish(cost, millis);
            String summary = CostText.line(cost) + String.format(Locale.ROOT, " | %.1f ms", millis);
            if (format.get() == OutputFormat.TABLE) {
                console.out().write("\n" + summary + "\n");
            }
            console.out().flush();
            if (format.get() == OutputFormat.CSV) {
                console.aside(summary);
            }
        }
    }
}
