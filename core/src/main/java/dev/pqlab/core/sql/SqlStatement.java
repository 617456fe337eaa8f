package dev.pqlab.core.sql;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SetOperationList;

/** A SELECT of one table that has been parsed, and not yet bound to the table's columns. */
public final class SqlStatement {
    private final PlainSelect select;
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
        if (plain.getJoins() != null) {
            throw SqlText.unsupported("a JOIN of tables", plain.getJoins().get(0));
        }
        if (plain.getFromItem() == null) {
            throw new BadRequestException("the query has no FROM: " + SqlText.restore(plain));
        }
        if (!(plain.getFromItem() instanceof Table table)) {
            throw SqlText.unsupported("a subquery or function in FROM", plain.getFromItem());
        }
        select = plain;
        from = table;
        PlainSelect understood = new PlainSelect()
                .withSelectItems(plain.getSelectItems())
                .withFromItem(new Table(nameParts()))
                .withDistinct(plain.getDistinct())
                .withWhere(plain.getWhere())
                .withHaving(plain.getHaving());
        if (table.getAlias() != null) {
            understood
                    .getFromItem()
                    .setAlias(new net.sf.jsqlparser.expression.Alias(
                            table.getAlias().getName(), table.getAlias().isUseAs()));
        }
        understood.setGroupByElement(plain.getGroupBy());
        understood.setOrderByElements(plain.getOrderByElements());
        understood.setLimit(plain.getLimit());
        understood.setOffset(plain.getOffset());
        SqlText.requireNothingMore(plain, understood);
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

    /** The statements of a UTF-8 file. */
    public static List<SqlStatement> read(Path file) {
        try {
            return parseAll(Files.readString(file));
        } catch (BadRequestException e) {
            throw new BadRequestException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw new StorageException(file, e);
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

    /** The name or path after FROM, without quotes. */
    public String table() {
        return nameParts().stream()
                .filter(Objects::nonNull)
                .map(SqlText::unquote)
                .collect(Collectors.joining("."));
    }

    private List<String> nameParts() {
        List<String> parts = new ArrayList<>(from.getNameParts());
        Collections.reverse(parts);
        return parts;
    }

    /** Whether FROM is in single quotes, which always means a path. */
    public boolean namesPath() {
        return from.getName().startsWith("'");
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
        if (select.getSelectItems().stream().anyMatch(item -> item.getExpression() instanceof AllColumns)) {
            return name -> true;
        }
        String text = comparable(sql());
        return name -> text.contains(comparable(name));
    }

    /** Without letter case, and without the quotes that a name doubles. */
    private static String comparable(String text) {
        return text.replaceAll("[\"`]", "")
                .codePoints()
                .map(Character::toUpperCase)
                .map(Character::toLowerCase)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    public Query bind(Schema schema) {
        String qualifier =
                SqlText.unquote(from.getAlias() != null ? from.getAlias().getName() : from.getName());
        return SqlText.guarded(() -> new SelectBinder(select, new Scope(schema, qualifier)).bind());
    }

    @Override
    public String toString() {
        return sql();
    }
}
