package dev.pqlab.core.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.sort.SortKey;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlStatementTest {
    private static final Schema SCHEMA = new Schema(List.of(
            new Column("n", ColumnType.INT, true),
            new Column("s", ColumnType.TEXT, true),
            new Column("day", ColumnType.DATE, true),
            new Column("a.b", ColumnType.INT, true),
            new Column("Twin", ColumnType.INT, true),
            new Column("TWIN", ColumnType.INT, true)));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "SELECT n FROM t LEFT JOIN u ON n = m|LEFT JOIN",
                "SELECT n FROM t JOIN u USING (n)|USING",
                "SELECT n FROM t NATURAL JOIN u|NATURAL",
                "SELECT n FROM t ASOF JOIN u ON n = m|ASOF",
                "SELECT n FROM t SEMI JOIN u ON n = m|SEMI",
                "SELECT n FROM t ANTI JOIN u ON n = m|ANTI",
                "SELECT n FROM t, T|an alias",
                "SELECT n FROM t UNION SELECT n FROM t|UNION",
                "WITH u AS (SELECT 1) SELECT n FROM t|WITH",
                "SELECT n FROM (SELECT n FROM t)|subquery",
                "SELECT n FROM t WHERE n IN (SELECT 1)|subquery",
                "DELETE FROM t|plain SELECT",
                "SELECT TOP 5 n FROM t|TOP",
                "SELECT n FROM t TABLESAMPLE SYSTEM (10)|TABLESAMPLE",
                "SELECT n FROM t QUALIFY n > 1|QUALIFY",
                "SELECT n FROM t FETCH FIRST 3 ROWS ONLY|FETCH",
                "SELECT n FROM t FOR UPDATE|FOR UPDATE",
                "SELECT DISTINCT ON (s) n FROM t|ON",
                "SELECT * EXCEPT (n) FROM t|EXCEPT",
                "SELECT sum(n) OVER () FROM t|window",
                "SELECT sum(n) FILTER (WHERE n > 1) FROM t|FILTER",
                "SELECT min(n ORDER BY s) FROM t|ORDER BY",
                "SELECT n FROM t GROUP BY ROLLUP (n)|rollup",
                "SELECT n FROM t GROUP BY GROUPING SETS ((n))|grouping by sets",
                "SELECT median(n) FROM t|median",
                "SELECT n & 1 FROM t|operator &",
                "SELECT s FROM t WHERE s RLIKE 'a'|RLIKE",
                "SELECT s COLLATE NOCASE FROM t|COLLATE",
                "SELECT n FROM t AS u (m)|(m)",
                "SELECT n FROM t WHERE sum(n) > 1|HAVING",
                "SELECT sum(s) FROM t|needs numbers",
                "SELECT n FROM t WHERE n|expected a condition",
                "SELECT n FROM t WHERE day > '2024-02-30'|not a valid DATE",
                "SELECT n FROM t WHERE day = 2024-01-01|quote the constant",
                "SELECT n FROM t ORDER BY 2|not among",
                "SELECT n FROM t LIMIT -1|whole number",
                "SELECT twin FROM t|ambiguous",
                "SELECT u.n FROM t|unknown column",
                "SELECT 'open FROM t|quote",
                "SELECT lower(n) FROM t|needs text",
                "SELECT left(s) FROM t|takes 2",
                "SELECT n FROM t WHERE n = 4 // 2|operator //",
                "SELECT n FROM t ORDER BY 'n'|double quotes",
                "SELECT n FROM t ORDER BY -1|a key is a constant",
                "SELECT s ILIKE 'aX%' ESCAPE 'X' FROM t|ESCAPE of ILIKE",
                "SELECT CAST(n AS DECIMAL(100)) FROM t|limit of 99 digits",
                "SELECT CAST(1e300 AS FLOAT) FROM t|cannot cast",
                "-- nothing|no SQL"
            })
    void whatIsNotUnderstoodIsRefusedByName(String sql, String name) {
        assertThatThrownBy(() -> SqlStatement.parse(sql).bind(SCHEMA))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining(name);
    }

    @Test
    void namesAreFoundHoweverTheyAreWritten() {
        Query query = SqlStatement.parse("select N, T.s, day, \"a.b\", t.\"a.b\" AS \"x.\"\"y\", \"TWIN\", _ROW from t")
                .bind(SCHEMA);
        assertThat(query.names()).containsExactly("n", "s", "day", "a.b", "x.\"y", "TWIN", "_row");
        assertThat(query.scan().sources()).containsExactly(0, 1, 2, 3, 5, ScanSpec.ROW_NUMBER);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) > 0 OR true FROM t",
                "SELECT coalesce(1, sum(n)) FROM t",
                "SELECT CASE WHEN 1 = 1 THEN 0 ELSE sum(n) END FROM t",
                "SELECT 1 FROM t ORDER BY count(*) > 0 AND false",
                "SELECT 'all', count(*) FROM t GROUP BY ALL"
            })
    void anAggregateMakesOneGroupWhateverConstantsSurroundIt(String sql) {
        assertThat(SqlStatement.parse(sql).bind(SCHEMA).grouping().keys()).isEmpty();
    }

    @Test
    void parenthesesHideNoPositionOrAliasFromOrderBy() {
        assertThat(SqlStatement.parse("SELECT s, -n AS n FROM t ORDER BY (n), (1)")
                        .bind(SCHEMA)
                        .order())
                .containsExactly(SortKey.ascending(1), SortKey.ascending(0));
    }

    @Test
    void onlySemicolonsEndStatements() {
        assertThat(
                        SqlStatement.parseAll(
                                "SELECT n\n\n\n\n/\n2 /* ; */ FROM \"a.csv\" WHERE s = ';\n\n\n\\';; SELECT n FROM 'it''s/a.b.parquet' -- ;"))
                .extracting(SqlStatement::table)
                .containsExactly("a.csv", "it's/a.b.parquet");
    }

    @Test
    void theEndsOfARangeBecomeOneCondition() {
        Query query = SqlStatement.parse("SELECT s FROM t WHERE n >= 1 AND s = 'x' AND NOT (5.5 < n)")
                .bind(SCHEMA);
        assertThat(query.scan().filter())
                .extracting(ScanSpec.Conjunct::sql)
                .containsExactly("n >= 1 AND NOT (5.5 < n)", "s = 'x'");
        assertThat(((InSet) query.scan().conditions().get(0)).set().cuts()).containsExactly(Value.of(1), Value.of(6));
    }

    @Test
    void longListsAreTakenAndDeepNestingIsRefused() {
        String list = IntStream.range(0, 10_000)
                .mapToObj(value -> String.valueOf(2 * value))
                .collect(Collectors.joining(", "));
        assertThat(((InSet) SqlStatement.parse("SELECT n FROM t WHERE n IN (" + list + ")")
                                .bind(SCHEMA)
                                .scan()
                                .conditions()
                                .get(0))
                        .set()
                        .cuts())
                .hasSize(20_000);
        assertThat(SqlStatement.parse("SELECT " + "(".repeat(100) + "n" + ")".repeat(100) + " FROM t")
                        .bind(SCHEMA)
                        .names())
                .hasSize(1);
        assertThatThrownBy(() -> SqlStatement.parse("SELECT " + "(".repeat(101) + "n" + ")".repeat(101) + " FROM t"))
                .hasMessageContaining("limit of 100");
    }
}
