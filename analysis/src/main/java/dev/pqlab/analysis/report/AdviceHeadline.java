package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.analysis.document.NumberText.times;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.writer.order.RowOrder;

/** Advice in a sentence or two: what to do, and what it gains. */
record AdviceHeadline(Advice advice) {
    String text() {
        int remarks = advice.basis().file().remarks().size();
        return (advice.keep() ? toKeep() : toChange())
                + (remarks == 0 ? "" : " It leaves out the " + remarks + " item(s) under \"Not understood\".");
    }

    private String toKeep() {
        double saving = cost(advice.present().usage()) - cost(advice.best().usage());
        RowOrder order = advice.present().layout().order();
        return "Keep the present layout"
                + (order instanceof RowOrder.Sorted sorted ? ", in " + sorted.orderBy() + " order. " : ". ")
                + (saving <= 0
                        ? "None that was tried costs less."
                        : "The best found saves only %s, or %s of the cost; a change must save 1 MB and 10%%."
                                .formatted(
                                        size(saving),
                                        NumberText.percent(
                                                Math.round(saving),
                                                Math.round(cost(advice.present().usage())))));
    }

    private String toChange() {
        Usage present = advice.present().unseen().measured();
        Usage best = advice.best().unseen().measured();
        RowOrder order = advice.best().layout().order();
        String lead = advice.present().layout().order() instanceof RowOrder.Sorted now
                        && (order.equals(RowOrder.AS_IS)
                                || (order instanceof RowOrder.Sorted next
                                        && (next.orderBy() + ",").startsWith(now.orderBy() + ",")))
                ? "Keep " + now.orderBy() + " order, but rewrite the table. "
                : "";
        return "%sRecommended: %s. On queries that the search never saw, it reads %s, against %s now and %s for the best conventional layout, and its cost is %s lower than now."
                .formatted(
                        lead,
                        order.spelling().words(),
                        size(best.bytes()),
                        size(present.bytes()),
                        size(advice.conventional().unseen().measured().bytes()),
                        times(cost(present), cost(best)));
    }

    private double cost(Usage usage) {
        return advice.pricing().of(usage);
    }
}
