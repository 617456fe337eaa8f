package dev.pqlab.writer.order;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.sort.RowSorter;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.RowSample;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.core.work.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Places rows on a curve. A key's coordinate is its rank: the share of the table's rows that sort before it, judged by a
 * sample. So skewed keys, text and keys of different sizes all get the same weight.
 */
final class CurvePositions implements Function<Batch, LongVector> {
    private static final int MOST_SAMPLED = 1 << 17;

    private final Curve curve;
    private final List<Expression> keys;
    private final List<SortKey> directions;
    /** For each key, the sampled values in its order. */
    private final List<FlatVector> samples = new ArrayList<>();

    private final int bits;

    /** Reads the table once. The query orders it by the keys. */
    CurvePositions(Curve curve, Query query, BatchSource table) {
        this.curve = curve;
        keys = query.order().stream()
                .map(key -> query.projections().get(key.column()))
                .toList();
        directions = query.order().stream()
                .map(key -> new SortKey(0, key.descending(), key.nullsFirst()))
                .toList();
        bits = Curve.bitsFor(keys.size());
        RowSample sampler = new RowSample(
                keys.stream().map(Expression::type).toList(),
                0,
                rows -> rows.size() > MOST_SAMPLED,
                Workers.allCores());
        table.forEach(batch -> sampler.accept(new Evaluator(batch).project(keys)));
        Batch sample = sampler.take();
        for (int index = 0; index < keys.size(); index++) {
            FlatVector values = sample.column(index).flat();
            samples.add(values.select(
                    RowSorter.order(Batch.of(List.of(values), values.size()), List.of(directions.get(index))),
                    values.size()));
        }
    }

    @Override
    public LongVector apply(Batch batch) {
        Batch values = new Evaluator(batch).project(keys);
        int[][] coordinates = IntStream.range(0, keys.size())
                .mapToObj(key -> coordinates(key, values.column(key)))
                .toArray(int[][]::new);
        LongVector positions = new LongVector(batch.size());
        int[] cell = new int[keys.size()];
        for (int row = 0; row < batch.size(); row++) {
            for (int key = 0; key < cell.length; key++) {
                cell[key] = coordinates[key][row];
            }
            positions.append(curve.position(cell, bits));
        }
        return positions;
    }

    private int[] coordinates(int key, Vector values) {
        if (values instanceof DictionaryVector encoded) {
            int[] ofEntry =
                    encoded.dictionary().derive(samples.get(key), int[].class, entries -> coordinates(key, entries));
            return Arrays.stream(encoded.ids(), 0, encoded.size())
                    .map(id -> ofEntry[id])
                    .toArray();
        }
        FlatVector flat = values.flat();
        return IntStream.range(0, flat.size())
                .map(row -> coordinate(key, flat, row))
                .toArray();
    }

    /** A value that many rows share sits in the middle of their ranks, so that it falls on its own side of each halving. */
    private int coordinate(int key, FlatVector values, int row) {
        long twiceRank = (long) rank(key, values, row, 0) + rank(key, values, row, 1);
        return (int) ((twiceRank << bits) / (2L * samples.get(key).size() + 1));
    }

    /** The number of sampled values that compare below the bound: 0 for those before the row's, 1 to add its equals. */
    private int rank(int key, FlatVector values, int row, int bound) {
        FlatVector sample = samples.get(key);
        int low = 0;
        int high = sample.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (directions.get(key).compare(sample, middle, values, row) < bound) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
