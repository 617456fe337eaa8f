package dev.pqlab.reader.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.vector.DictionaryVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.vector.Vector;
import dev.pqlab.reader.decode.Decompressor;
import dev.pqlab.reader.input.MalformedException;
import dev.pqlab.reader.scan.RowBatch;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/** Reads chosen rows of a column that is not nested, going forward only. Pages that hold none of them are never decompressed. */
final class LeafCursor {
    private final Chunk chunk;
    private final boolean keepEncoded;
    private final Decompressor decompressor = new Decompressor();
    private final PageReader.Scratch scratch = new PageReader.Scratch();
    private final FlatVector values;
    private int[] ids = {};
    private @Nullable PageReader page;
    private int pageNumber;
    private long pageStart;
    private long pageEnd;
    private long decoded;

    LeafCursor(Chunk chunk, ParquetColumns.Source source, boolean keepEncoded) {
        this.chunk = chunk;
        this.keepEncoded = keepEncoded;
        values = FlatVector.of(source.column().type(), 0);
    }

    /** How many values have been produced, wanted or not. */
    long decoded() {
        return decoded + (page == null ? 0 : page.decoded());
    }

    /** The values of the rows left in a batch, valid until the next call. */
    Vector read(RowBatch batch) {
        try {
            return readPages(batch);
        } catch (MalformedException e) {
            throw located(e);
        }
    }

    int runAt(long row) {
        try {
            return pageOf(row).repeatsAt((int) (row - pageStart));
        } catch (MalformedException e) {
            throw located(e);
        }
    }

    private DamagedDataException located(MalformedException failure) {
        return failure.at(chunk.metadata().place() + ", page " + pageNumber);
    }

    private Vector readPages(RowBatch batch) {
        int size = batch.size();
        ids = IntArrays.ensureCapacity(ids, size, 0);
        values.clear();
        int pendingIds = 0;
        boolean nulls = false;
        for (int from = 0; from < size; ) {
            PageReader reader = pageOf(batch.row(from));
            PageReader.Wanted wanted = new PageReader.Wanted(
                    batch.picks(), from, batch.indexOf(pageEnd), (int) (batch.firstRow() - pageStart));
            if (keepEncoded && wanted.count() == size && isOneRun(reader, wanted)) {
                reader.readIds(new PageReader.Wanted(null, 0, 1, wanted.entry(0)), ids, 0);
                return new RunVector(chunk.dictionary().entries().select(ids, 1), size);
            }
            if (reader.holdsIds()) {
                nulls |= reader.readIds(wanted, ids, pendingIds);
                pendingIds += wanted.count();
            } else {
                // A writer gives up on a dictionary that grows too large, so one batch can hold both kinds of page.
                lookUp(pendingIds, nulls);
                pendingIds = 0;
                reader.readValues(wanted, values);
            }
            from = wanted.to();
        }
        if (keepEncoded && pendingIds == size) {
            return new DictionaryVector(chunk.dictionary(), ids, size, nulls);
        }
        lookUp(pendingIds, nulls);
        return values;
    }

    private static boolean isOneRun(PageReader reader, PageReader.Wanted wanted) {
        return reader.repeatsAt(wanted.entry(0)) > wanted.entry(wanted.to() - 1) - wanted.entry(0);
    }

    private void lookUp(int count, boolean nulls) {
        if (count > 0) {
            new DictionaryVector(chunk.dictionary(), ids, count, nulls).appendTo(values);
        }
    }

    private PageReader pageOf(long row) {
        if (page != null && row < pageEnd) {
            return page;
        }
        PageDirectory directory = requireNonNull(chunk.directory());
        decoded = decoded();
        pageNumber = directory.pageOf(row);
        pageStart = directory.firstRow(pageNumber);
        pageEnd = pageStart + directory.rows(pageNumber);
        page = new PageReader(
                chunk,
                chunk.page(pageNumber).open(chunk.leaf(), chunk.metadata().codec(), decompressor),
                scratch);
        directory.requireRows(pageNumber, page.entries());
        return page;
    }
}
