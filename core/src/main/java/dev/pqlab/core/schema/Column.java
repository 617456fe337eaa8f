package dev.pqlab.core.schema;

import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A named column of a table.
 *
 * @param parquetType how a Parquet file declared it, so that a rewrite can keep its storage, annotations and field ids
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable Type parquetType) {
    public Column(String name, ColumnType type, boolean nullable) {
        this(name, type, nullable, null);
    }
}
