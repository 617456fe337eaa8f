package dev.pqlab.analysis.inspect;

import dev.pqlab.reader.cost.Usage;
import java.util.List;

/**
 * One thing that is wrong with how a table is stored.
 *
 * @param evidence what was found, as sentences
 * @param cure what to do, as sentences
 * @param savings what the checkup's command changes
 * @param waste what the problem adds to one query, by which findings are ranked
 * @param curedByRewrite false if only the table's writer can cure it
 */
public record Finding(
        Problem problem, String evidence, String cure, List<Saving> savings, Usage waste, boolean curedByRewrite) {
    Finding(Problem problem, String evidence, String cure, Usage waste, Saving... savings) {
        this(problem, evidence, cure, List.of(savings), waste, true);
    }

    /** The same finding, for which the checkup has no command and so promises nothing. */
    Finding leftToWriter() {
        return new Finding(problem, evidence, cure, List.of(), waste, false);
    }
}
