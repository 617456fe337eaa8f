package dev.pqlab.reader.log;

/** The step of a read that makes a request. A read must have one step's bytes before it knows what the next one needs. */
public enum Phase {
    FOOTER(false),
    INDEXES(true),
    /** A dictionary or a bloom filter, fetched to rule out a row group. */
    PROBE(false),
    /** A row group's pages, or under late materialization those of its filter. */
    PAGES(true),
    /** Under late materialization, the other columns' pages that hold a match. */
    MATCHING_PAGES(true),
    /** A row file's records, or whatever a library asks of a stream. */
    STREAM(false),
    /** Read logs do not record the phase. */
    UNKNOWN(false);

    private final boolean batched;

    Phase(boolean batched) {
        this.batched = batched;
    }

    /** Whether all of a row group's requests in this phase are known at once, and so take one round trip. */
    boolean isBatched() {
        return batched;
    }
}
