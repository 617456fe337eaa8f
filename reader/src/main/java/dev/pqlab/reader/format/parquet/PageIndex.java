package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.expression.Zone;
import dev.pqlab.core.schema.Value;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** A chunk's page index that agrees with its checksum, its own declared order and the chunk's statistics. */
public record PageIndex(PageDirectory pages, List<Zone> zones) {
    /** Cutting a text maximum short changes at most its last letter. */
    private static final int LONGEST_LETTER_BYTES = 4;

    /** Empty if it does not agree, and then the reason goes to the consumer. */
    public static Optional<PageIndex> read(
            ChunkMetadata chunk, ByteView columnIndex, ByteView offsetIndex, Consumer<String> faults) {
        if (chunk.failsChecksum(columnIndex, offsetIndex)) {
            faults.accept("does not match its checksum");
            return Optional.empty();
        }
        try {
            PageDirectory pages = PageDirectory.ofOffsetIndex(chunk, offsetIndex);
            ColumnIndex index = chunk.decodedOnce(
                    ColumnIndex.class,
                    0,
                    columnIndex.length(),
                    () -> Thrift.read("column index", columnIndex.stream(), Util::readColumnIndex));
            List<Zone> zones = ChunkZones.asStored(chunk, index, pages);
            if (!isInOrder(index.getBoundary_order(), zones)) {
                faults.accept("says that its bounds are "
                        + index.getBoundary_order().name().toLowerCase(Locale.ROOT) + ", but they are not");
            } else if (!countsNulls(chunk, index)
                    || !ChunkZones.asStored(chunk)
                            .map(whole -> spans(whole, zones))
                            .orElse(true)) {
                faults.accept("contradicts the chunk's statistics");
            } else {
                return Optional.of(new PageIndex(
                        pages,
                        zones.stream()
                                .map(zone -> ChunkZones.inModernCalendar(chunk.leaf(), zone))
                                .toList()));
            }
            return Optional.empty();
        } catch (MalformedException e) {
            throw e.at(chunk.place());
        }
    }

    /** What to tell a reader who goes on without the index. */
    public static String note(ChunkMetadata chunk, String file, String fault) {
        return "%s, row group %d, column %s: the page index was not used, since it %s; pqlab write makes a sound copy"
                .formatted(file, chunk.rowGroup(), chunk.leaf().name(), fault);
    }

    private static boolean isInOrder(BoundaryOrder order, List<Zone> zones) {
        int sign = order == BoundaryOrder.ASCENDING ? 1 : order == BoundaryOrder.DESCENDING ? -1 : 0;
        Zone before = null;
        for (Zone zone : zones) {
            if (zone.min() != null) {
                if (before != null
                        && (sign * requireNonNull(before.min()).compareTo(zone.min()) > 0
                                || sign * requireNonNull(before.max()).compareTo(zone.max()) > 0)) {
                    return false;
                }
                before = zone;
            }
        }
        return true;
    }

    /** A negative count is none. Writers disagree on the counts of fields within structs. */
    private static boolean countsNulls(ChunkMetadata chunk, ColumnIndex index) {
        Statistics statistics = chunk.stored().getStatistics();
        return statistics == null
                || !statistics.isSetNull_count()
                || !index.isSetNull_counts()
                || chunk.leaf().isWithinGroup()
                || index.getNull_counts().stream().anyMatch(count -> count < 0)
                || index.getNull_counts().stream().mapToLong(count -> count).sum() == statistics.getNull_count();
    }

    /** Whether the pages' bounds together are those of the chunk, but for text that was cut short. */
    private static boolean spans(Zone whole, List<Zone> zones) {
        List<Zone> filled = zones.stream().filter(Zone::mayHaveValues).toList();
        if (whole.min() == null || whole.max() == null) {
            return whole.mayHaveValues() || filled.stream().allMatch(zone -> zone.min() == null);
        }
        if (filled.stream().anyMatch(zone -> zone.min() == null)) {
            return true;
        }
        Optional<Value> min =
                filled.stream().map(zone -> requireNonNull(zone.min())).min(Comparator.naturalOrder());
        Optional<Value> max =
                filled.stream().map(zone -> requireNonNull(zone.max())).max(Comparator.naturalOrder());
        return min.isPresent()
                && isSameBound(min.get(), whole.min(), 0)
                && isSameBound(max.orElseThrow(), whole.max(), LONGEST_LETTER_BYTES);
    }

    /** A writer may truncate a bound and round it up. So one may be a prefix of the other, except for its last few bytes. */
    private static boolean isSameBound(Value ofPages, Value ofChunk, int changedBytes) {
        if (ofPages.compareTo(ofChunk) == 0) {
            return true;
        }
        if (!(ofPages instanceof Value.Bytes one && ofChunk instanceof Value.Bytes other)) {
            return false;
        }
        Value.Bytes shorter = one.bytes().length < other.bytes().length ? one : other;
        boolean outward = changedBytes == 0 || shorter.compareTo(shorter.equals(one) ? other : one) > 0;
        return one.bytes().length != other.bytes().length
                && outward
                && Arrays.mismatch(one.bytes(), other.bytes()) >= shorter.bytes().length - changedBytes;
    }
}
