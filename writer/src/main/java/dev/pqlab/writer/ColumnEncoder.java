package dev.pqlab.writer;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** Encodes one column of one row group, as a chunk for each of its leaves. */
final class ColumnEncoder {
    private final EncodedChunks.Key key;
    private final EncodedChunks earlier;
    private final List<ChunkStore> stores = new ArrayList<>();

    /** Empty once the chunks are finished, since thousands of them may wait for their row group. */
    private final List<ChunkEncoder> encoders = new ArrayList<>();

    /** Chunks that an earlier file has are finished from the start. */
    ColumnEncoder(Column column, List<ChunkEncoder.Plan> leaves, int rowGroup, PageMemory memory, EncodedChunks earlier)
            throws IOException {
        key = new EncodedChunks.Key(rowGroup, column, leaves.get(0).settings());
        this.earlier = earlier;
        List<ChunkStore> known = earlier.get(key);
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            if (known != null) {
                stores.add(known.get(leaf).copy(memory));
            } else {
                stores.add(new ChunkStore(leaves.get(leaf), memory, earlier.hasRoom()));
                encoders.add(new ChunkEncoder(leaves.get(leaf), rowGroup == 0, stores.get(leaf)));
            }
        }
    }

    /** Adds some rows, as {@link ChunkEncoder#append} does. */
    void append(List<Vector> pieces, BitSet pageEnds, boolean endsStretch) throws IOException {
        List<ColumnEntries> leaves = encoders.isEmpty() ? List.of() : ColumnEntries.of(key.column(), pieces);
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            encoders.get(leaf).append(leaves.get(leaf), pageEnds, endsStretch);
        }
    }

    void finish() throws IOException {
        for (ChunkEncoder encoder : encoders) {
            encoder.finish();
        }
        encoders.clear();
    }

    void moveTo(ParquetFileWriter file) throws IOException {
        for (ChunkStore store : stores) {
            store.moveTo(file);
        }
        earlier.offer(key, stores);
    }
}
