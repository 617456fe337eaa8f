package dev.pqlab.core.vector;

import dev.pqlab.core.schema.ColumnType;
import java.util.List;

/** Collects rows from other batches into flat columns. */
public final class BatchBuilder {
    private final List<FlatVector> columns;
    private int size;

    public BatchBuilder(List<ColumnType> types) {
        columns = types.stream().map(type -> FlatVector.of(type, 0)).toList();
    }

    public int size() {
        return size;
    }

    public long usedBytes() {
        return columns.stream().mapToLong(FlatVector::usedBytes).sum();
    }

    public void append(Batch batch) {
        append(batch, 0, batch.size());
    }

    public void append(Batch batch, int from, int count) {
        for (int index = 0; index < columns.size(); index++) {
            Vector source = batch.column(index);
            if (count == batch.size() && source instanceof DictionaryVector encoded) {
                encoded.appendTo(columns.get(index));
            } else {
                columns.get(index).append(source.flat(), from, count);
            }
        }
        size += count;
    }

    /** A column to append to directly; call {@link #endRow} when every column has its value. */
    public FlatVector column(int index) {
        return columns.get(index);
    }

    public void endRow() {
        size++;
    }

    /** The rows so far, valid until the builder next changes. */
    public Batch view() {
        return Batch.of(columns, size);
    }

    public void clear() {
        columns.forEach(FlatVector::clear);
        size = 0;
    }
}
