package dev.pqlab.reader.profile;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Column;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.format.parquet.ChunkFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How one stored column is kept across all the chunks of a table. */
public final class ColumnProfile {
    /** Beyond this many ranges, every other one is dropped, so memory stays bounded and the sample stays even. */
    private static final int MOST_RANGES = 4096;

    private final Column column;
    private final Set<String> encodings = new TreeSet<>();
    private final Set<String> codecs = new TreeSet<>();
    private List<Range> ranges = new ArrayList<>();
    private long rangesSeen;
    private long rangeStride = 1;
    private long chunks;
    private long storedBytes;
    private long plainBytes;
    private @Nullable Long pages = 0L;
    private long withStatistics;
    private long withPageIndex;
    private long withBloomFilter;
    private boolean mayHideNaN;
    private long unboundedByNaN;
    private boolean int96;
    private boolean repeated;

    private record Range(String partition, Zone zone) {}

    ColumnProfile(Column column) {
        this.column = column;
    }

    void add(ChunkFacts chunk, String partition) {
        chunks++;
        storedBytes += chunk.storedBytes();
        plainBytes += chunk.plainBytes();
        encodings.addAll(chunk.encodings());
        codecs.add(chunk.codec());
        pages = pages == null || chunk.pages().isEmpty()
                ? null
                : Long.valueOf(pages + chunk.pages().getAsLong());
        withStatistics += chunk.statistics().filter(ColumnProfile::isUsable).isPresent() ? 1 : 0;
        withPageIndex += chunk.pageZones().stream().anyMatch(ColumnProfile::isUsable) ? 1 : 0;
        mayHideNaN |= chunk.statistics().filter(Zone::mayHaveNaN).isPresent();
        unboundedByNaN += chunk.countsNaN() && chunk.statistics().map(Zone::min).isEmpty() ? 1 : 0;
        int96 |= chunk.leaf().stored().format() == ValueFormat.INT96;
        repeated |= chunk.leaf().maxRepetition() > 0;
        withBloomFilter += chunk.bloomFilter() ? 1 : 0;
        if (chunk.leaf().stored().type().equals(column.type())) {
            (chunk.pageZones().isEmpty() ? chunk.statistics().stream() : chunk.pageZones().stream())
                    .filter(zone -> zone.min() != null)
                    .forEach(zone -> sample(new Range(partition, zone)));
        }
    }

    private static boolean isUsable(Zone zone) {
        return zone.min() != null || !zone.mayHaveValues();
    }

    private void sample(Range range) {
        if (rangesSeen++ % rangeStride == 0) {
            ranges.add(range);
        }
        if (ranges.size() > MOST_RANGES) {
            ranges = new ArrayList<>(IntStream.range(0, ranges.size())
                    .filter(index -> index % 2 == 0)
                    .mapToObj(ranges::get)
                    .toList());
            rangeStride *= 2;
        }
    }

    public Column column() {
        return column;
    }

    /** Zero for a column that no Parquet chunk holds: a partition column, or one of a row file. */
    public long chunks() {
        return chunks;
    }

    public long storedBytes() {
        return storedBytes;
    }

    public long plainBytes() {
        return plainBytes;
    }

    public Set<String> encodings() {
        return encodings;
    }

    public Set<String> codecs() {
        return codecs;
    }

    /** Null if some chunk does not say. */
    public @Nullable Long pages() {
        return pages;
    }

    /** The chunks with a min and max that can be trusted. */
    public long withStatistics() {
        return withStatistics;
    }

    /** The chunks that hold a NaN and have no min and max. */
    public long unboundedByNaN() {
        return unboundedByNaN;
    }

    /** Whether some statistics leave open that there is a NaN. */
    public boolean mayHideNaN() {
        return mayHideNaN;
    }

    /** Whether it lies within a list or a map, where no scan uses statistics. */
    public boolean isRepeated() {
        return repeated;
    }

    public boolean isInt96() {
        return int96;
    }

    public long withPageIndex() {
        return withPageIndex;
    }

    public long withBloomFilter() {
        return withBloomFilter;
    }

    /** Of pages where there is a page index, and of row groups elsewhere. */
    public Optional<Clustering> clustering() {
        return clusteringOf(ranges);
    }

    /** Whether min and max skip something within most partitions. A table without partitions counts as one. */
    public boolean skipsWithinPartitions() {
        List<Clustering> ofEach = ranges.stream().collect(Collectors.groupingBy(Range::partition)).values().stream()
                .flatMap(own -> clusteringOf(own).stream())
                .toList();
        return 2 * ofEach.stream().filter(own -> !own.isScattered()).count() > ofEach.size();
    }

    private static Optional<Clustering> clusteringOf(List<Range> ranges) {
        return Clustering.of(ranges.stream().map(Range::zone).toList());
    }
}
