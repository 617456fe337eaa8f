package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Verdict;
import dev.pqlab.core.expression.Zones;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.Marks;
import dev.pqlab.core.vector.ValueBloom;
import dev.pqlab.core.vector.ValueIds;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;

/**
 * The rows of all the files of equality deletes that compare the same columns, so that a row is looked up once however many there are.
 * One thread may add a file while others test rows against earlier ones.
 */
final class DeletedKeys {
    private static final int NULL_ID = -2;

    /** Each column's values are numbered, and a key is those numbers. */
    private final List<ValueIds> values;

    /** The numbers of the files that list each key. */
    private final Map<IntList, IntList> filesOfKey = new HashMap<>();

    private final List<ValueIds.Finder> finders;
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    /** The first column's values. Most rows fail this cheap test, and need no lookup. */
    private ValueBloom firstValues;

    private int valuesWhenSized;

    DeletedKeys(Schema columns) {
        values = IntStream.range(0, columns.sources())
                .mapToObj(source -> ValueIds.keepingBits(
                        FlatVector.of(columns.column(source).type(), 0)))
                .toList();
        finders = values.stream().map(ValueIds::finder).toList();
        firstValues = new ValueBloom(values.get(0).distinct());
    }

    void add(int file, Batch rows) {
        lock.writeLock().lock();
        try {
            addLocked(file, rows);
        } finally {
            lock.writeLock().unlock();
        }
    }

    private void addLocked(int file, Batch rows) {
        FlatVector first = values.get(0).distinct();
        int valuesBefore = first.size();
        int[][] ids = new int[rows.size()][values.size()];
        for (int column = 0; column < values.size(); column++) {
            FlatVector flat = rows.column(column).flat();
            for (int row = 0; row < rows.size(); row++) {
                ids[row][column] =
                        flat.isNull(row) ? NULL_ID : values.get(column).idOf(flat, row);
            }
        }
        if (first.size() > 2 * valuesWhenSized) {
            firstValues = new ValueBloom(first);
            valuesWhenSized = first.size();
        } else {
            firstValues.add(first, valuesBefore);
        }
        for (int[] key : ids) {
            filesOfKey
                    .computeIfAbsent(IntArrayList.wrap(key), unused -> new IntArrayList(1))
                    .add(file);
        }
    }

    /** Chooses the rows whose values of some expressions are a key in none of some files. */
    Condition passing(List<Expression> columns, BitSet files) {
        return new Condition() {
            @Override
            public List<Expression> inputs() {
                return columns;
            }

            @Override
            public void evaluate(Evaluator rows, byte[] marks) {
                Batch keys = rows.project(columns).flat();
                lock.readLock().lock();
                try {
                    mark(keys, files, marks);
                } finally {
                    lock.readLock().unlock();
                }
            }

            @Override
            public Verdict judge(Zones zones) {
                return Verdict.MAYBE;
            }
        };
    }

    private void mark(Batch rows, BitSet files, byte[] marks) {
        int[] ids = new int[values.size()];
        IntList key = IntArrayList.wrap(ids);
        FlatVector first = rows.column(0).flat();
        firstValues.mark(first, marks);
        Marks.setNulls(first, true, marks);
        int[] doubtful = new int[Marks.count(marks, rows.size())];
        Marks.toRows(marks, rows.size(), doubtful);
        Arrays.fill(marks, 0, rows.size(), (byte) 1);
        for (int row : doubtful) {
            boolean known = true;
            for (int column = 0; known && column < ids.length; column++) {
                FlatVector flat = rows.column(column).flat();
                ids[column] = flat.isNull(row) ? NULL_ID : finders.get(column).find(flat, row);
                known = ids[column] != ValueIds.ABSENT;
            }
            IntList listing = known ? filesOfKey.get(key) : null;
            boolean deleted = false;
            for (int index = listing == null ? -1 : listing.size() - 1; !deleted && index >= 0; index--) {
                deleted = files.get(requireNonNull(listing).getInt(index));
            }
            marks[row] = (byte) (deleted ? 0 : 1);
        }
    }
}
