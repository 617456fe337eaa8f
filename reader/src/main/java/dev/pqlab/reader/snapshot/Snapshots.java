package dev.pqlab.reader.snapshot;

import dev.pqlab.reader.TableSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The snapshots of one command that runs several statements. Each is found when it is first asked for. */
public final class Snapshots {
    private final Map<TableSource, Snapshot> found = new HashMap<>();

    public Snapshot of(TableSource source) {
        return found.computeIfAbsent(source, Snapshot::of);
    }

    public List<Snapshot> of(List<TableSource> sources) {
        return sources.stream().map(this::of).toList();
    }
}
