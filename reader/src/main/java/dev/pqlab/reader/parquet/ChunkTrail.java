package dev.pqlab.reader.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.PageMap;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.scan.RowBatch;
import dev.pqlab.reader.scan.Segment;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What became of each page of one chunk. It holds none of their bytes, and lasts until the ledger closes. Threads may
 * set flags at once, since they only ever set them.
 */
public final class ChunkTrail {
    private final ChunkMetadata metadata;
    private final String file;
    private @Nullable PageDirectory pages;
    private boolean[] fetched = {};
    private boolean[] scanned = {};
    private boolean[] matched = {};
    private boolean discarded;
    private List<Segment> candidates = List.of();
    private Skip.Reason dropped = Skip.Reason.LIBRARY;
    private Skip.Reason unwanted = Skip.Reason.LIBRARY;

    public ChunkTrail(ChunkMetadata metadata, String file) {
        this.metadata = metadata;
        this.file = file;
    }

    public void use(PageDirectory directory) {
        pages = directory;
        fetched = new boolean[directory.size()];
        scanned = new boolean[directory.size()];
        matched = new boolean[directory.size()];
    }

    /** Records the plan: why a page would be left out if it is outside the candidates, and why if it is among them. */
    void plan(List<Segment> candidateRows, Skip.Reason outside, Skip.Reason among) {
        candidates = candidateRows;
        dropped = outside;
        unwanted = among;
    }

    public void fetched(int page) {
        fetched[page] = true;
    }

    /** Records that rows were read one after the other, rather than by position. */
    void scanned(RowBatch rows) {
        requireNonNull(pages).forEachPageOf(rows, page -> scanned[page] = true);
    }

    public void matched(RowBatch rows) {
        if (pages != null) {
            pages.forEachPageOf(rows, page -> matched[page] = true);
        }
    }

    /** Leaves the chunk out of the log, because its whole row group is logged as skipped. */
    void discard() {
        discarded = true;
    }

    /** Counts the pages of a chunk that is not looked into, and returns them, if the footer says how many there are. */
    public static int countPages(ChunkMetadata chunk, Ledger ledger) {
        String column = chunk.leaf().name();
        chunk.dataPages()
                .ifPresentOrElse(
                        count -> ledger.add(column, Counter.PAGES_TOTAL, count),
                        () -> ledger.unobservable(column, Counter.PAGES_TOTAL));
        return (int) chunk.dataPages().orElse(Skip.UNCOUNTED);
    }

    public void writeTo(Ledger ledger) {
        String column = metadata.leaf().name();
        if (discarded) {
            return;
        }
        if (pages == null) {
            ledger.skip(new Skip(
                    file,
                    metadata.rowGroup(),
                    column,
                    Part.NONE,
                    countPages(metadata, ledger),
                    candidates.isEmpty() ? dropped : unwanted));
            return;
        }
        ledger.add(column, Counter.PAGES_TOTAL, pages.size());
        ledger.add(column, Counter.PAGES_READ, count(fetched));
        if (count(scanned) > 0) {
            ledger.add(column, Counter.ACCESSES, dropped == Skip.Reason.PAGE_INDEX ? count(scanned) : 1);
        }
        StringBuilder fates = new StringBuilder();
        for (int page = 0; page < pages.size(); page++) {
            PageFate fate = fetched[page]
                    ? matched[page] ? PageFate.MATCHED : PageFate.READ
                    : matched[page] ? PageFate.PROVEN : PageFate.SKIPPED;
            fates.append(fate.symbol());
        }
        ledger.pages(new PageMap(file, metadata.rowGroup(), column, fates.toString()));
        writeSkips(pages, ledger);
    }

    private void writeSkips(PageDirectory directory, Ledger ledger) {
        BitSet candidatePages = new BitSet();
        candidates.forEach(
                rows -> candidatePages.set(directory.pageOf(rows.from()), directory.pageOf(rows.to() - 1) + 1));
        for (int first = 0; first < directory.size(); ) {
            int end = first + 1;
            while (end < directory.size()
                    && fetched[end] == fetched[first]
                    && candidatePages.get(end) == candidatePages.get(first)) {
                end++;
            }
            if (!fetched[first]) {
                ledger.skip(new Skip(
                        file,
                        metadata.rowGroup(),
                        metadata.leaf().name(),
                        first,
                        end - first,
                        candidatePages.get(first) ? unwanted : dropped));
            }
            first = end;
        }
    }

    private static long count(boolean[] flags) {
        return IntStream.range(0, flags.length).filter(page -> flags[page]).count();
    }
}
