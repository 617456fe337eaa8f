package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.document.NumberText;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.reader.log.Counter;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The finding of an experiment in a sentence or two: the layout that fetches least, against the first one listed. */
final class Headline {
    private Headline() {}

    static String of(Findings findings) {
        String reader = findings.mainReader();
        List<String> layouts = List.copyOf(findings.experiment().layouts().keySet());
        ToLongFunction<String> bytes =
                layout -> requireNonNull(findings.workload(layout, reader, Counter.BYTES_FETCHED));
        String first = layouts.get(0);
        String best = Collections.min(layouts, Comparator.comparingLong(bytes));
        String lead = "With reader %s, layout %s fetches %s for the workload"
                .formatted(reader, best, NumberText.size(bytes.applyAsLong(best)));
        if (best.equals(first)) {
            return lead + (layouts.size() == 1 ? "." : ", and no other layout fetches less.");
        }
        Set<String> queries = findings.experiment().queries().keySet();
        long worse = queries.stream()
                .filter(query -> findings.bytes(new Experiment.Read(query, best, reader))
                        > findings.bytes(new Experiment.Read(query, first, reader)))
                .count();
        return lead
                + ". That is the least of the %s layouts, and %s of the %s that %s fetches. %s"
                        .formatted(
                                layouts.size(),
                                NumberText.percent(bytes.applyAsLong(best), bytes.applyAsLong(first)),
                                NumberText.size(bytes.applyAsLong(first)),
                                first,
                                worse == 0
                                        ? "No query costs more on it."
                                        : "%s of the %s queries cost%s more on it."
                                                .formatted(worse, queries.size(), worse == 1 ? "s" : ""));
    }
}
