package dev.pqlab.advisor.partition;

import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.workload.SetKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lookups of values that most partitions lack, such as ids. Whether a sampled partition happens to hold the value says
 * little of the others, so such a scan becomes one that finds a value and one that does not.
 */
final class Lookups {
    /** A column is of this kind if less than this share of one partition's rows have a value that another holds. */
    private static final double RARE_RECURRENCE = 0.5;

    private static final int VALUES_COMPARED = 2048;

    /** Such lookups cost much the same, so a few evenly spaced values serve them all. */
    private static final int VALUES_TRIED = 4;

    private final List<StandIn> standIns;
    private final Map<Map.Entry<StandIn, Integer>, Values> known = new HashMap<>();

    /** Ascending values that a partition holds, some of other partitions that it lacks, and the share of theirs that it holds. */
    private record Values(List<Value> present, List<Value> absent, double recurrence) {}

    /** A test, and the share of the partitions that it stands for. */
    record Outcome(Condition test, double share) {}

    Lookups(List<StandIn> standIns) {
        this.standIns = standIns;
    }

    /**
     * Empty unless the condition is such a lookup. The lookup runs on several partitions, of which at least one has its
     * values.
     */
    Optional<List<Outcome>> outcomesOf(Condition condition, StandIn standIn, int partitions) {
        if (standIns.size() == 1
                || !(condition instanceof InSet test)
                || !(test.operand() instanceof ColumnRef column)
                || !standIn.even().has(column.slot())
                || SetKind.of(test.set()) != SetKind.POINTS) {
            return Optional.empty();
        }
        Values values =
                known.computeIfAbsent(Map.entry(standIn, column.slot()), unused -> valuesOf(standIn, column.slot()));
        if (values.recurrence() >= RARE_RECURRENCE
                || values.present().isEmpty()
                || values.absent().isEmpty()) {
            return Optional.empty();
        }
        Value greatest = values.present().get(values.present().size() - 1);
        if (test.set()
                .and(ValueSet.between(values.present().get(0), greatest.next()))
                .equals(ValueSet.EMPTY)) {
            // Min and max rule such values out everywhere.
            return Optional.empty();
        }
        int asked = test.set().points().orElseThrow().size();
        double found = asked * (1 + values.recurrence() * (partitions - 1)) / partitions;
        List<Outcome> outcomes = new ArrayList<>();
        for (int count = (int) found; count < found + 1; count++) {
            for (int turn = 0; turn < VALUES_TRIED; turn++) {
                Stream<Value> points = Stream.concat(
                        spaced(values.present(), count, turn), spaced(values.absent(), asked - count, turn));
                outcomes.add(new Outcome(
                        test.with(ValueSet.union(points.map(value -> ValueSet.between(value, value.next()))
                                .toList())),
                        (1 - Math.abs(found - count)) / VALUES_TRIED));
            }
        }
        return Optional.of(outcomes);
    }

    /** So many values at even steps. Each turn takes others. */
    private static Stream<Value> spaced(List<Value> values, int count, int turn) {
        return IntStream.range(0, count)
                .mapToObj(index -> values.get((int) ((index + (turn + 0.5) / VALUES_TRIED) / count * values.size())));
    }

    private Values valuesOf(StandIn standIn, int slot) {
        List<Value> others = standIns.stream()
                .filter(other -> !other.equals(standIn))
                .flatMap(other -> other.someValues(slot, VALUES_COMPARED).stream())
                .toList();
        List<Value> absent =
                others.stream().filter(value -> !standIn.holds(slot, value)).toList();
        return new Values(
                standIn.someValues(slot, VALUES_COMPARED).stream().sorted().toList(),
                absent.stream().sorted().toList(),
                1 - (double) absent.size() / Math.max(1, others.size()));
    }
}
