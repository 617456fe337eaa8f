package dev.pqlab.core.expression;

/** The zone of each column for one set of rows: a file, a row group or a stretch of pages. */
@FunctionalInterface
public interface Zones {
    Zone of(int slot);
}
