package dev.pqlab.analysis.advise;

import dev.pqlab.analysis.advise.cost.Bill;
import dev.pqlab.analysis.advise.search.Candidate;
import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.writer.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A layout, and what the workload was measured to cost on it.
 *
 * @param layout for the present one, the nearest that pqlab can write
 * @param candidate null for the present layout
 * @param own the user's scans
 * @param unseen scans of the same shapes, with constants drawn apart from those of the search
 */
public record Contender(Layout layout, @Nullable Candidate candidate, long fileBytes, Figures own, Figures unseen) {
    /**
     * One workload on one layout.
     *
     * @param predicted from a pilot, before the layout was written whole; null for the present layout
     * @param scans the bill of each, once
     */
    public record Figures(@Nullable Bill predicted, Bill measured, List<Bill> scans) {
        Figures(@Nullable Bill predicted, List<Bill> scans, Workload workload) {
            this(predicted, Bill.total(scans, workload), scans);
        }
    }

    /** What layouts are compared by: the user's scans and the unseen ones count alike. */
    public Bill bill() {
        return own.measured().meanWith(unseen.measured());
    }
}
