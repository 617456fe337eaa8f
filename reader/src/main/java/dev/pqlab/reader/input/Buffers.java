package dev.pqlab.reader.input;

import static java.util.Objects.requireNonNull;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lends arrays for one row group's bytes, and takes them back together. An array that is used again needs no zeroing,
 * no fresh memory pages and no copying by the collector. Its old content shows only as padding, which decoders mask.
 */
public final class Buffers {
    private static final int SMALLEST_KEPT = 1 << 14;
    private static final long MOST_IDLE_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** By length. The collector may take them when memory is short. */
    private static final NavigableMap<Integer, Deque<SoftReference<byte[]>>> IDLE = new TreeMap<>();

    private static long idleBytes;

    private final List<byte[]> lent = new ArrayList<>();

    public synchronized ByteView lend(int length) {
        if (length < SMALLEST_KEPT || length > MOST_IDLE_BYTES) {
            return ByteView.allocate(length);
        }
        int needed = Math.addExact(length, ByteView.PADDING);
        byte[] idle = take(needed);
        // Rounding up lets the next chunk fit, which is seldom of just the same size.
        byte[] array = idle != null ? idle : new byte[(int) Math.min(Integer.MAX_VALUE - 32, needed + needed / 16L)];
        lent.add(array);
        return new ByteView(array, 0, length);
    }

    /** Call when nothing reads the lent bytes any more. */
    public synchronized void takeBack() {
        lent.forEach(Buffers::keep);
        lent.clear();
    }

    private static synchronized byte @Nullable [] take(int needed) {
        Integer length = IDLE.ceilingKey(needed);
        return length == null || length / 2 > needed ? null : remove(length);
    }

    /** The shortest arrays make room, since a longer one can stand in for them. */
    private static synchronized void keep(byte[] array) {
        IDLE.computeIfAbsent(array.length, unused -> new ArrayDeque<>()).push(new SoftReference<>(array));
        idleBytes += array.length;
        while (idleBytes > MOST_IDLE_BYTES) {
            remove(IDLE.firstKey());
        }
    }

    private static byte @Nullable [] remove(int length) {
        Deque<SoftReference<byte[]>> alike = requireNonNull(IDLE.get(length));
        SoftReference<byte[]> latest = alike.pop();
        if (alike.isEmpty()) {
            IDLE.remove(length);
        }
        idleBytes -= length;
        return latest.get();
    }
}
