package dev.pqlab.reader.format.parquet;

import dev.pqlab.reader.decode.Decompressor;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.MalformedException;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a chunk that has no offset index, found by going from header to header.
 *
 * @param dictionary the first dictionary page, if the bytes held one
 */
record PageWalk(
        PageDirectory directory,
        List<StoredPage> dataPages,
        @Nullable ByteView dictionary) {
    /** The bytes start at the given offset in the file, and run to the chunk's end. */
    static PageWalk of(ChunkMetadata chunk, ByteView bytes, long offset) {
        List<StoredPage> pages = new ArrayList<>();
        ByteView dictionary = null;
        LongArrayList firstRows = LongArrayList.of(chunk.firstRow());
        LongArrayList starts = new LongArrayList();
        LongArrayList ends = new LongArrayList();
        Decompressor decompressor = new Decompressor();
        long entries = 0;
        for (int at = 0; at < bytes.length() && entries < chunk.stored().getNum_values(); ) {
            StoredPage page = StoredPage.at(bytes.from(at));
            if (page.isDictionary() && dictionary == null) {
                dictionary = bytes.slice(at, page.length());
            } else if (page.isData()) {
                entries += page.entries();
                // Counting rows takes decompressing. A chunk's only page is checked by any read of it.
                long rows = chunk.leaf().maxRepetition() == 0
                        ? page.entries()
                        : pages.isEmpty() && entries >= chunk.stored().getNum_values()
                                ? chunk.endRow() - chunk.firstRow()
                                : chunk.decodedOnce(
                                        Long.class,
                                        pages.size(),
                                        Long.BYTES,
                                        () -> page.open(chunk.leaf(), chunk.codec(), decompressor)
                                                .rows());
                firstRows.add(firstRows.getLong(pages.size()) + rows);
                starts.add(offset + at);
                ends.add(offset + at + page.length());
                pages.add(page);
            }
            at += page.length();
        }
        long rows = firstRows.getLong(pages.size()) - chunk.firstRow();
        if (rows != chunk.endRow() - chunk.firstRow()) {
            throw new MalformedException("its pages hold %d rows, but the footer says %d"
                    .formatted(rows, chunk.endRow() - chunk.firstRow()));
        }
        return new PageWalk(
                new PageDirectory(firstRows.toLongArray(), starts.toLongArray(), ends.toLongArray()),
                pages,
                dictionary);
    }
}
