package dev.pqlab.analysis.report;

/** How a table is printed. */
public enum OutputFormat {
    TABLE,
    CSV,
    JSON
}
