package dev.pqlab.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.AdviceRequest;
import dev.pqlab.analysis.config.PriceFiles;
import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.report.AdviceReport;
import dev.pqlab.analysis.report.TablesReport;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.cost.PriceList;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.writer.Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pqlab advise}. */
@Command(
        name = "advise",
        customSynopsis = {
            "pqlab advise [OPTIONS] INPUT --workload=FILE --reader=READER --out=LAYOUT",
            "       pqlab advise [OPTIONS] --table=NAME=PATH... --workload=FILE --reader=READER --out=FOLDER"
        },
        description = "Find the best layout for your queries, and measure what it saves.",
        footer = {
            "%nExample:",
            "  pqlab advise sales.parquet --workload queries.sql --reader duckdb \\",
            "      --out sales.yaml"
        })
final class AdviseCommand implements Subcommand {

    @Parameters(
            arity = "0..1",
            paramLabel = "INPUT",
            description =
                    "The table: a file, a folder, or an Iceberg or Delta table. Without it, each --table that your queries read much of gets advice.")
    private @Nullable Path input;

    @Option(
            names = "--workload",
            required = true,
            paramLabel = "FILE",
            description =
                    "Your queries: a file of SQL, or an export of query history. The comment '-- weight: 20' makes a query count 20 times.")
    private Path workload = Path.of("");

    @Option(
            names = "--reader",
            required = true,
            paramLabel = "READER",
            completionCandidates = Choices.OfReader.class,
            description =
                    "The engine that runs the queries: spark, duckdb, pyarrow or trino. One of pqlab's own readers, or a YAML file, works too.")
    private String reader = "";

    @Option(
            names = "--request-cost",
            paramLabel = "BYTES",
            description =
                    "How many bytes one request to storage counts as: local (16KiB), s3 (1MiB), or a size. With 0, only bytes count. By default --prices decides.")
    private @Nullable String requestCost;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "LAYOUT",
            description =
                    "The layout file to write. A report, and SQL for other engines, go beside it. Without INPUT, name a folder.")
    private Path out = Path.of("");

    @Option(
            names = "--table",
            paramLabel = "NAME[=PATH]",
            description =
                    "NAME is what the SQL calls the input. NAME=PATH gives another table that the SQL joins. May be repeated.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Also find the best layouts for keeping up to N copies of the table.")
    private int replicas = 1;

    @Option(
            names = "--codec",
            paramLabel = "CODEC",
            completionCandidates = Choices.OfCodec.class,
            description = "The codec of the new layout (default: zstd).")
    private String codec = Codec.ZSTD.label();

    @Option(
            names = "--sample-rows",
            paramLabel = "N",
            description = "Measure with up to N rows, as far as the heap allows (default: 8,388,608, or 700 MB).")
    private @Nullable Integer sampleRows;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Another seed gives other samples and test values (default: 1).")
    private long seed = 1;

    @Option(names = "--details", description = "Also print the reasons, the other layouts and each query's change.")
    private boolean details;

    @Option(names = "--overwrite", description = "Replace files at --out even if you made or edited them.")
    private boolean overwrite;

    @Mixin
    private PricesOption prices = new PricesOption();

    @Mixin
    private FormatOption format = new FormatOption();

    @Mixin
    private CsvFlags csv = new CsvFlags();

    @Override
    public void run(Console console) throws IOException {
        Optional<PriceList> given = prices.given();
        Long cost = requestCost == null ? null : Pricing.parseRequestCost(requestCost);
        List<String> names = TableOptions.ownNames(tables);
        if (input == null && (tables.isEmpty() || !names.isEmpty())) {
            throw new BadRequestException("give the INPUT to advise on, or each table as --table NAME=PATH");
        }
        AdviceRequest request = new AdviceRequest(
                new TableSource(requireNonNullElse(input, out), csv.get(), console::note),
                workload,
                names,
                TableOptions.others(tables),
                new AdviceRequest.Goal(
                        Workbench.reader(reader),
                        cost,
                        Codec.named(codec),
                        replicas,
                        given.orElseGet(
                                () -> PriceFiles.suiting(requireNonNullElse(cost, Pricing.LOCAL_REQUEST_COST)))),
                sampleRows,
                seed,
                out);
        if (input == null) {
            console.print(
                    TablesReport.of(TerminalProgress.showing(
                            progress -> new Workbench(progress, overwrite).adviseOnAll(request))),
                    format);
            return;
        }
        Advice advice = TerminalProgress.showing(progress -> new Workbench(progress, overwrite).advise(request));
        console.print(details ? AdviceReport.inDetail(advice) : AdviceReport.of(advice), format);
        if (format.get() == OutputFormat.CSV) {
            advice.basis().file().remarks().forEach(remark -> console.note(remark.toString()));
            advice.withheldRecipes().values().forEach(cause -> console.note("A recipe is withheld: " + cause));
        }
        console.note("The report is " + new AdviceFiles(out).report()
                + ". It has the reasons, which --details also prints.");
    }
}
