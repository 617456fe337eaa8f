package dev.pqlab.writer.order;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * An order bound to a table.
 *
 * @param types the table's columns, followed by any that exist only to be sorted by
 * @param extender gives, for each pass over the table, a function that adds those columns to each batch in turn
 */
public record OrderKeys(List<ColumnType> types, List<SortKey> keys, Supplier<UnaryOperator<Batch>> extender) {}
