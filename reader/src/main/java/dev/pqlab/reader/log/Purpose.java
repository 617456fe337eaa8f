package dev.pqlab.reader.log;

/** What some bytes of a file are. */
public enum Purpose {
    FOOTER,
    INDEX,
    BLOOM,
    DICTIONARY,
    DATA
}
