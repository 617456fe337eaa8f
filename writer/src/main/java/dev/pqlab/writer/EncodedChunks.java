package dev.pqlab.writer;

import dev.pqlab.core.schema.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The column chunks of some files that hold the same rows in the same row groups and pages. A chunk whose settings are those of an
 * earlier file is not encoded again. It keeps about a sixteenth of the heap, and serves one file at a time.
 */
public final class EncodedChunks {
    private final Map<Key, List<ChunkStore>> kept = new HashMap<>();
    private long room;

    record Key(int rowGroup, Column column, ColumnSettings settings) {}

    private EncodedChunks(long room) {
        this.room = room;
    }

    public static EncodedChunks none() {
        return new EncodedChunks(0);
    }

    /** It keeps nothing if the rows of one file are so large that they might not fit even when compressed. */
    public static EncodedChunks forManyFiles(long rowBytes) {
        long room = Runtime.getRuntime().maxMemory() / 16;
        return new EncodedChunks(rowBytes <= 2 * room ? room : 0);
    }

    /** The finished chunk of each of the column's leaves, or null. */
    @Nullable
    List<ChunkStore> get(Key key) {
        return kept.get(key);
    }

    boolean hasRoom() {
        return room > 0;
    }

    /** Keeps finished chunks that may be copied, unless it has them or is full. */
    void offer(Key key, List<ChunkStore> leaves) {
        if (hasRoom() && kept.putIfAbsent(key, leaves) == null) {
            room -= leaves.stream().mapToLong(ChunkStore::keptBytes).sum();
        }
    }
}
