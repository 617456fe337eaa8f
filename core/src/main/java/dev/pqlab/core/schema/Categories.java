package dev.pqlab.core.schema;

import java.io.Serializable;
import java.util.List;

/**
 * The values that a categorical column may take, in their order. Parquet keeps them only as a chunk's dictionary.
 *
 * @param ordered whether values compare by this order
 */
public record Categories(List<Value> values, boolean ordered) implements Serializable {}
