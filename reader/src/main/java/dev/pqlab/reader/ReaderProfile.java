package dev.pqlab.reader;

import dev.pqlab.core.error.Names;
import java.util.List;
import java.util.Set;

/**
 * How a table is read.
 *
 * @param stock whether Parquet files go to parquet-java's AvroParquetReader instead of to the scan
 */
public record ReaderProfile(String name, Set<Technique> techniques, boolean stock) {
    public static final ReaderProfile EARLY = new ReaderProfile("early", Set.of(), false);
    public static final ReaderProfile LATE = new ReaderProfile("late", Set.of(Technique.LATE_MATERIALIZATION), false);
    public static final ReaderProfile SKIP =
            new ReaderProfile("skip", Set.of(Technique.LATE_MATERIALIZATION, Technique.PAGE_INDEX), false);
    public static final ReaderProfile FULL = new ReaderProfile("full", Set.of(Technique.values()), false);
    public static final ReaderProfile STOCK = new ReaderProfile("stock", Set.of(), true);
    public static final List<ReaderProfile> BUILT_IN = List.of(EARLY, LATE, SKIP, FULL, STOCK);

    public static ReaderProfile named(String name) {
        return BUILT_IN.stream()
                .filter(profile -> profile.name.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Names.unknown(
                        "reader",
                        name,
                        BUILT_IN.stream().map(ReaderProfile::name).toList()));
    }

    public boolean uses(Technique technique) {
        return techniques.contains(technique);
    }
}
