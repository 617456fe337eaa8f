package dev.pqlab.advisor.search;

import dev.pqlab.advisor.sample.CodedSample;
import dev.pqlab.core.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** A sample's bins on each axis. Growing a tree moves the rows about, so that each node's lie together. */
final class BinnedRows {
    /** Below this, a cut on one axis is not trusted to narrow another: it would seem to by chance, in thin tails. */
    private static final double STRONG_CORRELATION = 0.3;

    private final List<TreeAxis> axes;
    private final int width;
    private final char[] bins;

    BinnedRows(CodedSample sample, List<TreeAxis> axes) {
        this.axes = axes;
        width = axes.size();
        bins = new char[sample.table().size() * width];
        for (int row = 0; row < sample.table().size(); row++) {
            for (int axis = 0; axis < width; axis++) {
                bins[row * width + axis] = axes.get(axis).binOf(sample.code(row, axis));
            }
        }
    }

    int size() {
        return bins.length / width;
    }

    int bin(int row, int axis) {
        return bins[row * width + axis];
    }

    /** An axis, and then those whose values move with its own. */
    int[] relatedTo(int axis) {
        return IntStream.concat(
                        IntStream.of(axis),
                        IntStream.range(0, width)
                                .filter(other ->
                                        other != axis && Math.abs(correlation(axis, other)) >= STRONG_CORRELATION))
                .toArray();
    }

    private double correlation(int one, int other) {
        int[] rows = IntStream.iterate(0, row -> row < size(), row -> row + 1 + size() / Batch.ROWS)
                .toArray();
        DoubleBinaryOperator covariance = (left, right) -> {
            double mean = Arrays.stream(rows)
                    .map(row -> bin(row, (int) left))
                    .average()
                    .orElse(0);
            return Arrays.stream(rows)
                    .mapToDouble(row -> (bin(row, (int) left) - mean) * bin(row, (int) right))
                    .sum();
        };
        return covariance.applyAsDouble(one, other)
                / Math.sqrt(covariance.applyAsDouble(one, one) * covariance.applyAsDouble(other, other));
    }

    void bound(int from, int to, int[] least, int[] greatest) {
        for (int axis = 0; axis < width; axis++) {
            int low = axes.get(axis).nullBin();
            int high = 0;
            for (int at = from * width + axis; at < to * width; at += width) {
                low = Math.min(low, bins[at]);
                high = Math.max(high, bins[at]);
            }
            least[axis] = low;
            greatest[axis] = high;
        }
    }

    /** Moves the rows below a bin to the front, and returns where the others start. */
    int partition(int from, int to, int axis, int bin) {
        int low = from;
        for (int row = from; row < to; row++) {
            if (bin(row, axis) < bin) {
                for (int column = 0; column < width; column++) {
                    char held = bins[row * width + column];
                    bins[row * width + column] = bins[low * width + column];
                    bins[low * width + column] = held;
                }
                low++;
            }
        }
        return low;
    }
}
