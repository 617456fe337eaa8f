package dev.pqlab.core.sql;

import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.FileCalls;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;

/** A SELECT that has been parsed, and not yet bound to the columns of its tables. */
public final class SqlStatement {
    /** Only the parser knows which names need quotes, and asking it is slow. */
    private static final Map<String, String> NAMES_IN_SQL = new ConcurrentHashMap<>();

    private static final int MOST_TABLES = 32;

    private final PlainSelect select;
    private final List<TableName> tables;
    private final Table from;

    private SqlStatement(Statement statement) {
        if (!(statement instanceof PlainSelect plain)) {
            throw SqlText.unsupported(
                    statement instanceof SetOperationList
                            ? "UNION, INTERSECT or EXCEPT"
                            : "anything but a plain SELECT",
                    statement);
        }
        if (plain.getWithItemsList() != null) {
            throw SqlText.unsupported("WITH", plain);
        }
        if (plain.getFromItem() == null) {
            throw new BadRequestException("the query has no FROM: " + SqlText.restore(plain));
        }
        select = plain;
        from = tableOf(plain.getFromItem());
        List<Join> joins = requireNonNullElse(plain.getJoins(), List.of());
        tables = Stream.concat(Stream.of(from), joins.stream().map(join -> tableOf(join.getFromItem())))
                .map(TableName::of)
                .toList();
        if (tables.size() > MOST_TABLES) {
            throw new BadRequestException("the query joins more than the limit of " + MOST_TABLES + " tables");
        }
        if (tables.stream()
                        .map(table -> table.qualifier().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < tables.size()) {
            throw new BadRequestException("two tables of the join have one name; give each an alias");
        }
        PlainSelect understood = new PlainSelect()
                .withSelectItems(plain.getSelectItems())
                .withFromItem(TableName.understood(from))
                .withJoins(
                        joins.isEmpty()
                                ? null
                                : joins.stream().map(SqlStatement::innerJoin).toList())
                .withDistinct(plain.getDistinct())
                .withWhere(plain.getWhere())
                .withHaving(plain.getHaving());
        understood.setGroupByElement(plain.getGroupBy());
        understood.setOrderByElements(plain.getOrderByElements());
        understood.setLimit(plain.getLimit());
        understood.setOffset(plain.getOffset());
        SqlText.requireNothingMore(plain, understood);
    }

    private static Table tableOf(FromItem item) {
        if (!(item instanceof Table table)) {
            throw item instanceof TableFunction
                    ? new BadRequestException("a function in FROM is not supported: " + SqlText.brief(item)
                            + "; write the path alone, in single quotes")
                    : SqlText.unsupported("a subquery in FROM", item);
        }
        // The parser takes the word before such a JOIN for an alias.
        if (table.getAlias() != null
                && !table.getAlias().isUseAs()
                && table.getAlias().getName().matches("(?i)anti|semi|asof|positional")) {
            throw SqlText.unsupported("this kind of JOIN", table.getAlias().getName());
        }
        return table;
    }

    /** A join with only what an inner one has. */
    private static Join innerJoin(Join join) {
        Join inner = new Join()
                .withSimple(join.isSimple())
                .withInner(join.isInner())
                .setFromItem(TableName.understood(tableOf(join.getFromItem())))
                .setOnExpressions(join.getOnExpressions());
        if (!SqlText.restore(inner).equalsIgnoreCase(SqlText.restore(join))) {
            throw SqlText.unsupported("any JOIN but an inner one with ON, or a list with commas,", join);
        }
        return inner;
    }

    /** Parses statements separated by semicolons. There is at least one. */
    public static List<SqlStatement> parseAll(String sql) {
        List<SqlStatement> statements = SqlText.guarded(
                () -> SqlText.parse(sql).stream().map(SqlStatement::new).toList());
        if (statements.isEmpty()) {
            throw new BadRequestException("there is no SQL statement to run");
        }
        return statements;
    }

    /** Throws unless the statement has only clauses that pqlab can run. */
    public static SqlStatement of(Statement parsed) {
        return SqlText.guarded(() -> new SqlStatement(parsed));
    }

    /** The statements of a UTF-8 file. */
    public static List<SqlStatement> read(Path file) {
        try {
            return parseAll(FileCalls.textOf(file));
        } catch (BadRequestException e) {
            throw new BadRequestException(file + ": " + e.getMessage(), e);
        }
    }

    public static SqlStatement parse(String sql) {
        List<SqlStatement> statements = parseAll(sql);
        if (statements.size() > 1) {
            throw new BadRequestException("expected one SQL statement, but found " + statements.size());
        }
        return statements.get(0);
    }

    /** A column's name as SQL, in quotes if it needs them. */
    public static String nameInSql(String name) {
        return NAMES_IN_SQL.computeIfAbsent(name, SqlStatement::spell);
    }

    private static String spell(String name) {
        try {
            if (name.matches("[A-Za-z]\\w*")
                    && parse("SELECT %1$s FROM t WHERE %1$s < 1 ORDER BY %1$s, %1$s >= 1".formatted(name))
                                    .bind(new Schema(List.of(new Column(name, ColumnType.INT, true))))
                                    .projections()
                                    .get(0)
                            instanceof ColumnRef) {
                return name;
            }
        } catch (BadRequestException reserved) {
            // A keyword takes quotes, as any other name does.
        }
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The type that a name stands for in CAST. */
    public static ColumnType type(String name) {
        return Constants.type(name);
    }

    /** The table after FROM, and then those that are joined to it. */
    public List<TableName> tables() {
        return tables;
    }

    /** The name or path after FROM, without quotes. */
    public String table() {
        return tables.get(0).name();
    }

    /** Whether FROM is in single quotes, which always means a path. */
    public boolean namesPath() {
        return tables.get(0).isPath();
    }

    /** The statement on one line, without comments. */
    public String sql() {
        return SqlText.restore(select);
    }

    /** Like {@link #sql}, with a name in place of a path after FROM, so that reads of two files have the same SQL. */
    public String sqlWithoutPath() {
        return namesPath() ? sql().replace(" FROM " + SqlText.restore(from.getName()), " FROM t") : sql();
    }

    /** A test that passes every column that the statement could use, and perhaps others. */
    public Predicate<String> mayUse() {
        if (selectsAll()) {
            return name -> true;
        }
        String text = comparable(sql());
        return name -> text.contains(comparable(name));
    }

    /** Without letter case, and without the quotes that a name doubles. */
    private static String comparable(String text) {
        StringBuilder plain = new StringBuilder();
        text.codePoints()
                .filter(letter -> letter != '"' && letter != '`')
                .forEach(letter -> plain.appendCodePoint(Character.toLowerCase(Character.toUpperCase(letter))));
        return plain.toString();
    }

    public Query bind(Schema schema) {
        return bind(List.of(schema));
    }

    /** Takes a schema for each of the tables. The sources of each are numbered on from those of the one before. */
    public Query bind(List<Schema> schemas) {
        return bind(schemas, true);
    }

    /** Binds to schemas that may lack some of the tables' columns. Empty if it does not, or if more columns could change its meaning. */
    public Optional<Query> bindToSome(List<Schema> schemas) {
        if (selectsAll()) {
            return Optional.empty();
        }
        try {
            return Optional.of(bind(schemas, false));
        } catch (BadRequestException perhapsForLackOfAColumn) {
            return Optional.empty();
        }
    }

    /** What WHERE and ON ask of some columns of one table. It chooses at least that table's rows that the statement does. */
    public ScanSpec filterOn(int table, Schema columns) {
        Scope scope =
                new Scope(List.of(new Scope.Member(columns, tables.get(table).qualifier())));
        return SqlText.guarded(
                () -> new PartialFilter(scope, tables.size() == 1).of(SelectBinder.conditionsOf(select)));
    }

    /** Whether it orders rows, and not groups, and keeps only the first. */
    public boolean wantsTopRows() {
        return select.getOrderByElements() != null && select.getLimit() != null && select.getGroupBy() == null;
    }

    private boolean selectsAll() {
        return select.getSelectItems().stream().anyMatch(item -> item.getExpression() instanceof AllColumns);
    }

    private Query bind(List<Schema> schemas, boolean complete) {
        if (schemas.size() != tables.size()) {
            throw new BadRequestException(
                    "the query reads %s, but was given %d".formatted(counted(tables.size(), "table"), schemas.size()));
        }
        Scope scope = new Scope(IntStream.range(0, tables.size())
                .mapToObj(index ->
                        new Scope.Member(schemas.get(index), tables.get(index).qualifier()))
                .toList());
        return SqlText.guarded(() -> new SelectBinder(select, scope, complete).bind());
    }

    @Override
    public String toString() {
        return sql();
    }
}
