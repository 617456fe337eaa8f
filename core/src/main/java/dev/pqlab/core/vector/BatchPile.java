package dev.pqlab.core.vector;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.work.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Batches that are kept as they came, and joined column by column when they are needed as one. */
public final class BatchPile {
    /** Dictionaries stop being merged when that no longer saves much over the values themselves. */
    private static final int FEWEST_ROWS_PER_ENTRY = 4;

    private final List<ColumnType> types;
    private final List<List<Vector>> pieces;
    private final @Nullable Dictionary[] lastDictionaries;
    private int size;
    private final long[] usedBytes;

    public BatchPile(List<ColumnType> types) {
        this.types = types;
        pieces = Stream.<List<Vector>>generate(ArrayList::new)
                .limit(types.size())
                .toList();
        usedBytes = new long[types.size()];
        lastDictionaries = new Dictionary[types.size()];
    }

    /** Keeps a batch that nothing else will change. */
    public void add(Batch batch) {
        for (int index = 0; index < types.size(); index++) {
            Vector piece = batch.column(index);
            pieces.get(index).add(piece);
            usedBytes[index] += piece.usedBytes();
            if (piece instanceof DictionaryVector encoded
                    && !encoded.dictionary().equals(lastDictionaries[index])) {
                usedBytes[index] += encoded.dictionary().entries().usedBytes();
                lastDictionaries[index] = encoded.dictionary();
            }
        }
        size = Math.addExact(size, batch.size());
    }

    public int size() {
        return size;
    }

    public long usedBytes() {
        return Arrays.stream(usedBytes).sum();
    }

    public long largestColumnBytes() {
        return Arrays.stream(usedBytes).max().orElse(0);
    }

    /** Keeps some rows of a batch. If they are few of them, they do not hold on to large dictionaries. */
    public void add(Batch batch, int[] rows) {
        Vector[] columns = new Vector[types.size()];
        for (int index = 0; index < columns.length; index++) {
            Vector selected = batch.column(index).select(rows, rows.length);
            boolean sparse = rows.length < batch.size()
                    && selected instanceof DictionaryVector encoded
                    && encoded.dictionary().entries().size() > FEWEST_ROWS_PER_ENTRY * Batch.ROWS;
            columns[index] = sparse ? selected.flat() : selected;
        }
        add(new Batch(columns, rows.length));
    }

    /** Keeps only some rows, given in ascending order. */
    void retain(int[] rows) {
        List<List<Vector>> before = IntStream.range(0, types.size())
                .mapToObj(this::take)
                .map(column -> (List<Vector>) new ArrayList<>(column))
                .toList();
        clear();
        for (int piece = 0, start = 0, next = 0; piece < before.get(0).size(); piece++) {
            int first = next;
            int end = start + before.get(0).get(piece).size();
            while (next < rows.length && rows[next] < end) {
                next++;
            }
            int offset = start;
            int[] kept =
                    Arrays.stream(rows, first, next).map(row -> row - offset).toArray();
            List<Vector> columns = new ArrayList<>();
            for (List<Vector> column : before) {
                columns.add(column.set(piece, new LongVector(0)));
            }
            add(Batch.of(columns, end - start), kept);
            start = end;
        }
    }

    /** Takes one column's pieces out of the pile. Different columns may be taken by different threads. */
    public List<Vector> take(int column) {
        List<Vector> taken = List.copyOf(pieces.get(column));
        pieces.get(column).clear();
        return taken;
    }

    /**
     * Empties the pile into one batch. A column that came mostly as ids into small dictionaries stays so. With more
     * than {@link Batch#MOST_ROWS} rows, the batch is the caller's own to change.
     */
    public Batch join(Workers workers) {
        Vector[] columns = new Vector[types.size()];
        workers.forEach(
                IntStream.range(0, columns.length).boxed().toList(),
                index -> columns[index] = join(types.get(index), take(index)));
        Batch joined = new Batch(columns, size);
        clear();
        return joined;
    }

    public void clear() {
        pieces.forEach(List::clear);
        Arrays.fill(lastDictionaries, null);
        size = 0;
        Arrays.fill(usedBytes, 0);
    }

    private static Vector join(ColumnType type, List<Vector> column) {
        int rows = column.stream().mapToInt(Vector::size).sum();
        int flatRows = column.stream()
                .filter(FlatVector.class::isInstance)
                .mapToInt(Vector::size)
                .sum();
        if (flatRows <= rows / FEWEST_ROWS_PER_ENTRY) {
            ValueIds ids = ValueIds.keepingBits(FlatVector.of(type, 0));
            Optional<int[]> assigned =
                    ids.assignAll(column, distinct -> distinct.size() > rows / FEWEST_ROWS_PER_ENTRY + Batch.ROWS);
            if (assigned.isPresent()) {
                return new DictionaryVector(
                        new Dictionary(ids.distinct()),
                        assigned.get(),
                        rows,
                        ids.distinct().hasNulls());
            }
        }
        return flatten(type, column);
    }

    /** The pieces of a column, end to end. */
    public static FlatVector flatten(ColumnType type, List<Vector> column) {
        if (column.size() == 1 && column.get(0).size() <= Batch.MOST_ROWS) {
            return column.get(0).flat();
        }
        FlatVector joined =
                FlatVector.of(type, column.stream().mapToInt(Vector::size).sum());
        if (joined instanceof BytesVector texts) {
            texts.reserve(
                    0,
                    column.stream()
                            .filter(BytesVector.class::isInstance)
                            .mapToLong(piece -> ((BytesVector) piece).offset(piece.size()))
                            .sum());
        }
        for (Vector piece : column) {
            if (piece instanceof DictionaryVector encoded) {
                encoded.appendTo(joined);
            } else {
                joined.append(piece.flat(), 0, piece.size());
            }
        }
        return joined;
    }
}
