package dev.pqlab.advisor.search;

import dev.pqlab.advisor.draw.Widening;
import dev.pqlab.advisor.estimate.ColumnSizes;
import dev.pqlab.advisor.estimate.TrialSetup;
import dev.pqlab.reader.workload.Workload;
import dev.pqlab.writer.order.RowOrder;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Divides a workload's shapes among the copies of a table. Shapes that suit the same layout go to the same copy. */
public final class ShapeGroups {
    private static final int MOST_SHAPES_PLACED = 24;
    private static final int SCANS_PER_SHAPE = 48;

    private ShapeGroups() {}

    /** At most so many groups, none of them empty. The lightest shapes of a workload of very many are left out. */
    public static List<Workload> of(
            TrialSetup setup, Samples samples, Workload own, int copies, SplittableRandom random) {
        List<Workload> shapes = own.shapes().stream()
                .sorted(Comparator.comparingDouble(shape -> -shape.weight()))
                .limit(MOST_SHAPES_PLACED)
                .toList();
        if (samples.whole().axes().isEmpty()) {
            return List.of();
        }
        List<Workload> drawn = shapes.stream()
                .map(shape -> new Widening(shape, samples.even()).draw(SCANS_PER_SHAPE, random))
                .toList();
        TreeSearch trees = new TreeSearch(setup, samples);
        ColumnSizes sizes = setup.arrange(samples.small(), RowOrder.AS_IS).sizes(setup);
        Map<BitSet, Double> known = new HashMap<>();
        ToDoubleFunction<BitSet> cost = group -> group.isEmpty()
                ? 0
                : known.computeIfAbsent((BitSet) group.clone(), unused -> trees.quickCost(pick(drawn, group), sizes));
        List<BitSet> groups = Stream.generate(BitSet::new).limit(copies).toList();
        // The first round places each shape beside those before it, and the later ones move it if that pays.
        for (int turn = 0; turn < 3 * shapes.size(); turn++) {
            int shape = turn % shapes.size();
            groups.forEach(group -> group.clear(shape));
            Collections.min(groups, Comparator.comparingDouble(group -> {
                        BitSet with = (BitSet) group.clone();
                        with.set(shape);
                        return cost.applyAsDouble(with) - cost.applyAsDouble(group);
                    }))
                    .set(shape);
        }
        return groups.stream()
                .filter(group -> !group.isEmpty())
                .map(group -> pick(shapes, group))
                .toList();
    }

    private static Workload pick(List<Workload> shapes, BitSet chosen) {
        return Workload.together(chosen.stream().mapToObj(shapes::get).toList());
    }
}
