package dev.pqlab.advisor.estimate;

import dev.pqlab.advisor.sample.HeldValues;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.workload.SetKind;
import dev.pqlab.writer.BloomBuilder;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** How often the bloom filters of a written file let through a value that the file lacks. */
final class FalsePositives {
    private static final int BLOCK_BYTES = 32;
    private static final int WORDS_OF_A_BLOCK = 8;

    private final Arrangement arranged;
    private final Layout layout;
    private final List<Arrangement.RowGroup> groups;
    private final Map<List<Integer>, Double> rates = new ConcurrentHashMap<>();

    /** The row groups are those in the file. */
    FalsePositives(Arrangement arranged, Layout layout, List<Arrangement.RowGroup> groups) {
        this.arranged = arranged;
        this.layout = layout;
        this.groups = groups;
    }

    /** A lookup of some values that the sample lacks, in a column that has bloom filters. */
    record Miss(int column, String name, int values) {}

    Optional<Miss> missIn(ScanSpec spec) {
        Schema schema = arranged.sample().table().schema();
        for (Condition condition : spec.conditions()) {
            if (condition instanceof InSet test
                    && test.operand() instanceof ColumnRef column
                    && column.slot() < schema.size()
                    && Boolean.TRUE.equals(settingsOf(column.slot()).bloom())
                    && SetKind.of(test.set()) == SetKind.POINTS) {
                List<Value> values = test.set().points().orElseThrow();
                if (values.stream().noneMatch(value -> arranged.sample().holds(column.slot(), value))) {
                    return Optional.of(
                            new Miss(column.slot(), schema.column(column.slot()).name(), values.size()));
                }
            }
        }
        return Optional.empty();
    }

    private ColumnSettings settingsOf(int column) {
        return layout.columns()
                .getOrDefault(arranged.sample().table().schema().column(column).name(), ColumnSettings.UNSET);
    }

    /** The chance that a row group's filter lets such a lookup through. */
    double chanceOf(Miss miss, int rowGroup) {
        double rate = rates.computeIfAbsent(List.of(miss.column(), rowGroup), unused -> {
            Arrangement.RowGroup group = groups.get(rowGroup);
            long distinct = new HeldValues(arranged.sample()
                            .table()
                            .rows()
                            .column(miss.column())
                            .select(arranged.rowsAt(group.from(), group.to()), group.to() - group.from()))
                    .distinct();
            return rateOf(
                    distinct,
                    BloomBuilder.bytesFor(distinct, settingsOf(miss.column()).bloomFpp()));
        });
        return 1 - Math.pow(1 - rate, miss.values());
    }

    /** A value sets one bit in each word of its block, and the values of a block follow a Poisson distribution. */
    static double rateOf(long distinct, int filterBytes) {
        double mean = (double) distinct * BLOCK_BYTES / filterBytes;
        double rate = 0;
        double chance = Math.exp(-mean);
        for (int values = 0; values < 4 * mean + 30; chance *= mean / ++values) {
            rate += chance * Math.pow(1 - Math.pow(1 - 1.0 / Integer.SIZE, values), WORDS_OF_A_BLOCK);
        }
        return rate;
    }
}
