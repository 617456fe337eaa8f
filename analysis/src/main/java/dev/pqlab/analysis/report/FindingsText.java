package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.Value;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.rows.RowTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An experiment's findings for a terminal, view by view. */
public final class FindingsText {
    private final Findings findings;
    private final FindingsFigures figures;
    private final Writer out;

    private FindingsText(Findings findings, Writer out) {
        this.findings = findings;
        this.out = out;
        figures = new FindingsFigures(findings);
    }

    public static void print(Findings findings, Writer out) throws IOException {
        new FindingsText(findings, out).print();
    }

    private void print() throws IOException {
        Experiment experiment = findings.experiment();
        heading(experiment.title());
        out.write(figures.files());
        if (experiment.views().isEmpty()) {
            summary();
        }
        for (Experiment.View view : experiment.views()) {
            out.write('\n');
            heading(view.title());
            if (view.answer() != null) {
                answer(view.answer());
            }
            Set<List<String>> shown = new HashSet<>();
            List<ReadLog> logs = view.reads().stream()
                    .map(findings::log)
                    .filter(log -> shown.add(List.of(log.query(), log.layout(), readerOf(log))))
                    .toList();
            Experiment.Figures wanted = view.figures();
            if (!logs.isEmpty()) {
                out.write((view.answer() == null ? "" : "\n") + figures.of(view).orElseGet(() -> costs(view, logs)));
            }
            if (view.pageMap()) {
                pageMaps(logs);
            }
            if (wanted.note() != null) {
                out.write("\n" + TextGrid.printable(wanted.note().strip()) + "\n");
            }
        }
        List<String> byLayout = findings.logs().values().stream()
                .filter(log -> requireNonNull(log.answer()).determinacy() == Determinacy.LAYOUT_DEPENDENT)
                .map(ReadLog::query)
                .distinct()
                .toList();
        out.write(
                "\nOf %s reads, no two disagree%s.\nA dash is a counter that the read cannot observe or does not have.\n"
                        .formatted(
                                findings.logs().size(),
                                byLayout.isEmpty()
                                        ? ""
                                        : " (compared only within each layout, as the answer depends on row order: "
                                                + String.join(", ", byLayout) + ")"));
    }

    private void summary() throws IOException {
        out.write('\n');
        heading("The workload, each query by its weight");
        out.write(figures.totals(findings.logs().keySet(), List.of()) + "\n" + Headline.of(findings) + "\n");
    }

    private void heading(String title) throws IOException {
        out.write("== " + TextGrid.printable(title) + " ==\n\n");
    }

    private void answer(String name) throws IOException {
        Findings.Answer answer = findings.answer(name);
        ReadLog log = findings.logs().values().stream()
                .filter(each -> each.query().equals(name))
                .findFirst()
                .orElseThrow();
        out.write(TextGrid.sql(log.sql()) + "\n\n");
        AnswerPrinter printer =
                AnswerPrinter.of(OutputFormat.TABLE, answer.query().resultSchema(), out);
        printer.accept(answer.firstRows());
        printer.finish(log.trace().total(), 0);
        if (answer.rows() > answer.firstRows().size()) {
            out.write("... and "
                    + CostText.count(answer.rows() - answer.firstRows().size()) + " more rows\n");
        } else {
            out.write(grandTotal(answer)
                    .map(total -> "\n" + total + " in all, from "
                            + CostText.count(log.trace().total().get(Counter.ROWS_MATCHED)) + " rows\n")
                    .orElse(""));
        }
    }

    /** The total of an answer's only exact sum, if the answer shows every group. */
    private static Optional<String> grandTotal(Findings.Answer answer) {
        Query query = answer.query();
        Query.Grouping grouping = query.grouping();
        int[] sums = IntStream.range(0, query.names().size())
                .filter(column -> query.projections().get(column) instanceof Aggregate sum
                        && sum.kind() == Aggregate.Kind.SUM
                        && !sum.distinct()
                        && !sum.isApproximate())
                .toArray();
        if (sums.length != 1
                || answer.rows() < 2
                || grouping == null
                || !grouping.having().equals(Junction.TRUE)
                || query.limit() != Query.NO_LIMIT
                || query.offset() > 0) {
            return Optional.empty();
        }
        LongVector values = (LongVector) answer.firstRows().column(sums[0]).flat();
        BigInteger total =
                IntStream.range(0, values.size()).mapToObj(values::big).reduce(BigInteger.ZERO, BigInteger::add);
        return Optional.of(ValueText.of(query.projections().get(sums[0]).type(), new Value.Exact(total)));
    }

    private String costs(Experiment.View view, List<ReadLog> logs) {
        CostGrid grid = new CostGrid();
        if (varies(logs, ReadLog::query)) {
            boolean byFilter = logs.stream().map(this::filterOf).distinct().count()
                    == logs.stream().map(ReadLog::query).distinct().count();
            grid.label(byFilter ? "Filter" : "Query", byFilter ? this::filterOf : ReadLog::query);
            grid.measures(List.of(new CostText.Measure(Counter.ROWS_MATCHED, null)));
        }
        if (varies(logs, ReadLog::layout) || !varies(logs, ReadLog::query)) {
            grid.label("Layout", ReadLog::layout);
        }
        grid.label("Reader", this::readerOf);
        if (view.pageMap()) {
            grid.figure("Filter pages skipped", this::filterPagesSkipped);
        }
        grid.measures(CostText.LOGICAL.subList(0, 1));
        Integer decimals = view.gainDecimals();
        if (decimals != null) {
            grid.figure("Gain", log -> {
                ReadLog baseline = logs.stream()
                        .filter(each -> each.query().equals(log.query()))
                        .findFirst()
                        .orElseThrow();
                return CostText.gain(baseline.trace().total(), log.trace().total(), Counter.VALUES_READ, decimals);
            });
        }
        grid.measures(CostText.LOGICAL.subList(1, CostText.LOGICAL.size()));
        grid.measures(CostText.PHYSICAL);
        return grid.render(logs);
    }

    private static boolean varies(List<ReadLog> logs, Function<ReadLog, String> part) {
        return logs.stream().map(part).distinct().count() > 1;
    }

    private ScanSpec scanOf(ReadLog log) {
        return findings.answer(log.query()).query().scan();
    }

    private String filterOf(ReadLog log) {
        return scanOf(log).filter().isEmpty()
                ? "(none)"
                : scanOf(log).filter().stream()
                        .map(ScanSpec.Conjunct::sql)
                        .distinct()
                        .collect(Collectors.joining(" AND "));
    }

    /** Every reader scans a row file in the same way, unless it fetches rows by their offsets. */
    private String readerOf(ReadLog log) {
        boolean rowFile = requireNonNull(findings.experiment().layouts().get(log.layout()))
                        .layout()
                        .format()
                != FileFormat.PARQUET;
        return rowFile
                        && findings.experiment().readers().size() > 1
                        && !log.trace().setup().containsKey(RowTable.OFFSETS_STEP)
                ? "row scan"
                : log.reader();
    }

    private String filterPagesSkipped(ReadLog log) {
        long read = 0;
        long total = 0;
        for (int slot : scanOf(log).filterSlots().stream().toArray()) {
            Cost cost = log.trace()
                    .columns()
                    .getOrDefault(scanOf(log).columns().get(slot).name(), new Cost(Map.of()));
            Long pagesRead = cost.get(Counter.PAGES_READ);
            Long pages = cost.get(Counter.PAGES_TOTAL);
            if (pagesRead == null || pages == null) {
                return CostText.count(null);
            }
            read += pagesRead;
            total += pages;
        }
        return CostText.count(total - read) + " of " + CostText.count(total);
    }

    private void pageMaps(List<ReadLog> logs) throws IOException {
        TextGrid grid = new TextGrid(List.of("Read", "Column", "Pages"), List.of(false, false, false));
        for (ReadLog log : logs) {
            String label =
                    (varies(logs, ReadLog::query) ? log.query() + ", " : "") + log.layout() + ", " + log.reader();
            for (String column : log.trace().columns().keySet()) {
                grid.add(List.of(label, column, PageMapText.of(log.trace(), column)));
                label = "";
            }
        }
        out.write("\n" + grid.takeLines() + "\n" + PageMapText.legend() + "\n");
    }
}
