package dev.pqlab.writer.order;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.LongVector;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An order bound to a table.
 *
 * @param types the table's columns, followed by any that exist only to be sorted by
 * @param extender gives, for each pass over the table, a function that adds those columns to each batch in turn; it may
 *     first read the table itself
 */
public record OrderKeys(
        int tableWidth,
        List<ColumnType> types,
        List<SortKey> keys,
        Function<BatchSource, UnaryOperator<Batch>> extender) {
    /** An order by one number that is computed for each row. */
    static OrderKeys ofNumber(Schema schema, Function<BatchSource, Function<Batch, LongVector>> numbering) {
        List<ColumnType> types = Stream.concat(schema.types().stream(), Stream.of(ColumnType.BIGINT))
                .toList();
        return new OrderKeys(schema.size(), types, List.of(SortKey.ascending(schema.size())), table -> {
            Function<Batch, LongVector> numbers = numbering.apply(table);
            return batch -> batch.withColumn(numbers.apply(batch));
        });
    }

    /** This order, with its ties broken by another. */
    OrderKeys then(OrderKeys other) {
        int added = types.size() - tableWidth;
        return new OrderKeys(
                tableWidth,
                Stream.concat(types.stream(), other.types.stream().skip(tableWidth))
                        .toList(),
                Stream.concat(
                                keys.stream(),
                                other.keys.stream()
                                        .map(key -> new SortKey(
                                                key.column() + (key.column() < tableWidth ? 0 : added),
                                                key.descending(),
                                                key.nullsFirst())))
                        .toList(),
                table -> {
                    UnaryOperator<Batch> first = extender.apply(table);
                    UnaryOperator<Batch> second = other.extender.apply(table);
                    return batch -> {
                        Batch extended = first.apply(batch);
                        Batch more = second.apply(batch);
                        for (int column = tableWidth; column < more.width(); column++) {
                            extended = extended.withColumn(more.column(column));
                        }
                        return extended;
                    };
                });
    }

    /** The first keys, as far as they are the table's own columns. The rows are truly sorted by these. */
    public List<SortKey> leadingColumns() {
        return keys.stream().takeWhile(key -> key.column() < tableWidth).toList();
    }
}
