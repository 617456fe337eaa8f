package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.schema.Column;
import dev.pqlab.reader.decode.StoredType;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A column as Parquet stores it: a path from the root to a primitive.
 *
 * @param index its place among the chunks of a row group
 */
public record Leaf(
        int index, String name, PrimitiveType primitive, StoredType stored, int maxRepetition, int maxDefinition) {
    /** The leaf as if it were a column of its own. */
    public Column asColumn() {
        return new Column(name, stored.type(), maxDefinition > 0);
    }

    boolean isWithinGroup() {
        return !name.equals(primitive.getName());
    }
}
