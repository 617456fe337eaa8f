package dev.pqlab.reader.format.parquet;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Keeps what has been decoded of Parquet files that do not change, until a sixteenth of the heap is full. The bytes are still fetched
 * and counted every time. Threads may share it.
 */
public final class DecodedMetadata {
    /** About how much larger a footer or an index is once decoded. */
    private static final int EXPANSION = 12;

    private final Map<Object, Object> decoded = new ConcurrentHashMap<>();
    private final AtomicLong room;
    private final boolean keepsPages;

    private DecodedMetadata(long room, boolean keepsPages) {
        this.room = new AtomicLong(room);
        this.keepsPages = keepsPages;
    }

    public static DecodedMetadata none() {
        return new DecodedMetadata(0, false);
    }

    /** For one read, which may open a file twice, and whose files mostly share a schema. */
    public static DecodedMetadata ofOneRead() {
        return new DecodedMetadata(Runtime.getRuntime().maxMemory() / 16, false);
    }

    /** For many reads of the same files. It also keeps what is known of their pages. */
    public static DecodedMetadata ofManyReads() {
        return new DecodedMetadata(Runtime.getRuntime().maxMemory() / 16, true);
    }

    <T> T ofFile(Object key, long storedBytes, Class<T> type, Supplier<T> decode) {
        Object known = decoded.get(key);
        if (known != null) {
            return type.cast(known);
        }
        T fresh = decode.get();
        if (room.addAndGet(-EXPANSION * storedBytes) >= 0) {
            decoded.put(key, fresh);
        }
        return fresh;
    }

    <T> T ofPages(Object key, long storedBytes, Class<T> type, Supplier<T> decode) {
        return keepsPages ? ofFile(key, storedBytes, type, decode) : decode.get();
    }
}
