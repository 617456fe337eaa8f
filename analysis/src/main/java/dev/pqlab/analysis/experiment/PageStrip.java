package dev.pqlab.analysis.experiment;

import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.Skip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one read did with the pages of one column. If the column has very many, each cell stands for several, and shows the most
 * that happened to any of them.
 *
 * @param places for each cell, which pages it is and what their min and max are
 * @param read how many of all the pages were fetched
 */
public record PageStrip(String column, List<String> places, List<Outcome> cells, long pages, long read) {
    /**
     * What became of a page.
     *
     * @param reason null unless it was skipped
     * @param conditions the SQL of those that decided it; empty if the query has no filter
     */
    public record Outcome(PageFate fate, Skip.@Nullable Reason reason, List<String> conditions) {}
}
