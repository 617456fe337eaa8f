package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.document.TextGrid;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.ReadLog;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An experiment's findings: for people, view by view; for programs, one row for each read. */
public final class FindingsReport {
    private static final int MOST_QUERIES_SHOWN = 6;

    private FindingsReport() {}

    public static Document of(Findings findings) {
        List<Block> blocks =
                new ArrayList<>(List.of(new Block.Heading(findings.experiment().title())));
        blocks.addAll(blocks(findings));
        return new Document(
                blocks, ComparisonReport.rows(new LogComparison(findings.logs().values())), Map.of());
    }

    /** All that the terminal and the page both show, below the title. */
    static List<Block> blocks(Findings findings) {
        Experiment experiment = findings.experiment();
        FindingsFigures figures = new FindingsFigures(findings);
        List<Block> blocks = new ArrayList<>();
        Optional.ofNullable(experiment.about()).map(Block.Lead::new).ifPresent(blocks::add);
        if (experiment.views().isEmpty()) {
            blocks.add(new Block.Lead(Headline.of(findings)));
        }
        blocks.addAll(
                List.of(ExperimentNames.layouts(experiment), figures.files(), ExperimentNames.readers(experiment)));
        if (experiment.views().isEmpty()) {
            blocks.add(new Block.Heading("The workload, each query by its weight"));
            blocks.add(WorkloadCharts.of(findings));
            blocks.add(figures.totals(findings.logs().keySet(), List.of()));
        }
        for (Experiment.View view : experiment.views()) {
            blocks.add(new Block.Heading(view.title()));
            blocks.addAll(view.answer() == null ? List.of() : answer(findings, view.answer()));
            blocks.add(queriesOf(view, experiment));
            blocks.addAll(figures.of(view));
            blocks.addAll(view.pageMap() ? List.of(new ViewReads(findings, view).pageMaps()) : List.of());
            Optional.ofNullable(view.figures().note()).ifPresent(note -> blocks.add(Block.text(note.strip())));
        }
        String byLayout = findings.logs().values().stream()
                .filter(log -> log.answer() != null && log.answer().determinacy() == Determinacy.LAYOUT_DEPENDENT)
                .map(ReadLog::query)
                .distinct()
                .collect(Collectors.joining(", "));
        String limit = byLayout.isEmpty()
                ? ""
                : " (compared only within each layout, as the answer depends on row order: " + byLayout + ")";
        List<String> scanned = experiment.queries().keySet().stream()
                .filter(query -> !findings.answers().containsKey(query))
                .toList();
        blocks.add(Block.text(
                "The answers of all "
                        + findings.logs().values().stream()
                                .filter(log -> log.answer() != null)
                                .count() + " reads agree" + limit + "."
                        + (scanned.isEmpty()
                                ? ""
                                : " pqlab cannot run these, so they were only scanned and have no answer: "
                                        + String.join(", ", scanned) + "."),
                "A dash means that a figure does not apply to that read, or could not be counted."));
        return blocks;
    }

    /** A view that names its counters shows queries only by name, so their SQL goes above it. */
    private static Block queriesOf(Experiment.View view, Experiment experiment) {
        List<String> names =
                view.reads().stream().map(Experiment.Read::query).distinct().toList();
        return new Block.Text(
                view.figures().counters().isEmpty() || names.size() > MOST_QUERIES_SHOWN
                        ? List.of()
                        : names.stream()
                                .map(name -> name + ": "
                                        + TextGrid.sql(requireNonNull(
                                                        experiment.queries().get(name))
                                                .sql()))
                                .toList());
    }

    private static List<Block> answer(Findings findings, String query) {
        Findings.Answer answer = findings.answer(query);
        ReadLog log = findings.logs().values().stream()
                .filter(each -> each.query().equals(query))
                .findFirst()
                .orElseThrow();
        Batch rows = answer.firstRows().flat();
        DataTable<Integer> table =
                new DataTable<>(IntStream.range(0, rows.size()).boxed().toList()).outOf(answer.rows());
        for (int index = 0; index < rows.width(); index++) {
            Column column = answer.query().resultSchema().column(index);
            FlatVector values = rows.column(index).flat();
            table.column(
                    column.name(), column.type().isNumber(), row -> AnswerPrinter.cell(column.type(), values, row));
        }
        List<String> total = grandTotal(answer).stream()
                .map(sum -> sum + " in all, from " + NumberText.count(log.count(Counter.ROWS_MATCHED)) + " rows")
                .toList();
        return List.of(Block.text(TextGrid.sql(log.sql())), table, new Block.Text(total));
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
        boolean whole =
                answer.rows() == answer.firstRows().size() && query.limit() == Query.NO_LIMIT && query.offset() == 0;
        if (sums.length != 1
                || answer.rows() < 2
                || !whole
                || grouping == null
                || !grouping.having().equals(Junction.TRUE)) {
            return Optional.empty();
        }
        LongVector values = (LongVector) answer.firstRows().column(sums[0]).flat();
        BigInteger total =
                IntStream.range(0, values.size()).mapToObj(values::big).reduce(BigInteger.ZERO, BigInteger::add);
        return Optional.of(ValueText.of(query.projections().get(sums[0]).type(), new Value.Exact(total)));
    }
}
