package dev.pqlab.reader.log;

import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;
import java.util.Arrays;
import java.util.List;

/**
 * Every measure of a read. A constant says all that the ledger, plans, logs and reports need to know of it, so none of
 * them lists counters.
 */
public enum Counter implements Labelled {
    VALUES_READ("Values read", Kind.WORK, Detail.BY_COLUMN, Known.BY_READING),
    ACCESSES("Accesses", Kind.WORK, Detail.BY_COLUMN, Known.BY_READING),
    VALUES_DECODED("Decoded", Kind.WORK, Detail.BY_COLUMN, Known.BY_READING),
    ROW_GROUPS_READ("Row groups read", Kind.WORK, Detail.TOTAL, Known.BY_PLANNING),
    ROW_GROUPS_TOTAL("Row groups", Kind.WORK, Detail.TOTAL, Known.BY_PLANNING),
    PAGES_READ("Pages read", Kind.WORK, Detail.BY_COLUMN, Known.BY_PLANNING),
    PAGES_TOTAL("Pages", Kind.WORK, Detail.BY_COLUMN, Known.BY_PLANNING),
    BYTES_NEEDED("Bytes needed", Kind.OF_REQUESTS, Detail.BY_COLUMN, Known.BY_PLANNING),
    BYTES_FETCHED("Bytes fetched", Kind.OF_REQUESTS, Detail.TOTAL, Known.BY_PLANNING),
    REQUESTS("Requests", Kind.OF_REQUESTS, Detail.TOTAL, Known.BY_PLANNING),
    SEEKS("Seeks", Kind.OF_REQUESTS, Detail.TOTAL, Known.BY_READING),
    ROWS_KEPT("Rows kept", Kind.OF_MAIN_TABLE, Detail.TOTAL, Known.BY_PLANNING),
    ROWS_MATCHED("Matching rows", Kind.OF_MAIN_TABLE, Detail.TOTAL, Known.BY_READING),
    TABLE_BYTES("Table bytes", Kind.OF_MAIN_TABLE, Detail.TOTAL, Known.BY_PLANNING),
    ROWS_JOINED("Rows into join", Kind.OF_MAIN_TABLE, Detail.TOTAL, Known.BY_PLANNING);

    /** The counters that are kept for each column too, in order. */
    public static final List<Counter> OF_COLUMNS = Arrays.stream(values())
            .filter(counter -> counter.detail == Detail.BY_COLUMN)
            .toList();

    /** How it adds up when one read takes in another. */
    enum Kind {
        /** All work counts, also that on a joined table or an index. */
        WORK,
        /** The ledger works it out from the requests. */
        OF_REQUESTS,
        /** It describes the table that is scanned, so a read that only served the scan adds nothing. */
        OF_MAIN_TABLE
    }

    private enum Detail {
        TOTAL,
        BY_COLUMN
    }

    private enum Known {
        BY_PLANNING,
        BY_READING
    }

    private final String heading;
    private final Kind kind;
    private final Detail detail;
    private final Known known;

    Counter(String heading, Kind kind, Detail detail, Known known) {
        this.heading = heading;
        this.kind = kind;
        this.detail = detail;
        this.known = known;
    }

    public String heading() {
        return heading;
    }

    Kind kind() {
        return kind;
    }

    /** Whether a plan, which fetches no data, has a figure for it. */
    boolean isPlanned() {
        return known == Known.BY_PLANNING;
    }

    public static Counter named(String key) {
        return Names.constant("counter", key, values());
    }
}
