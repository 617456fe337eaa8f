package dev.pqlab.analysis.explain;

import static dev.pqlab.analysis.document.NumberText.percent;

import dev.pqlab.analysis.explain.Explanation.Cause;
import dev.pqlab.analysis.explain.Explanation.Diagnosis;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Wording;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Obstacle;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.PushedFilter;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.profile.TableProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Says what it is about a reader that keeps one condition from dropping more.
 *
 * @param columns the column at each slot
 */
record ReaderDiagnoser(Condition condition, List<Column> columns, TableProfile table, ReaderProfile reader) {
    /** What keeps the engine from pushing down the condition as it stands. */
    List<Diagnosis> obstacles() {
        List<Obstacle> found = new ArrayList<>();
        if (reader.engine().uses(Technique.ROW_GROUP_STATISTICS)) {
            pushed(found::add);
        }
        // A pattern is a range and a test of the rest. Only the range could skip.
        if (found.contains(new Obstacle.OfWording(Wording.LIKE_START))
                || (condition instanceof Junction junction && junction.all())) {
            found.removeIf(obstacle -> obstacle.equals(new Obstacle.OfWording(Wording.LIKE_PATTERN))
                    || obstacle.equals(new Obstacle.OfFunction("like")));
        }
        return found.stream()
                .distinct()
                .map(new ObstacleText(reader.engine())::of)
                .distinct()
                .toList();
    }

    /** Whether the engine judges min and max by any part of the condition, so that a better layout could help it. */
    boolean isPushedAtAll() {
        return !pushed(ignored -> {}).equals(Junction.TRUE);
    }

    private Condition pushed(Consumer<Obstacle> obstacles) {
        return new PushedFilter(
                        reader.engine().lacking(Trait.ADDS_NOT_NULL),
                        Pushdown.Level.STATISTICS,
                        columns::get,
                        obstacles)
                .of(condition);
    }

    /** The other trace is by the same engine, had it no trouble with nulls. */
    Optional<Diagnosis> nulls(Trace trace, Trace withoutTrouble, List<String> names) {
        String tested = names.stream().map(SqlStatement::nameInSql).collect(Collectors.joining(", "));
        return trace.total().known(Counter.ROWS_KEPT) <= withoutTrouble.total().known(Counter.ROWS_KEPT)
                ? Optional.empty()
                : Optional.of(new Diagnosis(
                        Cause.READER,
                        "%s does not skip a row group that has a null in %s"
                                .formatted(reader.engine().title(), tested),
                        "sort by %s, so that the nulls lie together; or store a value in their place"
                                .formatted(tested)));
    }

    /** The techniques that reader full skips by, and this reader lacks. */
    Optional<Diagnosis> missingTechniques(Trace trace, Trace best) {
        // A library that decides for itself does not say how many rows it kept.
        if (trace.total().get(Counter.ROWS_KEPT) == null) {
            Long pages = trace.total().get(Counter.PAGES_READ);
            Long bestPages = best.total().get(Counter.PAGES_READ);
            boolean more =
                    trace.total().known(Counter.ROW_GROUPS_READ) > best.total().known(Counter.ROW_GROUPS_READ)
                            || (pages != null && bestPages != null && pages > bestPages);
            return more
                    ? Optional.of(new Diagnosis(
                            Cause.READER,
                            "the stock reader fetches pages that reader full does not",
                            condition.isPlain() ? "use reader full" : ObstacleText.PLAIN_WORDING))
                    : Optional.empty();
        }
        Engine engine = reader.engine();
        List<String> unused = best.skips().stream()
                .flatMap(skip -> techniqueOf(skip.reason()).stream())
                .filter(technique -> !engine.uses(technique))
                .distinct()
                .sorted()
                .map(technique -> technique.label().replace('_', ' '))
                .toList();
        if (trace.total().known(Counter.ROWS_KEPT) <= best.total().known(Counter.ROWS_KEPT)
                || (unused.isEmpty() && !engine.techniques().isEmpty())) {
            return Optional.empty();
        }
        String finding = "reader %s reads %s of the rows, where %s would be enough. It does not use: %s"
                .formatted(
                        reader.name(),
                        percent(trace.total().known(Counter.ROWS_KEPT), table.rows()),
                        percent(best.total().known(Counter.ROWS_KEPT), table.rows()),
                        unused.isEmpty() ? "row positions" : String.join(", ", unused));
        String cure = !engine.uses(Technique.ROW_GROUP_STATISTICS)
                ? "use a reader that does, such as full"
                : engine.uses(Technique.PAGE_INDEX)
                        ? "sort the rows by the column"
                        : "this reader skips whole row groups, and never single pages. Make the row groups smaller, with the rows sorted by the column";
        return Optional.of(new Diagnosis(Cause.READER, finding, cure));
    }

    private static Optional<Technique> techniqueOf(Skip.Reason reason) {
        return Optional.ofNullable(
                switch (reason) {
                    case PARTITION -> Technique.PARTITIONS;
                    case FILE_STATISTICS, ROW_GROUP_STATISTICS -> Technique.ROW_GROUP_STATISTICS;
                    case PAGE_INDEX -> Technique.PAGE_INDEX;
                    case DICTIONARY -> Technique.DICTIONARY_FILTER;
                    case BLOOM_FILTER -> Technique.BLOOM_FILTER;
                    default -> null;
                });
    }
}
