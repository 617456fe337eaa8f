package dev.pqlab.reader.format.parquet;

import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.plan.Segment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the pages of a column chunk lie, as far as a scan knows.
 *
 * @param directory null without an offset index. All the data pages then count as one, with number 0
 */
record ChunkPages(ChunkMetadata metadata, @Nullable PageDirectory directory) {
    /** The pages that hold any of some rows. */
    BitSet holding(List<Segment> segments) {
        BitSet pages = new BitSet();
        for (Segment rows : segments) {
            pages.set(pageOf(rows.from()), pageOf(rows.to() - 1) + 1);
        }
        return pages;
    }

    private int pageOf(long row) {
        return directory == null ? 0 : directory.pageOf(row);
    }

    /** The ranges to fetch for some pages, with neighbours joined. No pages need no dictionary either. */
    List<Part> parts(BitSet pages, boolean withDictionary) {
        List<Part> parts = new ArrayList<>();
        dictionary().filter(unused -> withDictionary && !pages.isEmpty()).ifPresent(parts::add);
        for (int first = pages.nextSetBit(0); first >= 0; ) {
            int end = pages.nextClearBit(first);
            parts.add(
                    directory == null
                            ? metadata.part(Math.max(metadata.start(), dataStart()), metadata.end(), Purpose.DATA)
                            : new Part(
                                    directory.start(first),
                                    directory.end(end - 1) - directory.start(first),
                                    Purpose.DATA,
                                    metadata.leaf().name(),
                                    metadata.rowGroup(),
                                    first,
                                    end - first));
            first = pages.nextSetBit(end);
        }
        return parts;
    }

    /** The dictionary page, unless it cannot be found without walking the chunk. */
    Optional<Part> dictionary() {
        return dataStart() > metadata.start()
                ? Optional.of(metadata.part(metadata.start(), dataStart(), Purpose.DICTIONARY))
                : Optional.empty();
    }

    private long dataStart() {
        return directory == null || directory.size() == 0
                ? metadata.stored().getData_page_offset()
                : directory.start(0);
    }

    /** Whether the dictionary can be fetched alone, and is known to hold every value of the chunk. */
    boolean isWhollyDictionaryEncoded() {
        return dataStart() > metadata.start()
                && metadata.dataEncodings().findAny().isPresent()
                && metadata.dataEncodings().allMatch(PageReader::isDictionary);
    }
}
