package dev.pqlab.reader.plan;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.reader.log.Skip;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one row group.
 *
 * @param dropped why it is not read; null if nothing rules it out
 * @param rows its rows, with the conditions that its statistics left open
 * @param statistics those that were consulted, by slot
 * @param firstConsulted the slots among them for which no earlier row group of the file had statistics
 */
public record RowGroupPlan(
        int index,
        Skip.@Nullable Reason dropped,
        Segment rows,
        Map<Integer, Zone> statistics,
        Set<Integer> firstConsulted) {
    public boolean isKept() {
        return dropped == null && rows.rows() > 0;
    }

    public Zone zone(int slot) {
        return statistics.getOrDefault(slot, Zone.UNKNOWN);
    }

    RowGroupPlan droppedFor(Skip.Reason reason) {
        return new RowGroupPlan(index, reason, rows, statistics, firstConsulted);
    }
}
