package dev.pqlab.writer.order;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sort.SortKey;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An order of rows, stated without reference to any one table. Rows that tie stay in the order in which they came. */
public sealed interface RowOrder {
    RowOrder AS_IS = new AsIs();

    /** What to sort a table's rows by; empty to leave them alone. */
    Optional<OrderKeys> keys(Schema schema);

    /** The order in which the rows come. */
    record AsIs() implements RowOrder {
        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            return Optional.empty();
        }
    }

    /** Ascending by a number drawn for each row in turn from {@link SeededRandom}. */
    record Shuffled(long seed) implements RowOrder {
        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            List<ColumnType> types = new ArrayList<>(schema.types());
            types.add(ColumnType.BIGINT);
            return Optional.of(new OrderKeys(types, List.of(SortKey.ascending(schema.size())), () -> {
                SeededRandom random = new SeededRandom(seed);
                return batch -> {
                    LongVector draws = new LongVector(batch.size());
                    for (int row = 0; row < batch.size(); row++) {
                        draws.append(random.nextState());
                    }
                    return batch.withColumn(draws);
                };
            }));
        }
    }

    /** Sorted by keys written as after ORDER BY, such as {@code region, reading DESC NULLS FIRST}. */
    record Sorted(String orderBy) implements RowOrder {
        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            Query query = bind(schema);
            List<ColumnType> types =
                    query.projections().stream().map(Expression::type).toList();
            return Optional.of(new OrderKeys(
                    types, query.order(), () -> batch -> new Evaluator(batch).project(query.projections())));
        }

        private Query bind(Schema schema) {
            try {
                Query query = SqlStatement.parse("SELECT * FROM t ORDER BY\n" + orderBy)
                        .bind(schema);
                if (query.rowsNeeded() != Query.NO_LIMIT
                        || query.offset() != 0
                        || query.scan().rowNumberSlot() >= 0) {
                    throw new BadRequestException("give only keys, made of the table's own columns");
                }
                return query;
            } catch (BadRequestException e) {
                throw new BadRequestException("cannot sort by \"" + orderBy + "\": " + e.getMessage(), e);
            }
        }
    }
}
