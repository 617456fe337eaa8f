package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.ReadLog;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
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
            ViewReads reads = new ViewReads(findings, view);
            if (!view.reads().isEmpty()) {
                out.write((view.answer() == null ? "" : "\n") + figures.of(view).orElseGet(reads::costs));
            }
            if (view.pageMap()) {
                out.write("\n" + reads.pageMaps());
            }
            String note = view.figures().note();
            if (note != null) {
                out.write("\n" + TextGrid.printable(note.strip()) + "\n");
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
}
