package dev.pqlab.reader;

import dev.pqlab.testkit.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Paths that only many rows or groups reach, against DuckDB. */
class LargeScanTest {
    private static DuckDb duck;
    private static Path file;

    @BeforeAll
    static void write(@TempDir Path folder) throws SQLException {
        duck = new DuckDb();
        file = folder.resolve("t.parquet");
        duck.execute("""
                CREATE TABLE t AS SELECT i id, i // 2 pair, CASE WHEN i = 390000 THEN 7 ELSE i // 2 END almost_sorted,
                  (hash(i) % 150000)::BIGINT scattered, (hash(i // 2) % 1000000)::BIGINT clustered,
                  CASE WHEN hash(i, 1) % 7 > 0 THEN (hash(i, 2) % 90000)::INT END sparse,
                  CASE WHEN i % 50000 <> 77 THEN i END seldom_null,
                  CASE WHEN hash(i, 3) % 5 > 0 THEN 'k' || hash(i, 4) % 60000 END word,
                  CASE WHEN i % 11 = 0 THEN -0.0::DOUBLE WHEN i % 13 = 0 THEN 0 ELSE (hash(i, 5) % 99999)::DOUBLE / 8 END amount,
                  (hash(i, 6) % 5)::INT few, (hash(i, 7) % 100)::INT hundred, (hash(i, 8) >> 1)::BIGINT huge,
                  CASE WHEN i % 17 > 0 THEN replace(replace(bin(hash(i, 9) % 4096), '0', 'a'), '1', 'é') ELSE repeat('a', i % 3) END letters
                FROM range(400000) r(i)""");
        duck.execute("COPY t TO " + DuckDb.quoted(file) + " (ROW_GROUP_SIZE 70000)");
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT scattered, count(*), sum(huge), min(word), max(amount), avg(sparse), count(sparse) FROM t GROUP BY 1 HAVING count(*) > 6 ORDER BY 1",
                "SELECT clustered, sum(huge), count(word), sum(amount) FROM t GROUP BY 1 HAVING count(*) > 2 AND clustered < 90000 ORDER BY 1",
                "SELECT pair, sum(hundred) FROM t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 30 OFFSET 5",
                "SELECT almost_sorted, count(*) FROM t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3",
                "SELECT word, sparse, count(*) FROM t GROUP BY 1, 2 ORDER BY 3 DESC, 1 NULLS FIRST, 2 LIMIT 40",
                "SELECT count(*), sum(id) FROM t GROUP BY amount ORDER BY 1 DESC, 2 LIMIT 20",
                "SELECT huge::HUGEINT * 4, count(*) FROM t GROUP BY 1 ORDER BY 1 DESC LIMIT 5",
                "SELECT scattered, count(DISTINCT few), count(few), sum(DISTINCT few) FROM t GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 20",
                "SELECT few, hundred, sum(huge), sum(-huge), sum(id), avg(id), count(word) FROM t GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT few, sum(huge), sum(sparse), avg(sparse), count(seldom_null) FROM t WHERE hundred > 3 GROUP BY 1 ORDER BY 1",
                "SELECT sum(huge), sum(seldom_null), count(seldom_null), sum(sparse + seldom_null), count(amount * sparse) FROM t",
                "SELECT sum(seldom_null), sum(sparse), min(word) FROM t WHERE hundred < 40",
                "SELECT count(DISTINCT sparse), sum(DISTINCT scattered), count(DISTINCT word), count(DISTINCT amount), count(*) FROM t",
                "SELECT count(*), sum(id) FROM t WHERE sparse < scattered OR amount >= sparse * 1e0 OR huge = -huge",
                "SELECT count(*), sum(id) FROM t WHERE -huge <= huge - 4000000000000000000 AND few <> hundred AND word > letters",
                "SELECT count(*), sum(id) FROM t WHERE id IN (0, 1, 63, 64, 65, 130, 700) OR seldom_null NOT BETWEEN 5 AND 399990",
                "SELECT count(*), sum(id) FROM t WHERE seldom_null NOT IN (3, 77, 78, 126, 127) AND id NOT IN (-9000000000, 5, 90000, 399999)",
                "SELECT upper('@AZ[`az{' || letters), lower('@AZ[`az{' || upper(word)), length(letters), length(word), substr(letters, 3, 8), substr(word, -3, 2), left(word, 4), right(letters, -2) FROM t WHERE id < 900 ORDER BY id",
                "SELECT id FROM t ORDER BY sparse NULLS FIRST, id DESC LIMIT 7",
                "SELECT id FROM t ORDER BY word DESC NULLS LAST, id DESC LIMIT 7",
                "SELECT id FROM t ORDER BY CASE WHEN id > 399997 THEN id END, id DESC LIMIT 7",
                "SELECT id FROM t ORDER BY amount, id DESC LIMIT 7"
            })
    void answersAsDuckDbDoes(String sql) throws SQLException {
        DuckDb.assertSameRows(Answer.of(file, sql).rows(), duck.rows(sql), true, sql);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"%aéa%", "%é", "%aa_éé%a", "%_", "_%_é%", "%ééééééééé%", "%a%", "%%é%%", "%\u0002%", "%a\u0002%"
            })
    void findsPatternsOnlyWithinOneValue(String pattern) throws SQLException {
        for (String text : List.of("letters", "letters || word")) {
            String sql = "SELECT count(*), sum(id) FROM t WHERE id < 30000 AND %s LIKE '%s'".formatted(text, pattern);
            for (ReaderProfile reader : List.of(ReaderProfile.FULL, ReaderProfile.EARLY)) {
                DuckDb.assertSameRows(Answer.of(file, sql, reader).rows(), duck.rows(sql), true, sql);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"scattered", "clustered", "word"})
    void cutsALimitAtTheFirstGroupsToAppear(String key) throws SQLException {
        String grouped = "SELECT %1$s FROM t WHERE id > 1000 GROUP BY %1$s ".formatted(key);
        for (ReaderProfile reader : List.of(ReaderProfile.FULL, ReaderProfile.EARLY)) {
            DuckDb.assertSameRows(
                    Answer.of(file, grouped + "LIMIT 9 OFFSET 50000", reader).rows(),
                    duck.rows(grouped + "ORDER BY min(id) LIMIT 9 OFFSET 50000"),
                    true,
                    key);
            DuckDb.assertSameRows(
                    Answer.of(file, grouped + "ORDER BY min(few) LIMIT 9", reader)
                            .rows(),
                    duck.rows(grouped + "ORDER BY min(few), min(id) LIMIT 9"),
                    true,
                    key);
        }
    }
}
