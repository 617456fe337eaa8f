package dev.pqlab.reader.log;

import dev.pqlab.core.error.Names;
import java.util.Locale;

/** Every measure of a read, declared once for logs, JSON and tables. */
public enum Counter {
    VALUES_READ("Values read"),
    ACCESSES("Accesses"),
    VALUES_DECODED("Decoded"),
    ROW_GROUPS_READ("Row groups read"),
    ROW_GROUPS_TOTAL("Row groups"),
    PAGES_READ("Pages read"),
    PAGES_TOTAL("Pages"),
    BYTES_NEEDED("Bytes needed"),
    BYTES_FETCHED("Bytes fetched"),
    REQUESTS("Requests"),
    SEEKS("Seeks"),
    ROWS_KEPT("Rows kept"),
    ROWS_MATCHED("Matching rows"),
    TABLE_BYTES("Table bytes"),
    ROWS_JOINED("Rows into join");

    private final String heading;

    Counter(String heading) {
        this.heading = heading;
    }

    public String heading() {
        return heading;
    }

    /** The name in JSON, CSV and options. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Counter named(String key) {
        return Names.constant("counter", key, values());
    }
}
