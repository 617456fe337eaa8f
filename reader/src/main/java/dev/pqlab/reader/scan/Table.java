package dev.pqlab.reader.scan;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.log.Ledger;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** An open table, good for one scan. */
public interface Table extends AutoCloseable {

    Schema schema();

    /** The size of its files. */
    long bytes();

    /** The number of rows, which some formats must read the file to learn. */
    long rows(Ledger ledger);

    /** Whether {@link #rows} takes a pass over the file. */
    default boolean countsRowsByReading() {
        return false;
    }

    /** The keys and values that a file holds beside its rows. */
    default Map<String, String> metadata() {
        return Map.of();
    }

    /** The matching rows in pieces, in the table's order. Nothing is read until the first piece is asked for. */
    Iterator<Morsel> scan(Scan scan);

    /** The same scan file by file, for callers that use its plans. Each file is closed when the next is asked for. */
    default Iterator<FileScan> files(Scan scan) {
        return List.<FileScan>of(new WholeScan(this, scan)).iterator();
    }

    @Override
    void close();
}
