package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.testkit.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each operator and function on awkward values, against DuckDB. */
class SqlSemanticsTest {
    @TempDir
    static Path folder;

    private static DuckDb duck;
    private static Path file;

    @BeforeAll
    static void write() throws SQLException {
        duck = new DuckDb();
        file = folder.resolve("t.parquet");
        duck.execute("""
                CREATE TABLE t AS SELECT id, n::INT n, d::DECIMAL(9,3) d, x::DOUBLE x, f::FLOAT f, s, day::DATE AS day, ts::TIMESTAMP ts, b, u::UUID u FROM (VALUES
                  (1, 7, 2.5, 2.5, 0.1, ' Ab_c ', '2024-01-31', '2024-03-31 23:59:59.75', true, '00000000-0000-0000-0000-000000000001'),
                  (2, -7, -2.5, -0.5, 16777216, 'é😀é', '1969-12-29', '1969-12-31 00:00:00.000001', false, 'ffffffff-0000-0000-0000-000000000001'),
                  (3, 0, 0.005, 1e-7, -1, '', '2021-01-03', '2020-02-29 12:30:00', NULL, NULL),
                  (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                  (5, 2000000, 123456.789, 1e18, 2.5, '12', '2000-02-29', '2000-01-01 00:00:00', true, NULL)) v(id, n, d, x, f, s, day, ts, b, u)
                """);
        duck.execute("COPY t TO " + DuckDb.quoted(file));
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n + d, n - 1.25, d * d, n / 2, d / id, n % 3, d % 2, x * n, -d, f * 2, 1 - -n, 2 + 3 * n - n / 4",
                "abs(n), sign(d), round(d), round(d, 2), round(n, -1), round(x), floor(d), ceil(d), trunc(d), floor(x), mod(n, 4), power(n, 2), sqrt(abs(x)), exp(-abs(d)), ln(id), log10(id)",
                "CAST(d AS INT), CAST(x AS BIGINT), n::DOUBLE, d::DECIMAL(9,1), CAST(n AS VARCHAR), d::VARCHAR, x::VARCHAR, TRY_CAST(s AS INT), TRY_CAST(n AS TINYINT), b::INT, n::BOOLEAN",
                "ts::DATE, day::TIMESTAMP, ts::VARCHAR, CAST(ts AS TIME)::VARCHAR, day::VARCHAR, '2024-02-29'::DATE, u::VARCHAR, u > '0fffffff-0000-0000-0000-000000000000'",
                "lower(s), upper(s), length(s), trim(s), ltrim(s), rtrim(s), trim(s, 'é '), trim(LEADING 'é' FROM s), s || n, concat(s, '-', n), replace(s, 'é', 'e')",
                "substr(s, 2), substr(s, 2, 1), substr(s, 0, 2), substr(s, -2, 1), substr(s, 3, -2), substring(s FROM 2 FOR 2), left(s, 2), left(s, -1), right(s, 2), right(s, -1)",
                "strpos(s, '😀'), position('b' IN s), split_part(s, '_', 2), split_part(s, '_', -1), starts_with(s, 'é'), ends_with(s, '_c '), contains(s, '_'), contains('x12', s)",
                "s LIKE '_😀_', s LIKE '%b!_%' ESCAPE '!', s NOT LIKE '%', s ILIKE '%AB%', '12' LIKE s, s LIKE ' A%c'",
                "year(day), quarter(day), month(ts), week(day), day(ts), hour(ts), minute(ts), second(ts), dayofweek(day), isodow(day), dayofyear(ts), EXTRACT(YEAR FROM ts), date_part('month', day)",
                "date_trunc('year', ts), date_trunc('quarter', day), date_trunc('week', day), date_trunc('hour', ts), last_day(day), make_date(2024, id, 29), dayname(day), monthname(ts), strftime(ts, '%Y/%m/%d %H:%M %b')",
                "day + 1, day - n % 9, day - DATE '2000-01-01', day + INTERVAL 1 MONTH, ts - INTERVAL '1' MONTH, ts + INTERVAL '1 year 36 hours', INTERVAL 2 WEEK + day",
                "date_diff('year', day, ts), date_diff('month', day, ts), date_diff('day', ts, day), date_diff('week', day, ts), date_diff('quarter', day, ts)",
                "CASE WHEN n > 0 THEN d WHEN n < 0 THEN n END, CASE n WHEN 7 THEN 'seven' ELSE s END, CASE WHEN s = '12' THEN CAST(s AS INT) END, coalesce(n, d, 0), nullif(n, 7), least(n, d, 1), greatest(s, 'a'), if(b, 1, 2)",
                "n = 7 IS TRUE, n + 1 > d IS NOT FALSE, NOT n <> 7 IS TRUE AND b, n NOT BETWEEN 0 AND 7 IS FALSE, n IN (0, 7) IS NULL, s NOT LIKE '%is true' IS TRUE, CASE WHEN n = 7 IS NOT TRUE THEN 1 END = 1 IS TRUE, n IS DISTINCT FROM 7",
                "n > d, d = x, day < ts, f = 0.1, f = 16777217, n = '7', day >= '2021-01-03', n IN (0, d, NULL), n NOT BETWEEN d AND 7, b IS TRUE, b IS NOT FALSE, NOT b, b OR n = 0, n IS DISTINCT FROM 7, n IS NOT DISTINCT FROM d"
            })
    void expressionsGiveDuckDbsValues(String expressions) throws SQLException {
        assertSame("SELECT " + expressions + " FROM t ORDER BY id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), count(n), sum(d), avg(d), avg(n), min(s), max(day), sum(x), count(DISTINCT b), sum(CASE WHEN b THEN 1 ELSE 0 END), max(b) FROM t",
                "SELECT count(*), sum(n), min(s) FROM t WHERE id > 9",
                "SELECT b, count(*) FROM t WHERE id > 9 GROUP BY b ORDER BY b",
                "SELECT id % 2 AS odd, sum(n) AS n, sum(n) / count(*) FROM t GROUP BY odd HAVING n > 0 OR odd = 0 ORDER BY n DESC",
                "SELECT n > 0, year(day) + 1, count(*) FROM t GROUP BY n > 0, year(day) ORDER BY 1, 2",
                "SELECT b, max(id) FROM t GROUP BY ALL ORDER BY count(*) DESC, b NULLS FIRST",
                "SELECT DISTINCT b FROM t ORDER BY b DESC",
                "SELECT -id AS id FROM t ORDER BY id LIMIT 2 OFFSET 1",
                "SELECT n * 2 AS twice FROM t x WHERE twice > x.id ORDER BY abs(d), x.id",
                "SELECT id FROM t WHERE s LIKE '1%' AND CAST(s AS INT) = 12",
                "SELECT id FROM t WHERE b AND NOT s = '' AND ts BETWEEN DATE '2000-01-01' AND '2024-03-31 23:59:59.7'"
            })
    void clausesGiveDuckDbsRows(String sql) throws SQLException {
        assertSame(sql);
    }

    private static void assertSame(String sql) throws SQLException {
        for (ReaderProfile reader : List.of(ReaderProfile.EARLY, ReaderProfile.FULL)) {
            DuckDb.assertSameRows(Answer.of(file, sql, reader).rows(), duck.rows(sql), true, sql);
        }
    }

    @Test
    void dividingByZeroIsNoError() {
        assertThat(Answer.of(file, "SELECT d / n, n / n, id % n FROM t WHERE n = 0")
                        .joined())
                .isEqualTo("Infinity|NaN|null");
    }

    @Test
    void aValueThatDoesNotFitIsNamed() {
        assertThatThrownBy(() -> Answer.of(file, "SELECT CAST(n AS SMALLINT) FROM t"))
                .isInstanceOf(BadRequestException.class)
                .hasMessage("cannot cast '2000000' to INT16");
    }
}
