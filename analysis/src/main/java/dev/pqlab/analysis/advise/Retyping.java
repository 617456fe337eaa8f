package dev.pqlab.analysis.advise;

import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.advisor.search.Candidate;
import dev.pqlab.advisor.search.Samples;
import dev.pqlab.advisor.search.Search;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.Pushdown;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.workload.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the workload would read if some columns were stored in types on which the engine skips. This is only ever reported,
 * since another type can change what a column means.
 *
 * @param columns their present types, by their names
 * @param best the best layout that was found with the other types
 */
public record Retyping(Map<String, Pushdown.StoredAs> columns, MeasuredLayout best) {
    /** Empty unless the type of some filtered column keeps the engine from skipping. */
    static Optional<Retyping> of(Testbed testbed, long seed, Progress progress) {
        Trials trials = testbed.trials();
        Engine engine = trials.setup().engine();
        TableSample table = testbed.samples().whole().table();
        Workload own = trials.own().ofTypical();
        Map<String, Pushdown.StoredAs> columns = new LinkedHashMap<>();
        for (int slot : own.slotsByWeight(ScanSpec::filterSlots)) {
            Column column = table.asScanned(slot, own);
            if (!column.isInt96() || fitsInt64(table, slot)) {
                engine.pushdown().obstacleIn(column).ifPresent(type -> columns.put(column.name(), type));
            }
        }
        if (columns.isEmpty() || !engine.uses(Technique.ROW_GROUP_STATISTICS)) {
            return Optional.empty();
        }
        Engine skipping = engine.with(engine.pushdown().onAllTypes(), engine.fetching());
        TrialSetup setup = trials.setup().with(skipping);
        Workload fitting = testbed.onTypical(testbed.draws().fitting());
        Samples resampled = Samples.of(
                retyped(table, columns.keySet()),
                testbed.samples().even(),
                fitting,
                new SplittableRandom(seed),
                setup.workers());
        List<CodedSample> samples = Stream.concat(
                        Stream.of(resampled.whole()),
                        trials.standIns().all().stream()
                                .skip(1)
                                .map(each -> CodedSample.of(
                                        retyped(each.table(), columns.keySet()),
                                        each.even(),
                                        fitting,
                                        setup.workers())))
                .toList();
        return new Search(
                        setup,
                        resampled,
                        fitting,
                        testbed.onTypical(testbed.draws().choosing()),
                        progress)
                .run()
                .all()
                .min(Comparator.comparingDouble(Candidate::cost))
                .map(best -> new Retyping(
                        columns,
                        new Trials(setup, trials.standIns(), samples, trials.own(), trials.unseen()).measure(best)));
    }

    private static TableSample retyped(TableSample table, Set<String> columns) {
        Schema schema = new Schema(
                table.schema().columns().stream()
                        .map(column -> column.isInt96() && columns.contains(column.name())
                                ? new Column(column.name(), column.type(), column.nullable())
                                : column)
                        .toList(),
                table.schema().fields());
        return new TableSample(
                schema, table.metadata(), table.rows(), table.tableRows(), table.shrink(), table.inStretches());
    }

    /** The trial keeps the nanoseconds of INT96, which 64 bits hold only from 1677 to 2262. */
    private static boolean fitsInt64(TableSample table, int slot) {
        return slot < table.schema().size()
                && table.rows().column(slot).flat() instanceof LongVector values
                && IntStream.range(0, values.size()).noneMatch(values::isWide);
    }
}
