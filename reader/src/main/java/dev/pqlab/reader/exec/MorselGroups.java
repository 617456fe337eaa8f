package dev.pqlab.reader.exec;

import dev.pqlab.core.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/** What one morsel adds to an aggregation: its groups, and after them any rows that were not worth grouping twice. */
final class MorselGroups {
    /** Grouping stops at this many groups, if few of them have had a second row. */
    private static final int GROUPS_BEFORE_GIVING_UP = 1 << 13;

    private static final int MOST_ARGUMENT_BYTES = 48;

    private final GroupTable table;
    private final List<HashPartitions> ungrouped = new ArrayList<>();
    private long rowsGrouped;

    MorselGroups(GroupTable table) {
        this.table = table;
    }

    void add(Batch rows) {
        Batch inputs = table.inputsOf(rows);
        if (ungrouped.isEmpty() && isWorthGrouping(inputs)) {
            table.add(inputs);
            rowsGrouped += rows.size();
        } else {
            ungrouped.add(HashPartitions.of(inputs, table.keyCount()));
        }
    }

    /** Rows with long arguments always are, since the ungrouped ones are held whole. */
    private boolean isWorthGrouping(Batch inputs) {
        int groups = table.groups();
        return groups < GROUPS_BEFORE_GIVING_UP
                || groups < rowsGrouped - rowsGrouped / 4
                || !table.gainsFromPartitions()
                || inputs.usedBytes() - inputs.firstColumns(table.keyCount()).usedBytes()
                        > (long) MOST_ARGUMENT_BYTES * inputs.size();
    }

    GroupTable table() {
        return table;
    }

    List<HashPartitions> ungrouped() {
        return ungrouped;
    }

    long roughBytes() {
        return table.roughBytes()
                + ungrouped.stream().mapToLong(HashPartitions::usedBytes).sum();
    }
}
