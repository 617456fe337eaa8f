package dev.pqlab.analysis.explain;

import static dev.pqlab.analysis.document.NumberText.percent;

import dev.pqlab.analysis.explain.Explanation.Cause;
import dev.pqlab.analysis.explain.Explanation.Diagnosis;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.Wording;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Obstacle;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.PushedFilter;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.Trait;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.profile.Clustering;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Says whether the wording, the metadata, the reader or the layout kept one condition from dropping more. */
record Diagnoser(
        ScanSpec spec,
        Condition condition,
        String sql,
        List<String> columns,
        TableProfile table,
        ReaderProfile reader,
        long matchingRows) {
    /**
     * A condition that keeps no more than this share of the table beyond its matches leaves nothing worth a rewrite.
     */
    private static final double NEGLIGIBLE_SHARE = 0.05;

    /** The trace is of the condition alone under this reader. The function scans it with another. */
    List<Diagnosis> diagnose(Trace trace, Function<Engine, Trace> scan) {
        if (!table.hasParquet() && !columns.isEmpty()) {
            return List.of(new Diagnosis(
                    Cause.ROW_FORMAT,
                    String.join(" and ", table.formatTitles())
                            + " keeps no min and max, so every row of a file is read",
                    "write the table as Parquet"));
        }
        Trace best = reader.equals(ReaderProfile.FULL) ? trace : scan.apply(ReaderProfile.FULL.engine());
        ReaderDiagnoser ofReader = new ReaderDiagnoser(condition, spec.columns(), table, reader);
        List<ColumnProfile> stored = columns.stream()
                .flatMap(name -> table.column(name).stream())
                .filter(column -> column.chunks() > 0)
                .toList();
        boolean wasteful = trace.total().get(Counter.ROWS_KEPT) != null
                && isWasteful(trace.total().known(Counter.ROWS_KEPT));
        List<Diagnosis> found = new ArrayList<>(
                wasteful && condition.canBeJudged() && !stored.isEmpty() ? ofReader.obstacles() : List.of());
        if (!found.isEmpty() && !ofReader.isPushedAtAll()) {
            // No layout helps until the obstacle is gone.
            boolean unsorted = columns.size() == 1 && isWasteful(best.total().known(Counter.ROWS_KEPT));
            return found.stream()
                    .map(each -> unsorted
                            ? new Diagnosis(
                                    each.cause(),
                                    each.finding(),
                                    each.cure() + ". The rows must then also be in order of " + columns.get(0))
                            : each)
                    .toList();
        }
        if (wasteful && reader.engine().has(Trait.NULLS_STOP_SKIPPING)) {
            ofReader.nulls(trace, scan.apply(reader.engine().lacking(Trait.NULLS_STOP_SKIPPING)), columns)
                    .ifPresent(found::add);
        }
        ofReader.missingTechniques(trace, best).ifPresent(found::add);
        long kept = best.total().known(Counter.ROWS_KEPT);
        String share = percent(matchingRows, table.rows()) + " of the rows match, and "
                + (Objects.equals(trace.total().get(Counter.ROWS_KEPT), kept)
                        ? percent(kept, table.rows()) + " are read"
                        : "even the best reader reads " + percent(kept, table.rows()));
        if (isWasteful(kept)) {
            found.addAll(ofTable(stored, share));
        } else if (found.isEmpty()) {
            found.add(
                    wasteful
                            ? new Diagnosis(
                                    Cause.READER,
                                    "%s. But %s reads %s, since it cannot use all of this condition"
                                            .formatted(
                                                    share,
                                                    reader.engine().title(),
                                                    percent(trace.total().known(Counter.ROWS_KEPT), table.rows())),
                                    "sort by the column, and compare it with constants, in ranges or short lists")
                            : new Diagnosis(
                                    Cause.NOTHING_TO_GAIN,
                                    share + ", so there is little more to skip",
                                    "none is needed"));
        }
        return found;
    }

    private boolean isWasteful(long keptRows) {
        return keptRows - matchingRows > NEGLIGIBLE_SHARE * table.rows();
    }

    /** What would keep any reader from dropping more. */
    private List<Diagnosis> ofTable(List<ColumnProfile> stored, String share) {
        List<Diagnosis> found = new ArrayList<>();
        if (stored.isEmpty() && !columns.isEmpty() && !condition.canBeJudged()) {
            found.add(new Diagnosis(
                    Cause.NO_STATISTICS,
                    "a struct, list or map has no statistics of its own",
                    "store what the condition tests as a column, and sort by it"));
        } else if (!condition.canBeJudged()) {
            found.add(wording());
        } else if (stored.size() == 1
                && 2 * stored.get(0).unboundedByNaN() > stored.get(0).chunks()) {
            found.add(new Diagnosis(
                    Cause.HIDDEN_NAN,
                    "%s holds a NaN in %d of %d row groups, and those have no min and max"
                            .formatted(
                                    stored.get(0).column().name(),
                                    stored.get(0).unboundedByNaN(),
                                    stored.get(0).chunks()),
                    "store null in place of NaN, or sort by that column so that the NaNs lie together"));
        } else if (stored.stream().allMatch(column -> column.withStatistics() == 0 && column.withPageIndex() == 0)) {
            found.add(
                    stored.stream().anyMatch(ColumnProfile::isInt96)
                            ? new ObstacleText(reader.engine())
                                    .of(new Obstacle.OfType(String.join(", ", columns), Pushdown.StoredAs.INT96))
                            : noStatistics(String.join(", ", columns), "any"));
        } else if (stored.size() == 1
                && columns.size() == 1
                && stored.get(0).mayHideNaN()
                && choosesNaN()
                && !reader.engine().has(Trait.ASSUMES_NO_NAN)) {
            found.add(new Diagnosis(
                    Cause.HIDDEN_NAN,
                    share + ". NaN is above every number, and so matches. The statistics of " + columns.get(0)
                            + " do not say that there is none",
                    "add an upper bound, such as AND " + columns.get(0)
                            + " <= 1e308, or rewrite the file with pqlab, which counts NaNs"));
        } else {
            stored.forEach(column -> found.addAll(layout(column, share)));
        }
        return found;
    }

    /** A reader that skips nothing is told what would help one that does. */
    private boolean wouldProbe() {
        Engine engine = reader.engine();
        return !engine.uses(Technique.ROW_GROUP_STATISTICS)
                || (engine.uses(Technique.BLOOM_FILTER)
                        && new PushedFilter(engine, Pushdown.Level.BLOOM_FILTER, spec.columns()::get)
                                .takesWhole(condition));
    }

    private boolean choosesNaN() {
        FlatVector nan =
                RunVector.of(ColumnType.DOUBLE, new Value.Real(Double.NaN), 1).single();
        return condition.slots().cardinality() == 1
                && !condition.canFail()
                && Evaluator.over(condition.slots().nextSetBit(0), nan).marksOf(condition)[0] == 1;
    }

    private Diagnosis wording() {
        return new Diagnosis(
                Cause.WORDING,
                "the min and max of " + String.join(" and ", columns)
                        + " say nothing about this expression, so nothing can be skipped by it",
                "compare a plain column with constants, "
                        + (sql.contains(" LIKE ")
                                        && reader.engine()
                                                .pushdown()
                                                .takes(Pushdown.Level.STATISTICS, Wording.LIKE_PREFIX)
                                ? "start a LIKE pattern with fixed text, "
                                : "")
                        + "or store the expression as a column and sort by it");
    }

    private static Diagnosis noStatistics(String column, String where) {
        return new Diagnosis(
                Cause.NO_STATISTICS,
                column + " has no statistics that can be trusted in " + where + " of its row groups",
                "rewrite the file with statistics on");
    }

    private List<Diagnosis> layout(ColumnProfile column, String share) {
        String name = column.column().name();
        String key = SqlStatement.nameInSql(name);
        List<Diagnosis> found = new ArrayList<>();
        if (column.withStatistics() < column.chunks()) {
            found.add(noStatistics(name, String.valueOf(column.chunks() - column.withStatistics())));
        }
        Optional<Clustering> clustering = column.clustering();
        boolean usesPages =
                reader.engine().uses(Technique.PAGE_INDEX) || !reader.engine().uses(Technique.ROW_GROUP_STATISTICS);
        String unit = usesPages && column.withPageIndex() > 0 ? "pages" : "row groups";
        if (condition instanceof InSet nulls && nulls.set().cuts().isEmpty()) {
            found.add(new Diagnosis(
                    Cause.NOT_CLUSTERED,
                    share + ". The nulls of " + name + " share their " + unit + " with its values",
                    "sort by " + key + ", or by " + key + " IS NULL"));
        } else if (clustering.isPresent() && !clustering.get().isClustered()) {
            boolean lookup = condition instanceof InSet test
                    && test.set().points().isPresent()
                    && wouldProbe()
                    && column.withBloomFilter() == 0
                    && !column.encodings().equals(Set.of("dictionary"));
            found.add(new Diagnosis(
                    Cause.NOT_CLUSTERED,
                    "%s. The rows are not in order of %s, so about %s%% of the %s could hold any one value"
                            .formatted(
                                    share,
                                    name,
                                    Math.round(100 * clustering.get().overlap()),
                                    unit),
                    "sort by " + key + (lookup ? ", or add a bloom filter on it" : "")));
        } else if (!condition.isPlain() && clustering.isPresent() && columns.size() > 1) {
            found.add(new Diagnosis(
                    Cause.NOT_CLUSTERED,
                    share + ". The rows that meet the whole condition do not lie together",
                    "sort by the condition itself"));
        } else if (columns.size() == 1 || clustering.isEmpty()) {

            found.add(new Diagnosis(
                    Cause.TOO_COARSE,
                    "%s. The %s of %s are so large that each holds many rows which do not match"
                            .formatted(share, unit, name),
                    clustering.isEmpty()
                            ? "sort by " + key + " and write smaller " + unit
                            : "write smaller " + unit + (condition.isPlain() ? "" : ", or sort by the expression")));
        }
        if (usesPages && column.withPageIndex() < column.chunks()) {
            found.add(new Diagnosis(
                    Cause.NO_PAGE_INDEX,
                    name + " has no page index" + (column.withPageIndex() == 0 ? "" : " in some row groups")
                            + ", so only whole row groups can be skipped",
                    "rewrite the file with a page index"));
        }
        return found;
    }
}
