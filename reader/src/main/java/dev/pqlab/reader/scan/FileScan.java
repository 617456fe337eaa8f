package dev.pqlab.reader.scan;

import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.plan.FilePlan;
import java.util.Iterator;

/** One file's share of a scan. Plan it, and then pass that plan, or a part of it, to one of the two ways to follow it. */
public interface FileScan {
    /** Logs nothing. */
    FilePlan plan();

    /** The matching rows in pieces, in order. Nothing is read until the first piece is asked for. */
    Iterator<Morsel> read(FilePlan plan);

    /** Plans and reads. Unlike a plan that is made from the footer alone, it finds rows that an engine skips by mistake. */
    default Iterator<Morsel> read() {
        return read(plan());
    }

    /** Logs the requests of a read. Only what decides them needs to be fetched, so the counts of pages and values may be short. */
    default void logRequestsOf(FilePlan plan) {
        read(plan).forEachRemaining(fetched -> {});
    }

    /**
     * Logs the most that a read could fetch: as if no probe ruled anything out, every row that is left matched, and there
     * were no LIMIT. Page indexes are read for it, but no data.
     */
    void logMost(FilePlan plan);

    /** Where this file's work is logged, also when another machine does it. */
    Ledger ledger();
}
