package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceRequest;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.WeightedScan;
import dev.pqlab.reader.workload.Workload;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * What one statement reads now and on the best layout. Its scans are taken together, such as those with each set of values for its
 * parameters.
 *
 * @param before for one run, as is the next
 * @param loss what all its runs cost more by the advisor's ranking; negative for a gain
 * @param isWorse whether it has a loss that also shows in its bytes or its time
 */
record QueryChange(
        List<Integer> lines, String sql, double weight, Usage before, Usage after, double loss, boolean isWorse) {
    private static final int LONGEST_SQL = 150;

    /** Those that get worse come first, and then those that save most. */
    static List<QueryChange> of(Advice advice) {
        List<WeightedScan> scans = advice.basis().own().scans();
        Map<Integer, String> sqlOfLine = new HashMap<>();
        advice.basis()
                .file()
                .statements()
                .forEach(each -> each.statement()
                        .lines()
                        .forEach(line ->
                                sqlOfLine.putIfAbsent(line, each.statement().sql())));
        return IntStream.range(0, scans.size())
                .boxed()
                .collect(
                        Collectors.groupingBy(scan -> scans.get(scan).lines(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(places -> {
                    Workload own = new Workload(places.stream().map(scans::get).toList());
                    Function<MeasuredLayout, Usage> mean = layout -> own.total(places.stream()
                                    .map(layout.own().scans()::get)
                                    .toList())
                            .times(1 / own.weight());
                    WeightedScan first = own.scans().get(0);
                    Usage before = mean.apply(advice.present());
                    Usage after = mean.apply(advice.best());
                    double loss = own.weight()
                            * (advice.pricing().of(after) - advice.pricing().of(before));
                    AdviceRequest.Goal goal = advice.request().goal();
                    return new QueryChange(
                            first.lines(),
                            sqlOfLine.getOrDefault(first.lines().get(0), first.describe()),
                            own.weight(),
                            before,
                            after,
                            loss,
                            loss > 0
                                    && (after.bytes() > before.bytes()
                                            || goal.billOf(after).seconds()
                                                    > goal.billOf(before).seconds()));
                })
                .sorted(Comparator.comparingDouble((QueryChange change) -> change.isWorse() ? -change.loss : 0)
                        .thenComparingDouble(change -> change.weight * (change.after.bytes() - change.before.bytes())))
                .toList();
    }

    /** Without its middle, since the filters at its end tell it from others. */
    String briefSql() {
        return StringUtils.abbreviateMiddle(sql, " ... ", LONGEST_SQL);
    }

    String inWords() {
        return "%s in %s now, and %s in %s with the new layout"
                .formatted(
                        size(before.bytes()),
                        counted(Math.round(before.requests()), "request"),
                        size(after.bytes()),
                        counted(Math.round(after.requests()), "request"));
    }
}
