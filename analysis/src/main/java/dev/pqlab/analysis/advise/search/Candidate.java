package dev.pqlab.analysis.advise.search;

import dev.pqlab.analysis.advise.cost.Arrangement;
import dev.pqlab.analysis.advise.cost.Lab;
import dev.pqlab.analysis.advise.cost.Pilot;
import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.writer.Layout;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A layout that has been piloted.
 *
 * @param sqlOrder null for a curve, which SQL has no short way to say
 * @param cost predicted for the queries that candidates are chosen by
 */
public record Candidate(
        Layout layout, Arrangement arranged, @Nullable SqlOrder sqlOrder, double cost) {
    static Candidate piloted(
            Lab lab, Workload workload, Layout layout, Arrangement arranged, @Nullable SqlOrder sqlOrder) {
        return new Candidate(
                layout,
                arranged,
                sqlOrder,
                lab.pricing().of(new Pilot(lab, arranged, layout, workload, 1).predict(layout, workload)));
    }

    /** Of equals, the first. */
    static Candidate cheapest(Stream<Candidate> candidates) {
        return candidates
                .reduce((best, next) -> next.cost < best.cost ? next : best)
                .orElseThrow();
    }
}
