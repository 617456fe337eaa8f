package dev.pqlab.core.vector;

import java.util.IdentityHashMap;
import java.util.function.Function;

/** The entries that dictionary ids stand for; a null is an entry like any other. Shared between threads, never changed. */
public final class Dictionary {
    private final FlatVector entries;
    private final IdentityHashMap<Object, Object> derived = new IdentityHashMap<>();

    public Dictionary(FlatVector entries) {
        this.entries = entries;
    }

    public FlatVector entries() {
        return entries;
    }

    /** Something worked out from the entries, once for each owner however many batches ask. */
    public synchronized <T> T derive(Object owner, Class<T> type, Function<FlatVector, T> compute) {
        return type.cast(derived.computeIfAbsent(owner, unused -> compute.apply(entries)));
    }
}
