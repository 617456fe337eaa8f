package dev.pqlab.analysis.document;

import dev.pqlab.core.error.Labelled;

/** How a table is printed. */
public enum OutputFormat implements Labelled {
    TABLE,
    CSV,
    JSON
}
