package dev.pqlab.advisor.sample;

import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.profile.TableProfile;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Evenly spaced runs of a table's rows, for sampling one that is too costly to read whole.
 *
 * @param stride how many of the table's rows each row within them stands for: a power of two
 */
record Stretches(long tableRows, int stride, int count) {
    private static final int FEWEST = 16;
    private static final int MOST = 256;

    /** A stretch fetches whole pages, so it should span several. */
    private static final int ROWS_WORTH_A_STRETCH = 1 << 16;

    /** Empty if the table is not all Parquet, or is small enough to hold. */
    static Optional<Stretches> of(TableProfile table, long mostRows, long mostBytes) {
        int stride = 1;
        while (stride < 1 << 30 && (table.rows() / stride > mostRows || table.bytes() / stride > mostBytes)) {
            stride *= 2;
        }
        // Without a page index, a stretch fetches whole row groups.
        long worthwhile = table.columns().stream().allMatch(column -> column.withPageIndex() == column.chunks())
                ? Math.max(table.rows() / stride / ROWS_WORTH_A_STRETCH, table.rowGroups() / stride)
                : table.rowGroups() / stride;
        return stride == 1 || !table.isAllParquet()
                ? Optional.empty()
                : Optional.of(new Stretches(table.rows(), stride, (int) Math.max(FEWEST, Math.min(MOST, worthwhile))));
    }

    /** Each starts at random within its share of the table, so that none falls in step with a pattern in the rows. */
    ValueSet rowNumbers(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long period = Math.max(1, tableRows / count);
        long length = Math.max(1, period / stride);
        return ValueSet.union(LongStream.range(0, count)
                .map(stretch -> stretch * period + random.nextLong(period - length + 1))
                .mapToObj(first -> ValueSet.between(Value.of(first), Value.of(first + length)))
                .toList());
    }
}
