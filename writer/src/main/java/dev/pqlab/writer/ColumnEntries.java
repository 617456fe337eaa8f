package dev.pqlab.writer;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.NestedEncoding;
import dev.pqlab.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some whole rows of one leaf, as Parquet lays them out: an entry for each value or null, with the values apart.
 *
 * <p>Levels are null where they are all the same: no repetition, or every entry defined. Their arrays may be longer than the entries.
 */
final class ColumnEntries {
    private static final double SPARE_ROOM = 1.05;
    private static final double MOST_GROWTH = 100;

    final int @Nullable [] repetitions;
    final int @Nullable [] definitions;
    final int count;
    /** The values that are not null, in pieces. */
    final List<Vector> values;

    private ColumnEntries(int @Nullable [] repetitions, int @Nullable [] definitions, int count, List<Vector> values) {
        this.repetitions = repetitions;
        this.definitions = definitions;
        this.count = count;
        this.values = values;
    }

    /** Where the row ends that starts at an entry. */
    int rowEnd(int first) {
        int end = first + 1;
        while (repetitions != null && end < count && repetitions[end] != 0) {
            end++;
        }
        return end;
    }

    /** How many of some entries are at the definition level of a value. */
    int valuesAmong(int from, int to, int defined) {
        return definitions == null ? to - from : NestedEncoding.valuesAmong(definitions, from, to, defined);
    }

    ColumnEntries withValues(UnaryOperator<FlatVector> change) {
        return new ColumnEntries(
                repetitions,
                definitions,
                count,
                values.stream().<Vector>map(piece -> change.apply(piece.flat())).toList());
    }

    /** The entries from one on, which have the given values. */
    ColumnEntries from(int first, FlatVector rest) {
        return new ColumnEntries(
                repetitions == null ? null : Arrays.copyOfRange(repetitions, first, count),
                definitions == null ? null : Arrays.copyOfRange(definitions, first, count),
                count - first,
                List.of(rest));
    }

    ColumnEntries followedBy(ColumnEntries next) {
        return new ColumnEntries(
                joined(repetitions, next.repetitions, next.count),
                joined(definitions, next.definitions, next.count),
                count + next.count,
                Stream.concat(values.stream(), next.values.stream()).toList());
    }

    /** Only a column that is not nested lacks levels on one side, and its values are defined at level 1. */
    private int @Nullable [] joined(int @Nullable [] own, int @Nullable [] next, int nextCount) {
        if (own == null && next == null) {
            return null;
        }
        int[] levels = new int[count + nextCount];
        if (own == null || next == null) {
            Arrays.fill(levels, 1);
        }
        if (own != null) {
            System.arraycopy(own, 0, levels, 0, count);
        }
        if (next != null) {
            System.arraycopy(next, 0, levels, count, nextCount);
        }
        return levels;
    }

    /** The entries of each leaf of a column. */
    static List<ColumnEntries> of(Column column, List<Vector> pieces) {
        Shape shape = column.type().shape();
        return shape == null ? List.of(ofFlat(column, pieces)) : ofNested(column, shape, pieces);
    }

    private static ColumnEntries ofFlat(Column column, List<Vector> pieces) {
        int rows = pieces.stream().mapToInt(Vector::size).sum();
        if (pieces.stream().noneMatch(Vector::mayHaveNulls)) {
            return new ColumnEntries(null, null, rows, pieces);
        }
        int[] definitions = new int[rows];
        List<Vector> values = new ArrayList<>();
        int at = 0;
        for (Vector piece : pieces) {
            byte[] nulls = piece.nullMarks();
            int[] present = new int[piece.size()];
            int count = 0;
            for (int row = 0; row < present.length; row++) {
                definitions[at + row] = nulls[row] ^ 1;
                present[count] = row;
                count += nulls[row] ^ 1;
            }
            if (count < piece.size()) {
                Storable.requireNullable(column);
            }
            if (count > 0) {
                values.add(count == piece.size() ? piece : piece.select(present, count));
            }
            at += piece.size();
        }
        return new ColumnEntries(null, definitions, rows, values);
    }

    private static List<ColumnEntries> ofNested(Column column, Shape shape, List<Vector> pieces) {
        List<Shape.Leaf> leaves = shape.leaves();
        List<NestedEncoding.Entries> entries = NestedEncoding.emptyEntries(leaves);
        long total = pieces.stream().mapToLong(Vector::usedBytes).sum();
        long read = 0;
        for (Vector piece : pieces) {
            // What has been read shows how much room the rest will take. Growing step by step would copy it all several
            // times.
            if (read > 0 && read == pieces.get(0).usedBytes()) {
                double growth = SPARE_ROOM * (double) total / (double) read;
                entries = entries.stream()
                        .map(leaf -> leaf.withRoom(Math.min(growth, MOST_GROWTH)))
                        .toList();
            }
            read += piece.usedBytes();
            BytesVector slices = (BytesVector) piece.flat();
            for (int row = 0; row < slices.size(); row++) {
                if (slices.isNull(row)) {
                    Storable.requireNullable(
                            new Column(column.name(), column.type(), shape.repetition() == Shape.Repetition.OPTIONAL));
                    entries.forEach(leaf -> leaf.add(0, 0));
                } else {
                    NestedEncoding.read(leaves, slices, row, entries);
                }
            }
        }
        return entries.stream()
                .map(leaf -> new ColumnEntries(
                        leaf.repetitions().elements(),
                        leaf.definitions().elements(),
                        leaf.definitions().size(),
                        List.of(leaf.values())))
                .toList();
    }
}
