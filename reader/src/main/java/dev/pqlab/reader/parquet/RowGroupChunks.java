package dev.pqlab.reader.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.input.Buffers;
import dev.pqlab.reader.input.Slice;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The column chunks that a scan needs of one row group, and the ledger section for all that is done with them. */
final class RowGroupChunks {
    private final FileScan file;
    private final Ledger ledger;
    private final boolean planOnly;
    private final Buffers buffers = new Buffers();
    private final AtomicInteger readers = new AtomicInteger();
    private final Map<Integer, List<Chunk>> bySlot = new TreeMap<>();
    /** A struct and one of its fields can share a chunk. */
    private final Map<Integer, Chunk> byLeaf = new TreeMap<>();

    RowGroupChunks(FileScan file, FileScan.Kept group) {
        this.file = file;
        ledger = group.ledger();
        planOnly = group.planOnly();
        for (Leaf leaf : file.neededLeaves()) {
            byLeaf.put(
                    leaf.index(),
                    new Chunk(file.metadata(group.index(), leaf), file.input().name(), ledger));
        }
        for (int slot : file.scan().spec().neededSlots().stream().toArray()) {
            bySlot.put(
                    slot,
                    file.source(slot).leaves().stream()
                            .map(leaf -> byLeaf.get(leaf.index()))
                            .toList());
        }
    }

    Collection<Chunk> all() {
        return byLeaf.values();
    }

    List<Chunk> of(int slot) {
        return requireNonNull(bySlot.get(slot));
    }

    /** The chunks that are needed after the filter. */
    List<Chunk> outputs() {
        ScanSpec spec = file.scan().spec();
        return spec.stored(spec.outputSlots()).stream()
                .boxed()
                .flatMap(slot -> of(slot).stream())
                .toList();
    }

    /** The chunk of a column that is not nested. */
    Chunk only(int slot) {
        return of(slot).get(0);
    }

    /** How many rows take about so many bytes once their pages are decompressed. */
    long rowsIn(long bytes) {
        double bytesPerRow = 0;
        for (Chunk chunk : all()) {
            ChunkMetadata metadata = chunk.metadata();
            bytesPerRow += (double) metadata.stored().getTotal_uncompressed_size()
                    / (double) (metadata.endRow() - metadata.firstRow());
        }
        return bytesPerRow <= 0 ? Long.MAX_VALUE : Math.max(1, (long) ((double) bytes / bytesPerRow));
    }

    Ledger ledger() {
        return ledger;
    }

    /** Fetches, as one phase, the pages that have been wanted. Returns whether there were any. */
    boolean fetchWanted() {
        Map<Chunk, List<Part>> missing = new LinkedHashMap<>();
        all().forEach(chunk -> missing.put(chunk, chunk.missingParts()));
        Map<Part, Slice> bytes =
                fetch(missing.values().stream().flatMap(List::stream).toList());
        missing.forEach((chunk, parts) -> parts.forEach(part -> chunk.receive(part, requireNonNull(bytes.get(part)))));
        return !bytes.isEmpty();
    }

    boolean planOnly() {
        return planOnly;
    }

    /**
     * Logs, as one phase, the fetch of all that has been wanted, and takes it for done. If a read could pick among the
     * pages, this also counts the further requests that picking every other one would make.
     */
    boolean pretendToFetchWanted(boolean picking) {
        List<Part> parts = new ArrayList<>();
        for (Chunk chunk : all()) {
            List<Part> own = chunk.missingParts();
            own.forEach(chunk::pretendToReceive);
            parts.addAll(own);
        }
        int requests = pretendToFetch(parts);
        long most = parts.stream()
                .mapToLong(part -> Math.max(1, (part.pages() + 1) / 2))
                .sum();
        ledger.add(null, Counter.REQUESTS, picking ? most - requests : 0);
        return !parts.isEmpty();
    }

    /** Returns the number of requests. */
    int pretendToFetch(List<Part> parts) {
        List<Request> requests =
                file.input().requestsFor(parts, file.scan().reader().mergeGap());
        requests.forEach(ledger::request);
        return requests.size();
    }

    Map<Part, Slice> fetch(List<Part> parts) {
        return file.input()
                .fetch(
                        parts,
                        file.scan().reader().mergeGap(),
                        buffers::lend,
                        file.scan().workers(),
                        ledger);
    }

    /** Says how many morsels will read the fetched bytes. */
    void expect(int morsels) {
        readers.set(morsels + 1);
        release();
    }

    /** Says that one morsel is done. After the last, the bytes are gone. */
    void release() {
        if (readers.decrementAndGet() == 0) {
            all().forEach(Chunk::forgetBytes);
            buffers.takeBack();
        }
    }

    ColumnCursor newCursor(int slot) {
        return new ColumnCursor(file.source(slot), of(slot), file.scan().uses(Technique.ENCODED_EXECUTION));
    }
}
