package dev.pqlab.reader.workload;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.Aggregate;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ExpressionBinder;
import dev.pqlab.core.sql.Nodes;
import dev.pqlab.core.sql.SqlText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** The rows that one SELECT can name. It passes on to the table's scans what the SELECT's expressions ask of them. */
final class FromClause {
    private final @Nullable FromClause outer;
    private final BiFunction<Select, FromClause, VisibleColumns> subqueries;
    private final Consumer<String> remarks;
    private final List<Member> members = new ArrayList<>();
    private final Map<String, VisibleColumns.Field> aliases = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Columns of unknown tables, as they are written, and the known ones that joins make them equal to. */
    private final Map<String, VisibleColumns.Field> equalled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private record Member(String name, VisibleColumns rows) {}

    FromClause(
            @Nullable FromClause outer,
            BiFunction<Select, FromClause, VisibleColumns> subqueries,
            Consumer<String> remarks) {
        this.outer = outer;
        this.subqueries = subqueries;
        this.remarks = remarks;
    }

    void add(String name, VisibleColumns rows) {
        members.add(new Member(name, rows));
    }

    void addAlias(VisibleColumns.Field selected) {
        aliases.putIfAbsent(selected.name(), selected);
    }

    /** Joins all the members that have a column on it. */
    void using(String column, Set<TableUse> reached) {
        for (Member member : members) {
            member.rows().find(List.of(column)).ifPresent(field -> {
                field.need().run();
                members.forEach(other -> equate(List.of(other.name(), column), field, reached));
            });
        }
    }

    private void equate(List<String> name, VisibleColumns.Field field, Set<TableUse> reached) {
        if (find(name).isEmpty() && reached.containsAll(field.values().keySet())) {
            equalled.putIfAbsent(String.join(".", name), field);
        }
    }

    /** The slots of one use of the table that some expressions are, as plain columns. */
    BitSet plainSlots(List<Expression> nodes, TableUse use) {
        BitSet slots = new BitSet();
        for (Expression node : nodes) {
            if (node instanceof Column
                    && usesOf(node).contains(use)
                    && valueIn(use, node) instanceof ColumnRef column) {
                slots.set(column.slot());
            }
        }
        return slots;
    }

    /** All its members, or those of one name. */
    List<VisibleColumns> members(@Nullable String name) {
        return members.stream()
                .filter(member -> name == null || member.name().equalsIgnoreCase(name))
                .map(Member::rows)
                .toList();
    }

    Set<TableUse> uses() {
        return members.stream()
                .flatMap(member -> member.rows().uses().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Optional<VisibleColumns.Field> find(List<String> parts) {
        for (int qualifier = 0; qualifier < parts.size() - 1; qualifier++) {
            List<VisibleColumns> named = members(parts.get(qualifier));
            if (!named.isEmpty()) {
                return named.get(0).find(parts.subList(qualifier + 1, parts.size()));
            }
        }
        return members.stream()
                .flatMap(member -> member.rows().find(parts).stream())
                .findFirst()
                .or(() -> Optional.ofNullable(aliases.get(String.join(".", parts))))
                .or(() -> outer == null ? Optional.empty() : outer.find(parts));
    }

    private boolean mayKnow(List<String> parts) {
        return members.stream().anyMatch(member -> member.rows().open()) || (outer != null && outer.mayKnow(parts));
    }

    /** Marks every column that an expression reads, and visits its subqueries. */
    void need(@Nullable Expression node) {
        Mentions mentions = Mentions.in(node);
        for (List<String> name : mentions.names()) {
            Optional<VisibleColumns.Field> field = find(name);
            field.ifPresent(found -> found.need().run());
            List<VisibleColumns> wholeRows = field.isEmpty() ? members(String.join(".", name)) : List.of();
            wholeRows.forEach(VisibleColumns::needAll);
            if (field.isEmpty() && wholeRows.isEmpty() && !mayKnow(name)) {
                remarks.accept("ignored, as the table has no such column: " + String.join(".", name));
            }
        }
        if (mentions.hasEverything()) {
            members(null).forEach(VisibleColumns::needAll);
        }
        for (Select select : mentions.subqueries()) {
            VisibleColumns rows = subqueries.apply(select, this);
            if (!mentions.onlyMustExist(select)) {
                rows.needAll();
            }
        }
    }

    /** The uses of the table that a condition on an expression could reach. */
    List<TableUse> usesOf(Expression node) {
        return Mentions.in(node).names().stream()
                .flatMap(name -> find(name).stream())
                .flatMap(field -> field.values().keySet().stream())
                .distinct()
                .toList();
    }

    /** An expression's value in one use of the table. Throws if it needs anything else, or cannot be computed. */
    dev.pqlab.core.expression.Expression valueIn(TableUse use, Expression node) {
        return binder(use).bind(node);
    }

    private ExpressionBinder binder(TableUse use) {
        return new ExpressionBinder(parts -> find(parts)
                .filter(field -> isWhole(field, parts))
                .or(() -> Optional.ofNullable(equalled.get(String.join(".", parts))))
                .map(field -> field.values().get(use))
                .orElseThrow(() -> new BadRequestException(String.join(".", parts) + " is not a column of this scan"))
                .get());
    }

    /** False for a struct that stands in for a field of it. */
    private static boolean isWhole(VisibleColumns.Field field, List<String> parts) {
        return Stream.of(String.join(".", parts), Schema.fieldName(parts))
                .anyMatch(name -> ("." + name)
                        .toLowerCase(Locale.ROOT)
                        .endsWith("." + field.name().toLowerCase(Locale.ROOT)));
    }

    /** Gives some uses of the table what a filter implies for each. What is left of it needs its columns later. */
    void filter(@Nullable Expression where, Set<TableUse> reached) {
        if (where == null) {
            return;
        }
        List<Expression> conjuncts = Nodes.operands(where, AndExpression.class);
        conjuncts.stream()
                .filter(FromClause::isJoin)
                .map(node -> Mentions.in(node).names())
                .forEach(sides -> IntStream.of(0, 1)
                        .forEach(side ->
                                find(sides.get(side)).ifPresent(field -> equate(sides.get(1 - side), field, reached))));
        for (Expression node : conjuncts) {
            if (isJoin(node)
                    && Mentions.in(node).names().stream()
                            .anyMatch(name -> find(name).isEmpty())) {
                need(node);
                continue;
            }
            List<String> obstacles = new ArrayList<>();
            List<TableUse> concerned = usesOf(node);
            for (TableUse use : concerned) {
                if (!reached.contains(use) || !use.push(implied(node, use, obstacles), SqlText.restore(node))) {
                    obstacles.add("it waits for an outer join or a subquery");
                }
            }
            if (concerned.isEmpty()) {
                pushQuietly(node, reached);
            }
            if (concerned.isEmpty() || !obstacles.isEmpty()) {
                need(node);
            }
            if (!obstacles.isEmpty() && !isJoin(node)) {
                remarks.accept("not pushed down in full: " + SqlText.brief(node) + " (" + obstacles.get(0) + ")");
            }
        }
    }

    /** Gives the table's scans those parts of a HAVING that are on the groups' keys, and so hold for their rows. */
    void imply(@Nullable Expression having) {
        Stream.ofNullable(having)
                .flatMap(all -> Nodes.operands(all, AndExpression.class).stream())
                .filter(node -> Mentions.in(node).names().stream().noneMatch(name -> aliases.containsKey(name.get(0))))
                .forEach(node -> pushQuietly(node, uses()));
    }

    /** For a condition that is not on the table, but may imply one that is. */
    private void pushQuietly(Expression node, Set<TableUse> reached) {
        if (!Mentions.in(node).names().isEmpty()) {
            reached.forEach(use -> use.push(implied(node, use, new ArrayList<>()), SqlText.restore(node)));
        }
    }

    /** A condition on one use alone that chooses at least the rows that the node does. */
    private Condition implied(Expression parenthesized, TableUse use, List<String> obstacles) {
        Expression node = Nodes.unwrap(parenthesized);
        if (node instanceof AndExpression || node instanceof OrExpression) {
            return Junction.of(
                    node instanceof AndExpression,
                    Nodes.operands(node, ((BinaryExpression) node).getClass()).stream()
                            .map(part -> implied(part, use, obstacles))
                            .toList());
        }
        try {
            Condition condition = binder(use).conditions().bind(node, false);
            if (Aggregate.within(List.of(condition)).isEmpty()) {
                return condition;
            }
            obstacles.add("it tests an aggregate");
        } catch (BadRequestException e) {
            obstacles.add(
                    String.valueOf(e.getMessage()).replaceFirst("(?s)(,? is not supported): .*", " is not supported"));
        }
        return Junction.TRUE;
    }

    private static boolean isJoin(Expression node) {
        return Nodes.unwrap(node) instanceof EqualsTo equal
                && Stream.of(equal.getLeftExpression(), equal.getRightExpression())
                        .allMatch(Column.class::isInstance);
    }
}
