package dev.pqlab.reader.scan;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.plan.FilePlan;
import java.util.Iterator;
import java.util.List;

/** The scan of a table that has no row groups to choose from, or that chooses for itself. */
record WholeScan(Table table, Scan scan) implements FileScan {
    private static final String NAME = "the table";

    @Override
    public FilePlan plan() {
        return new FilePlan(NAME, false, List.of());
    }

    @Override
    public Iterator<Morsel> read(FilePlan plan) {
        return table.scan(scan);
    }

    @Override
    public void logMost(FilePlan plan) {
        throw new UnsupportedDataException(NAME, "only Parquet can be planned without reading it");
    }

    @Override
    public Ledger ledger() {
        return scan.ledger();
    }
}
