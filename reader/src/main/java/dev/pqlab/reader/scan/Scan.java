package dev.pqlab.reader.scan;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One scan of a table.
 *
 * @param stopsEarly whether the caller may stop before the end, so that nothing may be read ahead of it
 */
public record Scan(ScanSpec spec, ReaderProfile reader, Workers workers, boolean stopsEarly, Ledger ledger) {
    public boolean uses(Technique technique) {
        return reader.uses(technique);
    }

    /** How many pieces of work to keep under way. */
    public int window() {
        return stopsEarly ? 1 : 2 * workers.threads() + 1;
    }

    /** Scans a table only for what the ledger then shows. */
    public void drain(Table table) {
        workers.map(table.scan(this), window(), morsel -> {
                    AtomicLong matched = new AtomicLong();
                    morsel.read(batch -> matched.addAndGet(batch.size()) >= 0);
                    return matched.get();
                })
                .forEachRemaining(matched -> ledger.add(null, Counter.ROWS_MATCHED, matched));
    }
}
