package dev.pqlab.advisor.estimate;

import dev.pqlab.advisor.sample.TableSample;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.doubles.DoubleList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the columns of an arrangement take, by really encoding stretches of it: so much for each row, and so much more
 * for each chunk. Columns that are not asked for are left at nothing.
 */
public record ColumnSizes(DoubleList perRow, DoubleList perChunk) {
    private static final int SPLIT = 4;
    private static final int MOST_CHUNKS = 192;

    /** A stretch of wider rows has fewer of them. */
    private static final int USUAL_ROW_BYTES = 384;

    /** Each of some evenly spaced stretches is encoded whole, and in quarters. Many columns get fewer stretches. */
    public static ColumnSizes of(
            TrialSetup setup, Arrangement arranged, List<Integer> columns, int mostStretches, int stretchRows) {
        int stretches = Math.max(1, Math.min(mostStretches, MOST_CHUNKS / Math.max(1, columns.size())));
        int most = arranged.sample()
                .table()
                .project(columns)
                .rows()
                .rowsIn((long) USUAL_ROW_BYTES * stretchRows, stretchRows);
        int rows = Math.max(1, Math.min(most, arranged.size() / stretches));
        int count = Math.min(stretches, arranged.size());
        List<Arrangement.RowGroup> whole = new ArrayList<>();
        List<Arrangement.RowGroup> parts = new ArrayList<>();
        for (int stretch = 0; stretch < count; stretch++) {
            int from = (int) ((2L * stretch + 1) * (arranged.size() - rows) / (2L * count));
            whole.add(Arrangement.RowGroup.of(from, from + rows));
            for (int to : BlockZones.evenEnds(from, from + rows, (rows + SPLIT - 1) / SPLIT)) {
                parts.add(Arrangement.RowGroup.of(from, to));
                from = to;
            }
        }
        long[] large = encode(setup, arranged, columns, whole);
        long[] small = encode(setup, arranged, columns, parts);
        int width = arranged.sample().table().schema().size();
        ColumnSizes sizes =
                new ColumnSizes(DoubleArrayList.wrap(new double[width]), DoubleArrayList.wrap(new double[width]));
        for (int index = 0; index < large.length; index++) {
            int column = columns.get(index);
            double perChunk = (double) (small[index] - large[index]) / Math.max(1, parts.size() - count);
            perChunk = Math.max(0, Math.min(perChunk, (double) large[index] / count / 2));
            sizes.perChunk.set(column, perChunk);
            sizes.perRow.set(column, ((double) large[index] / count - perChunk) / rows);
        }
        return sizes;
    }

    private static long[] encode(
            TrialSetup setup, Arrangement arranged, List<Integer> columns, List<Arrangement.RowGroup> groups) {
        TableSample narrow = arranged.sample().table().project(columns);
        return columns.isEmpty()
                ? new long[0]
                : SampleWriter.measure(
                        narrow.schema(),
                        setup.base(),
                        SampleWriter.pieces(arranged, narrow.rows(), groups),
                        setup.workers());
    }

    /** Together with the sizes of other columns. */
    public ColumnSizes plus(ColumnSizes other) {
        return new ColumnSizes(sum(perRow, other.perRow), sum(perChunk, other.perChunk));
    }

    private static DoubleList sum(DoubleList one, DoubleList other) {
        return DoubleArrayList.toList(
                IntStream.range(0, one.size()).mapToDouble(column -> one.getDouble(column) + other.getDouble(column)));
    }
}
