package dev.pqlab.core.schema;

/** A named column of a table. */
public record Column(String name, ColumnType type, boolean nullable) {}
