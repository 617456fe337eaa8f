package dev.pqlab.reader.scan;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.FlatVector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns records into batches and filters them, for sources that are read row by row. One thread's own. */
public final class RowCollector {
    private final ScanSpec spec;
    private final int batchRows;
    private final FilterSteps filter;
    private final Consumer<RowBatch> matches;
    private final @Nullable FlatVector[] bySource;
    private long firstRow;
    private int size;
    private long rows;

    /** The consumer sees batches that hold a match, with their output slots filled. */
    public RowCollector(ScanSpec spec, int tableWidth, int batchRows, Consumer<RowBatch> matches) {
        this.batchRows = batchRows;
        this.spec = spec;
        this.matches = matches;
        filter = new FilterSteps(spec, spec.conditions(), new RowBatch.Scratch(batchRows));
        bySource = new FlatVector[tableWidth];
        spec.neededSlots().stream()
                .forEach(slot -> bySource[spec.sources().get(slot)] =
                        FlatVector.of(spec.columns().get(slot).type(), 0));
    }

    /** Where a field of the current record goes; null if the query does not need it. */
    public @Nullable FlatVector field(int source) {
        return bySource[source];
    }

    /** Says which row of the table comes next. Call between records. */
    public void moveTo(long row) {
        if (row != firstRow + size) {
            flush();
            firstRow = row;
        }
    }

    public void endRow() {
        rows++;
        if (++size == batchRows) {
            flush();
        }
    }

    /** How many records have ended. */
    public long rows() {
        return rows;
    }

    /** Fills one column, for a source that can go to any of its fields. */
    @FunctionalInterface
    public interface Fields {
        /** Appends the values of the rows that are left in a batch. */
        void append(int source, RowBatch rows, FlatVector out);
    }

    /** Adds rows whose fields are read only as far as the filter and the output need them. Call between batches. */
    public void addRows(int count, Fields fields) {
        rows += count;
        for (int left = count; left > 0; left -= batchRows) {
            size = Math.min(left, batchRows);
            pass(
                    (slot, batch) -> {
                        FlatVector values = valuesOf(slot).empty(batch.size());
                        fields.append(spec.sources().get(slot), batch, values);
                        return values;
                    },
                    new BitSet());
        }
    }

    public void flush() {
        if (size > 0) {
            pass((slot, unused) -> valuesOf(slot), spec.neededSlots());
        }
    }

    private FlatVector valuesOf(int slot) {
        return requireNonNull(bySource[spec.sources().get(slot)]);
    }

    /** Some slots are loaded before the filter drops any row. */
    private void pass(FilterSteps.Loader loader, BitSet first) {
        RowBatch batch = new RowBatch(firstRow, size, spec.width());
        FilterSteps.load(batch, first, spec.rowNumberSlot(), loader);
        filter.apply(batch, loader);
        if (batch.size() > 0) {
            FilterSteps.load(batch, spec.outputSlots(), spec.rowNumberSlot(), loader);
            matches.accept(batch);
        }
        Arrays.stream(bySource).filter(Objects::nonNull).forEach(FlatVector::clear);
        firstRow += size;
        size = 0;
    }
}
