package dev.pqlab.advisor.estimate;

import dev.pqlab.advisor.sample.Axis;
import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.core.expression.Zone;
import dev.pqlab.reader.plan.Planner;
import dev.pqlab.reader.plan.Segment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The min and max, on every axis, of consecutive blocks of arranged rows. */
final class BlockZones {
    private final List<Axis> axes;
    private final int[] ends;

    /** For each block and axis. A block of only nulls has its least code above its greatest. */
    private final int[] least;

    private final int[] greatest;
    private final boolean[] nulls;
    private final @Nullable Zone[] zones;

    private BlockZones(List<Axis> axes, int[] ends) {
        this.axes = axes;
        this.ends = ends;
        least = new int[ends.length * axes.size()];
        greatest = new int[least.length];
        nulls = new boolean[least.length];
        zones = new Zone[least.length];
        Arrays.fill(least, Integer.MAX_VALUE);
        Arrays.fill(greatest, -1);
    }

    static BlockZones of(Arrangement rows, int[] ends) {
        CodedSample sample = rows.sample();
        BlockZones blocks = new BlockZones(sample.axes(), ends);
        int[] nullCodes = sample.axes().stream().mapToInt(Axis::nullCode).toArray();
        for (int block = 0; block < ends.length; block++) {
            int at = block * nullCodes.length;
            for (int place = blocks.from(block); place < ends[block]; place++) {
                int row = rows.rowAt(place);
                for (int axis = 0; axis < nullCodes.length; axis++) {
                    int code = sample.code(row, axis);
                    if (code == nullCodes[axis]) {
                        blocks.nulls[at + axis] = true;
                    } else {
                        blocks.least[at + axis] = Math.min(blocks.least[at + axis], code);
                        blocks.greatest[at + axis] = Math.max(blocks.greatest[at + axis], code);
                    }
                }
            }
        }
        return blocks;
    }

    /** The ends of blocks of one size, between two places. */
    static int[] evenEnds(int from, int to, int rows) {
        return IntStream.rangeClosed(1, (to - from + rows - 1) / rows)
                .map(block -> Math.min(to, from + block * rows))
                .toArray();
    }

    boolean endsAtAll(int[] places) {
        return Arrays.stream(places).allMatch(place -> Arrays.binarySearch(ends, place) >= 0);
    }

    /** Larger blocks, which end where some of these do. */
    BlockZones joined(int[] widerEnds) {
        BlockZones wider = new BlockZones(axes, widerEnds);
        for (int block = 0, target = 0; block < ends.length; block++) {
            target += ends[block] > widerEnds[target] ? 1 : 0;
            for (int axis = 0; axis < axes.size(); axis++) {
                int from = block * axes.size() + axis;
                int to = target * axes.size() + axis;
                wider.least[to] = Math.min(wider.least[to], least[from]);
                wider.greatest[to] = Math.max(wider.greatest[to], greatest[from]);
                wider.nulls[to] |= nulls[from];
            }
        }
        return wider;
    }

    int size() {
        return ends.length;
    }

    int from(int block) {
        return block == 0 ? 0 : ends[block - 1];
    }

    int rows(int block) {
        return ends[block] - from(block);
    }

    /** Whether a scan's own planner would keep a block. */
    boolean isKept(int block, Planner planner, Segment unjudged) {
        return planner.judge(unjudged, (slot, row) -> zone(block, slot)).isPresent();
    }

    private Zone zone(int block, int slot) {
        for (int axis = 0; axis < axes.size(); axis++) {
            if (axes.get(axis).slot() == slot) {
                int at = block * axes.size() + axis;
                Zone zone = zones[at];
                if (zone == null) {
                    zone = axes.get(axis).zone(least[at], greatest[at], nulls[at]);
                    zones[at] = zone;
                }
                return zone;
            }
        }
        return Zone.UNKNOWN;
    }
}
