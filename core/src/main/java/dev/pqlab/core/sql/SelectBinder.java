package dev.pqlab.core.sql;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Expression;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.expression.Literal;
import dev.pqlab.core.expression.Term;
import dev.pqlab.core.function.Types;
import dev.pqlab.core.sort.SortKey;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Binds the clauses of one SELECT. */
final class SelectBinder {
    private final PlainSelect select;
    private final Scope scope;
    private final List<Expression> projections = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final Map<String, Expression> aliases = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final ExpressionBinder overRows;

    /** Binds the selected items, and the keys of an ORDER BY without GROUP BY, where an aggregate makes one group. */
    private final ExpressionBinder ofResults;

    /** The aliases that a name may stand for when no column has it. */
    private final Map<String, Expression> fallbackAliases;

    /** Where the scope is not complete, a column that it lacks could hide an alias, so those are not fallen back on. */
    SelectBinder(PlainSelect select, Scope scope, boolean complete) {
        fallbackAliases = complete ? aliases : Map.of();
        this.select = select;
        this.scope = scope;
        NameResolver columnsFirst = new AliasesAndColumns(fallbackAliases, column -> true);
        overRows = new ExpressionBinder(columnsFirst);
        ofResults = new ExpressionBinder(columnsFirst);
    }

    Query bind() {
        select.getSelectItems().forEach(this::addItem);
        List<ScanSpec.Conjunct> filter = filter();
        List<Expression> keys = groupKeys();
        ExpressionBinder overGroups = new ExpressionBinder(new AliasesAndColumns(aliases, keys::contains));
        Condition having = select.getHaving() == null
                ? Junction.TRUE
                : overGroups.conditions().bind(select.getHaving(), false);
        List<SortKey> order = order(select.getGroupBy() == null ? ofResults : overGroups);
        List<Term> results = new ArrayList<>(projections);
        results.add(having);
        List<Aggregate> aggregates = List.copyOf(Aggregate.within(results));
        boolean grouped = select.getGroupBy() != null || select.getHaving() != null || ofResults.sawAggregate();
        Query.Grouping grouping = grouped ? new Query.Grouping(keys, aggregates, having, Map.of()) : null;
        if (select.getDistinct() != null) {
            grouping = distinct(grouped);
        }
        List<Term> scanned = new ArrayList<>(grouping == null ? projections : grouping.keys());
        scanned.addAll(aggregates);
        if (grouping != null) {
            Types.requireOrdered("grouping", grouping.keys());
            requireGrouped(results, grouping.keys());
        }
        return new Query(
                scope.scan(filter, scanned),
                grouping,
                List.copyOf(projections),
                List.copyOf(names),
                order,
                offset(),
                limit());
    }

    private void addItem(SelectItem<?> item) {
        if (item.getExpression() instanceof AllColumns star) {
            addStar(item, star);
            return;
        }
        Expression expression = ofResults.bind(item.getExpression());
        projections.add(expression);
        if (item.getAlias() != null) {
            names.add(SqlText.unquote(item.getAlias().getName()));
            aliases.putIfAbsent(names.get(names.size() - 1), expression);
        } else {
            boolean bare = Nodes.nameParts(item.getExpression()).isPresent();
            names.add(
                    bare && expression instanceof ColumnRef column
                            ? scope.nameOf(column)
                            : SqlText.restore(item.getExpression()));
        }
    }

    private void addStar(SelectItem<?> item, AllColumns star) {
        Table table = star instanceof AllTableColumns of ? of.getTable() : null;
        String qualifier = table == null ? null : SqlText.unquote(table.getName());
        if (qualifier != null && !scope.isQualifier(qualifier)) {
            throw new BadRequestException("unknown table in " + SqlText.restore(star));
        }
        SqlText.requireNothingMore(item, table == null ? "*" : table + ".*");
        for (ColumnRef column : scope.star(qualifier)) {
            projections.add(column);
            names.add(scope.nameOf(column));
        }
    }

    /** The conditions that ON and WHERE join with AND. */
    static List<net.sf.jsqlparser.expression.Expression> conditionsOf(PlainSelect select) {
        return Stream.concat(
                        Stream.ofNullable(select.getJoins())
                                .flatMap(List::stream)
                                .flatMap(join -> join.getOnExpressions().stream()),
                        Stream.ofNullable(select.getWhere()))
                .flatMap(clause -> Nodes.operands(clause, AndExpression.class).stream())
                .toList();
    }

    private List<ScanSpec.Conjunct> filter() {
        Conjuncts filter = new Conjuncts();
        for (var node : conditionsOf(select)) {
            Condition condition = overRows.conditions().bind(node, false);
            requireNoAggregate("WHERE", List.of(condition));
            filter.add(condition, SqlText.restore(node));
        }
        return filter.merged();
    }

    private List<Expression> groupKeys() {
        GroupByElement groupBy = select.getGroupBy();
        if (groupBy == null) {
            return List.of();
        }
        if (!groupBy.getGroupingSets().isEmpty() || groupBy.isMysqlWithRollup()) {
            throw SqlText.unsupported("grouping by sets", groupBy);
        }
        if (SqlText.restore(groupBy).equalsIgnoreCase("GROUP BY ALL")) {
            // A constant is no key beside an aggregate, which has a result even for no rows.
            return projections.stream()
                    .filter(projection -> Aggregate.within(List.of(projection)).isEmpty())
                    .filter(projection -> !(projection instanceof Literal && ofResults.sawAggregate()))
                    .distinct()
                    .toList();
        }
        // A column that hid an alias here would leave the selected expression ungrouped, so any alias may be meant.
        ExpressionBinder binder = new ExpressionBinder(new AliasesAndColumns(aliases, column -> true));
        List<Expression> keys = groupBy.getGroupByExpressionList().stream()
                .map(node ->
                        node instanceof LongValue position ? projectionAt("GROUP BY", position) : binder.bind(node))
                .distinct()
                .toList();
        requireNoAggregate("GROUP BY", keys);
        return keys;
    }

    private List<SortKey> order(ExpressionBinder binder) {
        List<SortKey> order = new ArrayList<>();
        for (OrderByElement element : requireNonNullElse(select.getOrderByElements(), List.<OrderByElement>of())) {
            if (element.getWithFill() != null || element.isMysqlWithRollup()) {
                throw SqlText.unsupported("this ORDER BY", element);
            }
            Expression key = orderKey(Nodes.unwrap(element.getExpression()), binder);
            Types.requireOrdered("ORDER BY", List.of(key));
            if (!projections.contains(key)) {
                projections.add(key);
            }
            order.add(new SortKey(
                    projections.indexOf(key),
                    !element.isAsc(),
                    element.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST));
        }
        return order;
    }

    private Expression orderKey(net.sf.jsqlparser.expression.Expression node, ExpressionBinder binder) {
        if (node instanceof LongValue position) {
            return projectionAt("ORDER BY", position);
        }
        var unsigned = node instanceof SignedExpression signed ? signed.getExpression() : node;
        if (unsigned instanceof StringValue || unsigned instanceof LongValue || unsigned instanceof DoubleValue) {
            throw new BadRequestException(
                    "ORDER BY %s orders nothing, as a key is a constant; a column's name takes double quotes or none"
                            .formatted(SqlText.brief(node)));
        }
        return Nodes.nameParts(node)
                .filter(parts -> parts.size() == 1)
                .map(parts -> aliases.get(parts.get(0)))
                .orElseGet(() -> binder.bind(node));
    }

    private Expression projectionAt(String clause, LongValue position) {
        BigInteger number = position.getBigIntegerValue();
        if (number.signum() == 0 || number.compareTo(BigInteger.valueOf(names.size())) > 0) {
            throw new BadRequestException(
                    "%s %s is not among the %d selected columns".formatted(clause, number, names.size()));
        }
        return projections.get(number.intValue() - 1);
    }

    private Query.Grouping distinct(boolean grouped) {
        SqlText.requireNothingMore(select.getDistinct(), "DISTINCT");
        if (grouped) {
            throw SqlText.unsupported("DISTINCT together with grouping", select);
        }
        return new Query.Grouping(
                projections.subList(0, names.size()).stream().distinct().toList(), List.of(), Junction.TRUE, Map.of());
    }

    private void requireGrouped(List<? extends Term> terms, List<Expression> keys) {
        for (Term term : terms) {
            if (term instanceof Aggregate || (term instanceof Expression expression && keys.contains(expression))) {
                continue;
            }
            if (term instanceof ColumnRef column) {
                String cure = select.getDistinct() != null
                        ? "selected, to order a SELECT DISTINCT"
                        : "in GROUP BY or inside an aggregate such as min()";
                throw new BadRequestException("column \"%s\" must be %s".formatted(scope.nameOf(column), cure));
            }
            requireGrouped(term.inputs(), keys);
        }
    }

    private static void requireNoAggregate(String clause, List<? extends Term> terms) {
        if (!Aggregate.within(terms).isEmpty()) {
            throw new BadRequestException(clause + " cannot hold an aggregate; to filter groups, use HAVING");
        }
    }

    private long limit() {
        Limit limit = select.getLimit();
        if (limit == null) {
            return Query.NO_LIMIT;
        }
        if (limit.getByExpressions() != null) {
            throw SqlText.unsupported("LIMIT BY", limit);
        }
        return count("LIMIT", limit.getRowCount());
    }

    private long offset() {
        if (select.getOffset() != null) {
            return count("OFFSET", select.getOffset().getOffset());
        }
        return select.getLimit() == null || select.getLimit().getOffset() == null
                ? 0
                : count("OFFSET", select.getLimit().getOffset());
    }

    private long count(String clause, net.sf.jsqlparser.expression.Expression node) {
        long count = Literal.integerOf(overRows.bind(node)).orElse(-1);
        if (count < 0) {
            throw new BadRequestException(clause + " needs a whole number of rows, not " + SqlText.restore(node));
        }
        return count;
    }

    /** A name that is both a column and an alias means the column if {@code hidesAlias} accepts that column. */
    private final class AliasesAndColumns implements NameResolver {
        private final Map<String, Expression> visible;
        private final Predicate<Expression> hidesAlias;

        AliasesAndColumns(Map<String, Expression> visible, Predicate<Expression> hidesAlias) {
            this.visible = visible;
            this.hidesAlias = hidesAlias;
        }

        @Override
        public Expression resolve(List<String> parts) {
            Expression alias = parts.size() == 1 ? visible.get(parts.get(0)) : null;
            Optional<ColumnRef> column = scope.find(parts);
            if (alias != null && column.filter(hidesAlias).isEmpty()) {
                return alias;
            }
            return column.orElseThrow(() -> scope.unknown(parts));
        }

        @Override
        public NameResolver withinAggregate() {
            return new AliasesAndColumns(fallbackAliases, column -> true);
        }
    }
}
