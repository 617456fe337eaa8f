package dev.pqlab.reader.format.parquet;

import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.scan.RowBatch;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;

/** Where each data page of a chunk is, and which of the file's rows start in it. Pages are in order in both. */
public final class PageDirectory {
    /** One more than there are pages, to end the last. */
    private final long[] firstRows;

    private final long[] starts;
    private final long[] ends;

    PageDirectory(long[] firstRows, long[] starts, long[] ends) {
        this.firstRows = firstRows;
        this.starts = starts;
        this.ends = ends;
    }

    public static PageDirectory ofOffsetIndex(ChunkMetadata chunk, ByteView bytes) {
        return chunk.decodedOnce(PageDirectory.class, 0, bytes.length(), () -> decode(chunk, bytes));
    }

    private static PageDirectory decode(ChunkMetadata chunk, ByteView bytes) {
        List<PageLocation> pages = Thrift.read("offset index", bytes.stream(), Util::readOffsetIndex)
                .getPage_locations();
        PageDirectory directory =
                new PageDirectory(new long[pages.size() + 1], new long[pages.size()], new long[pages.size()]);
        long[] firstRows = directory.firstRows;
        for (int page = 0; page < pages.size(); page++) {
            PageLocation location = pages.get(page);
            firstRows[page] = chunk.firstRow() + location.getFirst_row_index();
            directory.starts[page] = location.getOffset();
            directory.ends[page] = location.getOffset() + location.getCompressed_page_size();
        }
        firstRows[pages.size()] = chunk.endRow();
        boolean possible = firstRows[0] == chunk.firstRow();
        for (int page = 0; page < pages.size(); page++) {
            possible &= firstRows[page] <= firstRows[page + 1]
                    && directory.start(page) >= (page == 0 ? chunk.start() : directory.end(page - 1))
                    && directory.start(page) < directory.end(page)
                    && directory.end(page) <= chunk.end();
        }
        if (!possible) {
            throw new MalformedException("the offset index lists pages out of order or outside their column chunk");
        }
        return directory;
    }

    public int size() {
        return starts.length;
    }

    long firstRow(int page) {
        return firstRows[page];
    }

    long rows(int page) {
        return firstRows[page + 1] - firstRows[page];
    }

    /** Throws unless a page was found to hold as many rows as it is said to. */
    void requireRows(int page, long found) {
        if (found != rows(page)) {
            throw new MalformedException(
                    "the page holds %d rows, but the offset index or the footer says %d".formatted(found, rows(page)));
        }
    }

    LongList firstRows() {
        return LongArrayList.wrap(firstRows, size());
    }

    public long start(int page) {
        return starts[page];
    }

    public long end(int page) {
        return ends[page];
    }

    /** The page in which a row starts. */
    int pageOf(long row) {
        int low = 0;
        int high = size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (firstRows[middle] <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Visits the pages that hold any of the rows left in a batch. */
    void forEachPageOf(RowBatch batch, IntConsumer visit) {
        for (int index = 0; index < batch.size(); ) {
            int page = pageOf(batch.row(index));
            visit.accept(page);
            index = batch.indexOf(firstRows[page + 1]);
        }
    }
}
