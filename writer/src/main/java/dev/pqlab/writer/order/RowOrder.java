package dev.pqlab.writer.order;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.LongVector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An order of rows, stated without reference to any one table. Rows that tie stay in the order in which they came. */
public sealed interface RowOrder extends Serializable {
    RowOrder AS_IS = new AsIs();

    /** What to sort a table's rows by; empty to leave them alone. */
    Optional<OrderKeys> keys(Schema schema);

    /** How a layout file and a report say it. */
    Spelling spelling();

    /** The order's keys and values in a layout file, and the order in a few words. */
    record Spelling(Map<String, ?> entries, String words) {}

    /** The order in which the rows come. */
    record AsIs() implements RowOrder {
        @Override
        public Spelling spelling() {
            return new Spelling(Map.of(), "the rows as they come");
        }

        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            return Optional.empty();
        }
    }

    /** Ascending by a number drawn for each row in turn from {@link SeededRandom}. */
    record Shuffled(long seed) implements RowOrder {
        @Override
        public Spelling spelling() {
            return new Spelling(Map.of("shuffle", seed), "shuffled");
        }

        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            return Optional.of(OrderKeys.ofNumber(schema, table -> {
                SeededRandom random = new SeededRandom(seed);
                return batch -> {
                    LongVector draws = new LongVector(batch.size());
                    for (int row = 0; row < batch.size(); row++) {
                        draws.append(random.nextState());
                    }
                    return draws;
                };
            }));
        }
    }

    /** Sorted by keys written as after ORDER BY, such as {@code region, reading DESC NULLS FIRST}. */
    record Sorted(String orderBy) implements RowOrder {
        @Override
        public Spelling spelling() {
            return new Spelling(Map.of("sort", orderBy), "sorted by " + orderBy);
        }

        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            return FieldKeys.bound(schema, orderBy, this::ofColumns);
        }

        private OrderKeys ofColumns(Schema schema) {
            Query query = bind(orderBy, schema);
            List<ColumnType> types =
                    query.projections().stream().map(Expression::type).toList();
            return new OrderKeys(
                    schema.size(),
                    types,
                    query.order(),
                    table -> batch -> new Evaluator(batch).project(query.projections()));
        }
    }

    /** Along a curve through the ranks of several keys, so that rows which are near in all of them stay near. */
    record AlongCurve(Curve curve, String orderBy) implements RowOrder {
        @Override
        public Spelling spelling() {
            return curve == Curve.HILBERT
                    ? new Spelling(Map.of("hilbert", orderBy), "Hilbert order on " + orderBy)
                    : new Spelling(Map.of("zorder", orderBy), "Z-order on " + orderBy);
        }

        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            return FieldKeys.bound(schema, orderBy, this::ofColumns);
        }

        private OrderKeys ofColumns(Schema schema) {
            Query query = bind(orderBy, schema);
            if (query.order().size() < 2 || query.order().size() > Curve.MOST_KEYS) {
                throw new BadRequestException(
                        "Z-order and Hilbert take from 2 to " + Curve.MOST_KEYS + " keys, not \"" + orderBy + "\"");
            }
            return OrderKeys.ofNumber(schema, table -> new CurvePositions(curve, query, table.population()));
        }
    }

    /** By the leaves of a tree, and within each leaf by keys written as after ORDER BY, if there are any. */
    record ByTree(CutTree tree, @Nullable String orderBy) implements RowOrder {
        @Override
        public Spelling spelling() {
            String words = String.format(Locale.ROOT, "rows split into %,d groups by a cut tree", tree.leaves());
            return orderBy == null
                    ? new Spelling(Map.of("tree", tree.steps()), words)
                    : new Spelling(
                            Map.of("sort", orderBy, "tree", tree.steps()), words + ", each sorted by " + orderBy);
        }

        @Override
        public Optional<OrderKeys> keys(Schema schema) {
            OrderKeys byLeaf = FieldKeys.bound(schema, String.join(" ", tree.steps()), columns -> {
                        LeafNumbers leaves = new LeafNumbers(tree, columns);
                        return OrderKeys.ofNumber(columns, table -> leaves);
                    })
                    .orElseThrow();
            return Optional.of(
                    orderBy == null
                            ? byLeaf
                            : byLeaf.then(new Sorted(orderBy).keys(schema).orElseThrow()));
        }
    }

    /** A query whose slots and first projections are the table's columns, ordered by the keys. */
    private static Query bind(String orderBy, Schema schema) {
        try {
            Query query = sortedBy(orderBy, new Schema(schema.columns()));
            if (query.rowsNeeded() != Query.NO_LIMIT
                    || query.offset() != 0
                    || query.scan().rowNumberSlot() >= 0) {
                throw new BadRequestException("give only keys, made of the table's own columns");
            }
            if (query.order().stream()
                    .anyMatch(
                            key -> query.projections().get(key.column()).slots().isEmpty())) {
                throw new BadRequestException("a key is a constant; a column's name takes double quotes or none");
            }
            return query;
        } catch (BadRequestException e) {
            throw new BadRequestException("cannot sort by \"" + orderBy + "\": " + e.getMessage(), e);
        }
    }

    /**
     * A shell strips the quotes that a name like {@code Order Date} needs, so keys that fail as SQL are tried as names.
     */
    private static Query sortedBy(String orderBy, Schema schema) {
        Function<String, Query> bound =
                keys -> SqlStatement.parse("SELECT * FROM t ORDER BY\n" + keys).bind(schema);
        try {
            return bound.apply(orderBy);
        } catch (BadRequestException asSql) {
            String quoted = Arrays.stream(orderBy.split(",", -1))
                    .map(key -> withNameQuoted(key, schema))
                    .collect(Collectors.joining(","));
            if (quoted.equals(orderBy)) {
                throw asSql;
            }
            return bound.apply(quoted);
        }
    }

    private static String withNameQuoted(String key, Schema schema) {
        String name = key.strip().replaceFirst("(?i)(\\s(asc|desc))?(\\snulls\\s(first|last))?$", "");
        return schema.find(name).isEmpty() || SqlStatement.nameInSql(name).equals(name)
                ? key
                : SqlStatement.nameInSql(name) + key.strip().substring(name.length());
    }
}
