package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.reader.Fetching;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.input.Buffers;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.Request;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The column chunks that a scan needs of one row group, and the ledger section for all that is done with them. */
final class RowGroupChunks {
    private final ParquetScan file;
    private final Ledger ledger;

    private final Buffers buffers = new Buffers();
    private final AtomicInteger readers = new AtomicInteger();

    /** A struct and one of its fields can share a chunk. */
    private final Map<Integer, Chunk> byLeaf = new TreeMap<>();

    RowGroupChunks(ParquetScan file, ParquetScan.Kept group) {
        this.file = file;
        ledger = group.ledger();

        for (Leaf leaf : file.neededLeaves()) {
            byLeaf.put(
                    leaf.index(),
                    new Chunk(
                            file.metadata(group.plan().index(), leaf),
                            file.input().name(),
                            ledger));
        }
    }

    Collection<Chunk> all() {
        return byLeaf.values();
    }

    private List<Chunk> of(List<Leaf> leaves) {
        List<Chunk> chunks = new ArrayList<>(leaves.size());
        for (Leaf leaf : leaves) {
            chunks.add(of(leaf));
        }
        return chunks;
    }

    /** The chunks that are needed after the filter. */
    List<Chunk> outputs() {
        return of(file.leavesOf(file.laterSlots()));
    }

    Chunk of(Leaf leaf) {
        return requireNonNull(byLeaf.get(leaf.index()));
    }

    /** The chunk of a column that is not nested. */
    Chunk only(int slot) {
        return of(file.leafOf(slot));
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

    /**
     * Fetches, as one phase, the pages that have been wanted. Returns whether there were any.
     *
     * @param tested the slots that are decoded before the next phase
     */
    boolean fetchWanted(Phase phase, @Nullable ReadAhead planned, BitSet tested) {
        Map<Chunk, List<Part>> missing = new LinkedHashMap<>();
        all().forEach(chunk -> missing.put(chunk, chunk.missingParts()));
        List<Part> wanted = partsOf(missing);
        Map<Part, ByteView> bytes;
        if (planned != null) {
            bytes = planned.fetch(wanted, ledger);
        } else if (file.isOnlyForRequests() && file.input().held() == null) {
            file.logRequests(wanted, phase, ledger);
            missing.keySet().retainAll(new HashSet<>(of(file.leavesOf(tested))));
            all().stream().filter(chunk -> !missing.containsKey(chunk)).forEach(Chunk::countAsFetched);
            bytes = fetch(file.input().requestsFor(partsOf(missing), phase, Fetching.EXACT), new Ledger());
        } else {
            bytes = fetch(file.requestsFor(wanted, phase), ledger);
        }
        missing.forEach((chunk, parts) -> parts.forEach(part -> chunk.receive(part, requireNonNull(bytes.get(part)))));
        return !wanted.isEmpty();
    }

    private static List<Part> partsOf(Map<Chunk, List<Part>> chunks) {
        List<Part> parts = new ArrayList<>();
        chunks.values().forEach(parts::addAll);
        return parts;
    }

    private Map<Part, ByteView> fetch(List<Request> requests, Ledger log) {
        return file.input().fetch(requests, buffers::lend, file.scan().workers(), log);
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
        return new ColumnCursor(
                file.source(slot), of(file.source(slot).leaves()), file.scan().uses(Technique.ENCODED_EXECUTION));
    }
}
