package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.PageFate;
import dev.pqlab.reader.log.PageMap;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.plan.Segment;
import dev.pqlab.reader.scan.RowBatch;
import java.util.function.IntFunction;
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
    /** Null when the library made the plan. */
    private @Nullable PagePlan plan;

    private boolean discarded;

    private long stoppedAfter = Long.MAX_VALUE;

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

    void follow(PagePlan made) {
        plan = made;
    }

    /** Leaves the chunk out of the log, because its whole row group is logged as skipped. */
    void discard() {
        discarded = true;
    }

    /** Records that LIMIT was satisfied by the batch that starts at a row. */
    void stoppedAfter(long row) {
        stoppedAfter = row;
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
                    reason(metadata.firstRow(), metadata.endRow())));
            return;
        }
        ledger.add(column, Counter.PAGES_TOTAL, pages.size());
        ledger.add(column, Counter.PAGES_READ, count(fetched));
        if (plan != null && count(scanned) > 0) {
            ledger.add(column, Counter.ACCESSES, plan.usedPageIndex() ? count(scanned) : 1);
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
        IntFunction<Skip.Reason> reasonOf = page -> reason(directory.firstRow(page), directory.firstRow(page + 1));
        for (int first = 0; first < directory.size(); first++) {
            if (!fetched[first]) {
                Skip.Reason reason = reasonOf.apply(first);
                int end = first + 1;
                while (end < directory.size() && !fetched[end] && reasonOf.apply(end) == reason) {
                    end++;
                }
                ledger.skip(new Skip(file, metadata.rowGroup(), metadata.leaf().name(), first, end - first, reason));
                first = end - 1;
            }
        }
    }

    /** Why some rows that were not fetched were not. */
    private Skip.Reason reason(long from, long to) {
        if (plan == null) {
            return Skip.Reason.LIBRARY;
        }
        if (Segment.within(plan.segments(), from, to).isEmpty()) {
            return Segment.within(plan.positional(), from, to).isEmpty()
                    ? Skip.Reason.ROW_POSITION
                    : Skip.Reason.PAGE_INDEX;
        }
        return !plan.of(metadata.leaf()).forOutput()
                ? Skip.Reason.ALL_ROWS_MATCH
                : from > stoppedAfter ? Skip.Reason.LIMIT : Skip.Reason.NO_MATCHES;
    }

    private static long count(boolean[] flags) {
        long count = 0;
        for (boolean flag : flags) {
            count += flag ? 1 : 0;
        }
        return count;
    }
}
