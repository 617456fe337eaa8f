package dev.pqlab.reader.format.stock;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.reader.format.parquet.ChunkMetadata;
import dev.pqlab.reader.format.parquet.ChunkTrail;
import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.format.parquet.Leaf;
import dev.pqlab.reader.format.parquet.PageDirectory;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.input.CountedStream;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.scan.RowBatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says what the library's requests were for, and which pages they fetched, from the file's own footer and indexes. */
final class FileMap implements CountedStream.Labels {
    private final TreeMap<Long, Region> regions = new TreeMap<>();
    private final TreeMap<Long, List<ChunkTrail>> trailsByFirstRow = new TreeMap<>();
    private final BitSet rowGroupsRead = new BitSet();

    private record Region(Part part, @Nullable ChunkTrail trail) {}

    /** Reading the offset indexes is setup, and no part of the cost. */
    FileMap(CountedInput input, Footer footer, List<Leaf> leaves, Ledger setup, Ledger ledger) {
        add(Part.ofFile(footer.offset(), input.length() - footer.offset(), Purpose.FOOTER), null);
        for (int rowGroup = 0; rowGroup < footer.rowGroups(); rowGroup++) {
            for (Leaf leaf : leaves) {
                ChunkMetadata chunk = new ChunkMetadata(footer, input.location(), rowGroup, leaf);
                if (chunk.endRow() > chunk.firstRow()) {
                    add(chunk, input, setup, ledger);
                }
            }
        }
        ledger.atClose(closing -> closing.add(null, Counter.ROW_GROUPS_READ, rowGroupsRead.cardinality()));
    }

    private void add(ChunkMetadata chunk, CountedInput input, Ledger setup, Ledger ledger) {
        chunk.columnIndex().ifPresent(part -> add(part, null));
        chunk.offsetIndex().ifPresent(part -> add(part, null));
        chunk.bloomFilterOffset().ifPresent(offset -> add(chunk.part(offset, footerOffset(), Purpose.BLOOM), null));
        PageDirectory pages;
        try {
            pages = chunk.offsetIndex()
                    .map(part -> PageDirectory.ofOffsetIndex(chunk, input.fetch(part, setup)))
                    .orElse(null);
        } catch (MalformedException e) {
            throw e.at(chunk.place());
        }
        long dataStart = pages == null ? Math.max(chunk.start(), chunk.stored().getData_page_offset()) : pages.start(0);
        add(chunk.part(chunk.start(), dataStart, Purpose.DICTIONARY), null);
        if (pages == null) {
            add(chunk.part(dataStart, chunk.end(), Purpose.DATA), null);
            ChunkTrail.countPages(chunk, ledger);
            ledger.unobservable(chunk.leaf().name(), Counter.PAGES_READ);
            return;
        }
        ChunkTrail trail = new ChunkTrail(chunk, input.name());
        trail.use(pages);
        ledger.atClose(trail::writeTo);
        trailsByFirstRow
                .computeIfAbsent(chunk.firstRow(), unused -> new ArrayList<>())
                .add(trail);
        for (int page = 0; page < pages.size(); page++) {
            add(
                    new Part(
                            pages.start(page),
                            pages.end(page) - pages.start(page),
                            Purpose.DATA,
                            chunk.leaf().name(),
                            chunk.rowGroup(),
                            page,
                            1),
                    trail);
        }
    }

    private long footerOffset() {
        return regions.lastKey();
    }

    private void add(Part part, @Nullable ChunkTrail trail) {
        if (part.length() > 0) {
            regions.put(part.offset(), new Region(part, trail));
        }
    }

    @Override
    public List<Part> of(long offset, long length) {
        List<Part> parts = new ArrayList<>();
        long end = offset + length;
        for (Region region : regions.subMap(requireNonNullElse(regions.floorKey(offset), offset), end)
                .values()) {
            Part whole = region.part();
            long from = Math.max(offset, whole.offset());
            long to = Math.min(Math.min(end, whole.end()), requireNonNullElse(regions.higherKey(whole.offset()), end));
            if (from < to) {
                parts.add(new Part(
                        from,
                        to - from,
                        whole.purpose(),
                        whole.column(),
                        whole.rowGroup(),
                        whole.firstPage(),
                        whole.pages()));
                fetched(region, to == whole.end());
            }
        }
        return parts.isEmpty() ? List.of(Part.ofFile(offset, length, Purpose.DATA)) : parts;
    }

    /** Only a read to its end counts: a look at a dictionary may read a page header beyond it. */
    private void fetched(Region region, boolean toItsEnd) {
        if (toItsEnd && region.part().purpose() == Purpose.DATA) {
            rowGroupsRead.set(region.part().rowGroup());
            if (region.trail() != null) {
                region.trail().fetched(region.part().firstPage());
            }
        }
    }

    /** Records which pages held the rows left in a batch, which lie within one row group. */
    void matched(RowBatch rows) {
        Map.Entry<Long, List<ChunkTrail>> group = trailsByFirstRow.floorEntry(rows.firstRow());
        if (group != null) {
            group.getValue().forEach(trail -> trail.matched(rows));
        }
    }
}
