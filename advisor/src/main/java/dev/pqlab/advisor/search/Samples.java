package dev.pqlab.advisor.search;

import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.advisor.sample.TableSample;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.workload.Workload;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One sample of a table at three sizes.
 *
 * @param whole for pilots and trials
 * @param medium for fitting trees
 * @param small for ranking many orders. It also holds the ends of each axis, since one extreme row widens a block
 * @param even the small sample without those ends, for drawing constants
 */
public record Samples(CodedSample whole, CodedSample medium, CodedSample small, Batch even) {
    private static final int MEDIUM_ROWS = 1 << 20;
    private static final int SMALL_ROWS = 1 << 15;
    private static final int SMALL_BYTES = 16 << 20;
    private static final int ROWS_OF_AN_END = 192;

    /** It also has the fields that a workload filters. */
    public static Batch even(TableSample table, Workload workload, SplittableRandom random) {
        return table.only(smallRows(table, random)).withFields(workload.slotsByWeight(ScanSpec::filterSlots));
    }

    public static Samples of(
            TableSample table, Batch even, Workload workload, SplittableRandom random, Workers workers) {
        CodedSample whole = CodedSample.of(table, even, workload, workers);
        IntStream ends =
                IntStream.range(0, whole.axes().size()).flatMap(axis -> whole.extremeRows(axis, ROWS_OF_AN_END));
        int[] small = IntStream.concat(Arrays.stream(smallRows(table, random)), ends)
                .distinct()
                .sorted()
                .toArray();
        return new Samples(whole, whole.only(table.thinnedRows(MEDIUM_ROWS, random)), whole.only(small), even);
    }

    private static int[] smallRows(TableSample table, SplittableRandom random) {
        return table.thinnedRows(table.rows().rowsIn(SMALL_BYTES, SMALL_ROWS), random);
    }
}
