package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.PartitionAdvice;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.reader.history.QueryHistory;
import dev.pqlab.reader.workload.ParsedHistory;
import dev.pqlab.reader.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What advice rests on: the scans, the prices, and how much of the table was measured. */
final class AdviceMethod {
    private AdviceMethod() {}

    static Block of(Advice advice) {
        Advice.Basis basis = advice.basis();
        Workload all = basis.file().workload();
        List<String> lines = new ArrayList<>();
        lines.add("Table %s has %s%s. Your SQL reads it in %s.%s"
                .formatted(
                        String.join(" or ", basis.file().table()),
                        advice.format() == null ? "" : "about ",
                        counted(basis.tableRows(), "row"),
                        counted(all.size(), "different way"),
                        basis.own().size() < all.size()
                                ? " A weighted choice of " + basis.own().size() + " stands for all."
                                : ""));
        QueryHistory history = basis.file().history();
        history.rate()
                .ifPresent(rate -> lines.add(String.format(
                        Locale.ROOT,
                        "The log covers %,.1f days, with %,.0f statements a day. The figures above are for all of it.",
                        rate.days(),
                        rate.statementsPerDay())));
        if (history.leftOut() > 0) {
            lines.add("Statements that failed, had not finished or came from a cache are left out: "
                    + count((long) history.leftOut()) + ".");
        }
        if (history.runs().stream().map(QueryHistory.Run::statement).distinct().count() > ParsedHistory.MOST_PARSED) {
            lines.add("Of the different statements that mention the table, a weighted choice of up to "
                    + count((long) ParsedHistory.MOST_PARSED) + " stands for all.");
        }
        lines.add("Layouts are ranked by the bytes that reader %s fetches.%s"
                .formatted(
                        advice.request().goal().reader().name(),
                        advice.pricing().requestCost() == 0
                                ? ""
                                : " Large footers count too, and each request counts as %s (--request-cost)."
                                        .formatted(size(advice.pricing().requestCost()))));
        lines.add(Estimates.basis(
                advice.request().goal().prices(),
                advice.request().goal().reader().engine().cpu() != null));
        PartitionAdvice partitions = advice.partitions();
        if (partitions != null) {
            lines.add("The table has %s by %s. Every layout keeps them."
                    .formatted(counted(partitions.count(), "partition"), LayoutText.of(partitions.keys())));
            lines.add(
                    partitions.fitted().contains(partitions.tested())
                            ? "The search saw " + partitions.tested()
                                    + ". No other partition is large enough to test on."
                            : "The search saw %s. The queries with other values were measured on %s, and yours on all of these. They stand for the other partitions, scaled by size."
                                    .formatted(String.join(", ", partitions.fitted()), partitions.tested()));
        }
        lines.add("%s were ranked on a sample. The best were written and measured %s."
                .formatted(
                        counted(basis.ordersTried(), "order"),
                        basis.isWhole()
                                ? "with all the rows"
                                : "with " + NumberText.percent(basis.sampledRows(), basis.rowsOfSampledParts())
                                        + " of the rows"));
        if (!basis.isWhole()) {
            lines.add(
                    "The present layout was measured on some of its row groups. All figures are scaled up, and can be off by a third or more. --sample-rows measures with more rows.");
        }
        if (basis.inStretches()) {
            lines.add(
                    "The table is remote, so the sample is from evenly spaced runs of rows. The present layout's figures are the most that its min and max allow.");
        }
        lines.add("The test with other values has %s like yours, with the same weights."
                .formatted(counted(basis.unseen().size(), "read")));
        lines.add(
                "\"Matching rows alone\" is what those rows take in the columns that each query needs. No layout can read much less.");
        return new Block.Section("How this was measured", new Block.Text(lines));
    }
}
