package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.NestedEncoding;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one column of a row group from its leaves, and counts what that costs. One thread's own. */
final class ColumnCursor {
    private final ParquetColumns.Source source;
    private final List<Chunk> chunks;
    /** Null for a nested column. */
    private final @Nullable LeafCursor flat;

    private final List<NestedLeafCursor> leaves;
    private final BytesVector joined = new BytesVector(0);
    private long rowsRead;
    private long positions;

    /** How a read shows in the logical counters. */
    enum Access {
        /** One row after the other: an access for the chunk, or for each page kept by skipping. */
        SCAN,
        /** Through a selection: an access for each row. */
        POSITIONS,
        /** Rows that the filter has been handed already. */
        AGAIN
    }

    ColumnCursor(ParquetColumns.Source source, List<Chunk> chunks, boolean keepEncoded) {
        this.source = source;
        this.chunks = chunks;
        flat = source.isNested() ? null : new LeafCursor(chunks.get(0), source, keepEncoded);
        leaves = source.isNested()
                ? chunks.stream()
                        .map(chunk -> new NestedLeafCursor(chunk, source.parentDefinition()))
                        .toList()
                : List.of();
    }

    /** The values of the rows left in a batch, valid until the next call. */
    Vector read(RowBatch batch, Access access) {
        rowsRead += access == Access.AGAIN ? 0 : batch.size();
        positions += access == Access.POSITIONS ? batch.size() : 0;
        if (access == Access.SCAN) {
            chunks.forEach(chunk -> chunk.trail().scanned(batch));
        }
        return flat == null ? join(batch) : flat.read(batch);
    }

    /** How many rows from this one on are known to hold the same value. The row must be the next to be read. */
    int runAt(long row) {
        return flat == null ? 0 : flat.runAt(row);
    }

    private Vector join(RowBatch batch) {
        int present = requireNonNull(source.column().type().shape()).repetition() == Shape.Repetition.OPTIONAL ? 1 : 0;
        NestedEncoding value = new NestedEncoding();
        joined.clear();
        for (int index = 0; index < batch.size(); index++) {
            long row = batch.row(index);
            if (!leaves.get(0).addTo(value, row, present)) {
                joined.appendNull();
                continue;
            }
            for (int leaf = 1; leaf < leaves.size(); leaf++) {
                leaves.get(leaf).addTo(value, row, Integer.MIN_VALUE);
            }
            value.moveTo(joined);
        }
        return joined;
    }

    void writeTo(Ledger ledger) {
        for (int index = 0; index < chunks.size(); index++) {
            String name = chunks.get(index).leaf().name();
            ledger.add(name, Counter.VALUES_READ, rowsRead);
            ledger.add(name, Counter.ACCESSES, positions);
            ledger.add(
                    name,
                    Counter.VALUES_DECODED,
                    flat == null ? leaves.get(index).decoded() : flat.decoded());
        }
    }
}
