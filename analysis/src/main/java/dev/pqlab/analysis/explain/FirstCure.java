package dev.pqlab.analysis.explain;

import dev.pqlab.analysis.explain.Explanation.Cause;
import dev.pqlab.analysis.explain.Explanation.ConditionPart;
import dev.pqlab.analysis.rewrite.RewriteCommand;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.snapshot.Snapshot;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The one change to try first for a whole scan. A table has only one order, so that goes to the condition that matches fewest rows.
 *
 * @param command empty if the table should be left as it is
 */
public record FirstCure(String advice, String command) {
    /** With so many blocks, those at the two ends of a range are a negligible share of the table. */
    private static final int BLOCKS = 64;

    private static final int FEWEST_GROUP_ROWS = 8_192;
    private static final int MOST_GROUP_ROWS = 122_880;
    private static final int FEWEST_PAGE_ROWS = 1_024;
    private static final int MOST_PAGE_ROWS = 20_000;

    /** Empty if no condition would gain by another order or by smaller blocks. There is a part for each of the scan's conditions. */
    static Optional<FirstCure> of(Snapshot table, long rows, ScanSpec spec, List<ConditionPart> parts, Engine engine) {
        Set<Cause> ofLayout = Set.of(Cause.NOT_CLUSTERED, Cause.TOO_COARSE);
        Predicate<ConditionPart> curable =
                part -> part.diagnoses().stream().anyMatch(found -> ofLayout.contains(found.cause()));
        if (parts.stream().noneMatch(curable) || table.format() == TableFormat.DELTA) {
            return Optional.empty();
        }
        ConditionPart narrowest = parts.stream()
                .filter(curable.or(
                        part -> part.diagnoses().stream().allMatch(found -> found.cause() == Cause.NOTHING_TO_GAIN)))
                .min(Comparator.comparingLong(ConditionPart::matchingRows))
                .orElseThrow();
        if (!curable.test(narrowest)) {
            return Optional.of(new FirstCure(
                    "The table already suits " + narrowest.sql()
                            + ", which matches fewest rows. Sorting by another column could undo that.",
                    ""));
        }
        BitSet slots = spec.stored(
                spec.filter().get(parts.indexOf(narrowest)).condition().slots());
        if (slots.cardinality() != 1) {
            return Optional.empty();
        }
        String column = spec.columns().get(slots.nextSetBit(0)).name();
        long block = Long.highestOneBit(Math.max(1, rows / BLOCKS));
        boolean skipsPages = engine.uses(Technique.PAGE_INDEX) || !engine.uses(Technique.ROW_GROUP_STATISTICS);
        Map.Entry<String, String> size = skipsPages
                ? Map.entry("page-rows", String.valueOf(Math.max(FEWEST_PAGE_ROWS, Math.min(MOST_PAGE_ROWS, block))))
                : Map.entry(
                        "row-group-rows",
                        String.valueOf(Math.max(FEWEST_GROUP_ROWS, Math.min(MOST_GROUP_ROWS, block))));
        return Optional.of(new FirstCure(
                "Sort by %s%s, in %s that are small enough to skip. That can make other queries worse; pqlab advise weighs them all."
                        .formatted(
                                column,
                                parts.size() > 1 ? ", whose condition matches fewest rows" : "",
                                skipsPages ? "pages" : "row groups"),
                RewriteCommand.of(
                        table,
                        RewriteCommand.partitionKeysOf(table),
                        List.of(Map.entry("sort", SqlStatement.nameInSql(column)), size))));
    }
}
