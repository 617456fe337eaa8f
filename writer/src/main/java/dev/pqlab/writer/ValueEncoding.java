package dev.pqlab.writer;

import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.error.Names;

/** How a Parquet column's values are encoded. */
public enum ValueEncoding implements Labelled {
    PLAIN,
    DICTIONARY,
    /** DELTA_BINARY_PACKED for integers, and DELTA_BYTE_ARRAY for text and binary. */
    DELTA,
    BYTE_STREAM_SPLIT,
    /** Whichever of the others makes each chunk smallest after compression. */
    AUTO;

    public static ValueEncoding named(String name) {
        return Names.constant("encoding", name, values());
    }
}
