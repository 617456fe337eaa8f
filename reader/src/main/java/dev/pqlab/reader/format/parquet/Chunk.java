package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.vector.Dictionary;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.scan.RowBatch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One column chunk during a scan. One thread says which pages are wanted and hands over their bytes; after that, any
 * thread may read those pages.
 */
final class Chunk {
    private final ChunkMetadata metadata;
    private final Ledger ledger;
    private final ChunkTrail trail;
    private final BitSet wanted = new BitSet();

    /** Pages that were counted as fetched, with the dictionary, though nothing will read them. */
    private final BitSet counted = new BitSet();

    private @Nullable PageDirectory directory;
    private @Nullable ByteView[] pageBytes = {};
    /** Headers that were decoded while walking a chunk that has no directory. */
    private List<StoredPage> walked = List.of();

    private @Nullable ByteView dictionaryBytes;
    private @Nullable Dictionary dictionary;

    Chunk(ChunkMetadata metadata, String file, Ledger ledger) {
        this.metadata = metadata;
        this.ledger = ledger;
        trail = new ChunkTrail(metadata, file);
        ledger.atClose(trail::writeTo);
    }

    ChunkMetadata metadata() {
        return metadata;
    }

    Leaf leaf() {
        return metadata.leaf();
    }

    ChunkPages pages() {
        return new ChunkPages(metadata, directory);
    }

    ChunkTrail trail() {
        return trail;
    }

    /** Null until the offset index is read or the whole chunk is fetched. */
    @Nullable
    PageDirectory directory() {
        return directory;
    }

    /** The mean size of a page when decompressed; that of the whole chunk if its pages are not known. */
    long bytesPerPage() {
        return metadata.stored().getTotal_uncompressed_size()
                / Math.max(
                        1,
                        directory != null
                                ? directory.size()
                                : metadata.dataPages().orElse(1));
    }

    void useOffsetIndex(ByteView bytes) {
        use(metadata.locating(() -> PageDirectory.ofOffsetIndex(metadata, bytes)));
    }

    void use(PageDirectory pages) {
        directory = pages;
        pageBytes = new ByteView[pages.size()];
        trail.use(pages);
    }

    /** Takes the plan's page directory, and wants the pages that it fetches first. */
    void follow(PagePlan plan) {
        PagePlan.ChunkPlan own = plan.of(leaf());
        Optional.ofNullable(own.pages().directory()).ifPresent(this::use);
        wanted.or(own.first());
        trail.follow(plan);
    }

    void wantAll() {
        wanted.set(0, directory == null ? 1 : directory.size());
    }

    void want(BitSet pages) {
        wanted.or(pages);
    }

    void want(RowBatch rows) {
        if (directory == null) {
            wanted.set(0);
        } else {
            directory.forEachPageOf(rows, wanted::set);
        }
    }

    /** What has been wanted and is not here yet. */
    List<Part> missingParts() {
        BitSet missing = (BitSet) wanted.clone();
        for (int page = wanted.nextSetBit(0);
                page >= 0 && page < pageBytes.length;
                page = wanted.nextSetBit(page + 1)) {
            missing.set(page, pageBytes[page] == null);
        }
        missing.andNot(counted);
        return pages().parts(missing, dictionaryBytes == null && counted.isEmpty());
    }

    /** Takes what has been wanted for fetched, without its bytes. */
    void countAsFetched() {
        counted.or(wanted);
    }

    /** The dictionary page, unless it is here already or cannot be found. */
    Optional<Part> dictionaryPart() {
        return pages().dictionary().filter(unused -> dictionaryBytes == null);
    }

    /** Makes the dictionary page be fetched again with the data pages, as parquet-java does after a probe. */
    void forgetDictionaryBytes() {
        dictionaryBytes = null;
    }

    /** Makes any later read fail, rather than see bytes that have been put to other use. */
    void forgetBytes() {
        forgetDictionaryBytes();
        Arrays.fill(pageBytes, null);
        walked = List.of();
    }

    void receive(Part part, ByteView bytes) {
        if (part.purpose() == Purpose.DICTIONARY) {
            dictionaryBytes = bytes;
        } else if (directory == null && dictionaryBytes != null && !hasWholeDictionary()) {
            ByteView whole = dictionaryBytes.followedBy(bytes);
            dictionaryBytes = null;
            receive(metadata.part(metadata.start(), metadata.end(), Purpose.DATA), whole);
        } else if (directory == null) {
            PageWalk walk = metadata.locating(() -> PageWalk.of(metadata, bytes, part.offset()));
            dictionaryBytes = dictionaryBytes == null ? walk.dictionary() : dictionaryBytes;
            walked = walk.dataPages();
            use(walk.directory());
            keep(0, pageBytes.length, part, bytes);
        } else {
            keep(part.firstPage(), part.firstPage() + part.pages(), part, bytes);
        }
    }

    /**
     * Whether the bytes before the data are exactly one dictionary page. Some writers misplace where the data starts.
     */
    boolean hasWholeDictionary() {
        try {
            StoredPage page = dictionaryBytes == null ? null : StoredPage.at(dictionaryBytes);
            return page != null
                    && page.isDictionary()
                    && page.length() == requireNonNull(dictionaryBytes).length();
        } catch (MalformedException cutShort) {
            return false;
        }
    }

    private void keep(int from, int to, Part part, ByteView bytes) {
        PageDirectory pages = requireNonNull(directory);
        for (int page = from; page < to; page++) {
            pageBytes[page] = bytes.slice(pages.start(page) - part.offset(), pages.end(page) - pages.start(page));
            trail.fetched(page);
        }
    }

    /** A data page that has been received. */
    StoredPage page(int page) {
        return walked.isEmpty() ? StoredPage.at(requireNonNull(pageBytes[page])) : walked.get(page);
    }

    /** Whether a row may go on from one page into the next. An offset index promises that none does. */
    boolean rowsMaySpanPages() {
        return !walked.isEmpty() && leaf().maxRepetition() > 0;
    }

    /** Decoded on first use. If the column can be null, a null follows the stored entries. */
    synchronized Dictionary dictionary() {
        if (dictionary == null) {
            if (dictionaryBytes == null) {
                throw new MalformedException("the page holds dictionary ids, but the chunk has no dictionary");
            }
            FlatVector entries;
            try {
                entries = StoredPage.at(dictionaryBytes).dictionary(leaf().stored(), metadata.codec());
            } catch (MalformedException e) {
                throw e.at(metadata.place() + ", dictionary page");
            }
            ledger.add(leaf().name(), Counter.VALUES_DECODED, entries.size());
            if (leaf().maxDefinition() > 0) {
                entries.appendNull();
            }
            dictionary = new Dictionary(entries);
        }
        return dictionary;
    }

    /** The number of stored entries, which is also the id of null. */
    int dictionarySize() {
        return dictionary().entries().size() - (leaf().maxDefinition() > 0 ? 1 : 0);
    }
}
