package dev.pqlab.reader.log;

import dev.pqlab.core.error.Labelled;

/** What some bytes of a file are. */
public enum Purpose implements Labelled {
    FOOTER,
    INDEX,
    BLOOM,
    DICTIONARY,
    DATA
}
