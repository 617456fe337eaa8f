package dev.pqlab.analysis.document;

/** How a table is printed. */
public enum OutputFormat {
    TABLE,
    CSV,
    JSON
}
