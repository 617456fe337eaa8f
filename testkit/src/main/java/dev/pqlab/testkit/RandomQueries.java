package dev.pqlab.testkit;

import dev.pqlab.testkit.RandomTable.Field;
import dev.pqlab.testkit.RandomTable.Kind;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Seeded queries on a {@link RandomTable}, in SQL that DuckDB reads the same way. Those with ORDER BY have a total
 * order.
 */
public final class RandomQueries {
    private final RandomTable table;
    private final Random random;

    /** The fields that conditions and values are made of. */
    private List<Field> fields;

    public RandomQueries(RandomTable table, Random random) {
        this.table = table;
        this.random = random;
        fields = table.fields;
    }

    public String next() {
        String where = random.nextInt(8) == 0 ? "" : " WHERE " + condition(2);
        return switch (random.nextInt(6)) {
            case 0 -> "SELECT id, %s, %s FROM t%s".formatted(field().name(), value(field()), where);
            case 1 ->
                "SELECT * FROM t%s ORDER BY %s %s, id LIMIT %d OFFSET %d"
                        .formatted(
                                where,
                                field().name(),
                                oneOf("", "DESC", "NULLS FIRST", "DESC NULLS FIRST"),
                                random.nextInt(40),
                                random.nextInt(3));
            case 2 ->
                "SELECT %s AS k, count(*), sum(id), %s FROM t%s GROUP BY k"
                        .formatted(value(field()), aggregate(), where);
            case 3 ->
                "SELECT %s, %s, %s, min(id) FROM t%s GROUP BY 1, 2 HAVING count(*) > %d ORDER BY min(id)"
                        .formatted(field().name(), field().name(), aggregate(), where, random.nextInt(3));
            default -> "SELECT count(*), sum(id), %s, %s FROM t%s".formatted(aggregate(), aggregate(), where);
        };
    }

    /** On t and two tables made of its rows: u, whose columns start with u, and v likewise, which hangs from u or t. */
    public String nextJoin() {
        BinaryOperator<String> on = (left, right) -> Stream.generate(() -> field().name())
                .limit(1 + random.nextInt(2))
                .map(name -> left + name + " = " + right + name)
                .collect(Collectors.joining(" AND "));
        UnaryOperator<String> conditionOf = prefix -> condition(1).replaceAll("\\b(c\\d|id)\\b", prefix + "$1");
        String from = oneOf(
                        "t JOIN u ON %s JOIN v ON %s", "u INNER JOIN t ON %s JOIN v ON %s", "v, u, t WHERE %s AND %s")
                .formatted(on.apply("", "u"), on.apply(oneOf("u", "u", ""), "v"));
        String where = Stream.of(
                        condition(1), conditionOf.apply("u"), conditionOf.apply("v"), "uid " + relation() + " id")
                .filter(unused -> random.nextInt(3) == 0)
                .map(part -> " AND (" + part + ")")
                .collect(Collectors.joining());
        return "SELECT %s AS k, count(*), sum(id), max(uid), count(v%s), %s FROM %s%s GROUP BY k"
                .formatted(oneOf("", "u", "v") + field().name(), field().name(), aggregate(), from, where);
    }

    /** Up to two fields that a cube can be grouped by. */
    public List<String> dimensions() {
        return table.fields.stream()
                .filter(field -> field.kind() != Kind.FLOAT && field.kind() != Kind.DOUBLE)
                .limit(2)
                .map(Field::name)
                .toList();
    }

    /** Mostly covered by a cube of the dimensions, with every field as a measure. */
    public String nextRollUp() {
        String aggregates = aggregate() + ", " + aggregate();
        fields = table.fields.stream()
                .filter(field -> dimensions().contains(field.name()))
                .toList();
        String sql = oneOf(
                        "SELECT count(*), %2$s FROM t WHERE %3$s",
                        "SELECT %s AS k, count(*), %s FROM t WHERE %s GROUP BY k HAVING count(*) > 1")
                .formatted(value(field()), aggregates, condition(1));
        fields = table.fields;
        return sql;
    }

    private String aggregate() {
        Field field = field();
        return field.kind().isNumber() && random.nextBoolean()
                ? oneOf("sum(%s)", "avg(%s)", "sum(DISTINCT %s)").formatted(field.name())
                : oneOf("min(%s)", "max(%s)", "count(%s)", "count(DISTINCT %s)")
                        .formatted(random.nextBoolean() ? field.name() : value(field));
    }

    private String value(Field field) {
        String name = field.name();
        if (random.nextInt(3) == 0) {
            return oneOf(
                    name,
                    "coalesce(%s, %s)".formatted(name, constant(field)),
                    "CASE WHEN %s THEN %s END".formatted(condition(0), name),
                    "(" + condition(1) + ")");
        }
        if (field.kind().isMoment()) {
            return oneOf(
                            "year(%s)",
                            "month(%s)",
                            "date_trunc('week', %s)",
                            "CAST(%s AS DATE)",
                            "%s + INTERVAL 1 MONTH",
                            "dayofweek(%s)")
                    .formatted(name);
        }
        if (field.kind() == Kind.TEXT) {
            return oneOf("length(%s)", "upper(%s)", "substr(%s, 2, 3)", "%s || 'x'", "trim(%s)")
                    .formatted(name);
        }
        return field.kind() == Kind.DECIMAL || field.kind() == Kind.INT32 || field.kind() == Kind.DOUBLE
                ? oneOf("%s * 3 - 0.5", "abs(%s)", "round(%s, 1)", "%s / 4", "-%s")
                        .formatted(name)
                : name;
    }

    private String condition(int depth) {
        if (depth > 0 && random.nextInt(3) > 0) {
            return oneOf("%s AND %s", "%s AND %s", "(%s OR %s)", "NOT (%s AND %s)", "NOT (%s OR %s)")
                    .formatted(condition(depth - 1), condition(depth - 1));
        }
        Field field = field();
        String name = field.name();
        String not = oneOf("", "", "NOT ");
        return switch (random.nextInt(9)) {
            case 0 -> "%s IS %sNULL".formatted(name, not);
            case 1 ->
                "%s %sIN (%s, %s, %s)"
                        .formatted(
                                name,
                                not,
                                constant(field),
                                constant(field),
                                random.nextInt(5) == 0 ? "NULL" : constant(field));
            case 2 -> "%s %sBETWEEN %s AND %s".formatted(name, not, constant(field), constant(field));
            case 3 -> "id %s %d".formatted(relation(), random.nextInt(table.rows + 1));
            case 4, 5 -> throughFunction(field, not);
            case 6 ->
                "%s %s %s"
                        .formatted(
                                name,
                                relation(),
                                table.fields.stream()
                                        // DuckDB 2.0 can call equal values of two wide decimal columns unequal.
                                        .filter(other ->
                                                other.kind() == field.kind() && other.kind() != Kind.WIDE_DECIMAL)
                                        .findFirst()
                                        .map(Field::name)
                                        .orElseGet(() -> constant(field)));
            default -> "%s %s %s".formatted(name, relation(), constant(field));
        };
    }

    private String throughFunction(Field field, String not) {
        String name = field.name();
        if (field.kind().isMoment()) {
            return oneOf(
                    "year(%s) %s %d".formatted(name, relation(), 1968 + random.nextInt(4)),
                    "month(%s) %s %d".formatted(name, relation(), 1 + random.nextInt(12)),
                    "day(%s) %s %d".formatted(name, relation(), 1 + random.nextInt(31)),
                    "date_trunc('month', %s) %s %s".formatted(name, relation(), constant(field)),
                    "%s - INTERVAL 1 MONTH %s %s".formatted(name, relation(), constant(field)),
                    "CAST(%s AS DATE) %s %s".formatted(name, relation(), Kind.DATE.literal(random.nextInt(40) - 20)));
        }
        if (field.kind() == Kind.TEXT) {
            return oneOf(
                    "%s %sLIKE '%s'"
                            .formatted(name, not, oneOf("a%", "%1", "a_b%", "_", "%n%", "é%3", "日_", "", "x%x1%")),
                    "substr(%s, 1, %d) %s %s".formatted(name, 1 + random.nextInt(3), relation(), constant(field)));
        }
        return field.kind() == Kind.DECIMAL || field.kind() == Kind.INT32 || field.kind() == Kind.INT64
                ? "%s %s %s"
                        .formatted(
                                oneOf("%s + 0.5", "3 - %s", "abs(%s)", "%s * -2", "round(%s)")
                                        .formatted(name),
                                relation(),
                                constant(field))
                : "%s = %s".formatted(name, constant(field));
    }

    private String constant(Field field) {
        return field.kind().literal(random.nextInt(2 * field.spread() + 5) - field.spread() - 2);
    }

    private String relation() {
        return oneOf("=", "=", "<>", "<", "<=", ">", ">=");
    }

    private Field field() {
        return fields.get(random.nextInt(fields.size()));
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
