package dev.pqlab.core.store;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps what it has read, up to a budget, and serves any range within that again from memory. */
public final class RememberingStorage implements Storage {
    private final Storage storage;
    private final AtomicLong room;
    private final Map<String, NavigableMap<Long, byte[]>> rangesOfFile = new ConcurrentHashMap<>();

    /** Only remote files are remembered, and they must not change meanwhile. */
    public RememberingStorage(Storage storage, long mostBytes) {
        this.storage = storage;
        room = new AtomicLong(mostBytes);
    }

    @Override
    public StoredFile open(FileInfo listed) {
        StoredFile file = storage.open(listed);
        if (!Store.of(listed.path()).isSlow()) {
            return file;
        }
        NavigableMap<Long, byte[]> ranges =
                rangesOfFile.computeIfAbsent(file.location(), unused -> new ConcurrentSkipListMap<>());
        return new ForwardingFile(file) {
            @Override
            public void read(long position, byte[] into, int offset, int length) {
                Map.Entry<Long, byte[]> held = ranges.floorEntry(position);
                if (held != null && position + length <= held.getKey() + held.getValue().length) {
                    System.arraycopy(held.getValue(), (int) (position - held.getKey()), into, offset, length);
                    return;
                }
                file.read(position, into, offset, length);
                // One request may take only a part of what is left, so that there is always room for small indexes.
                if (length < room.get() / 4) {
                    room.addAndGet(-length);
                    ranges.put(position, Arrays.copyOfRange(into, offset, offset + length));
                }
            }
        };
    }
}
