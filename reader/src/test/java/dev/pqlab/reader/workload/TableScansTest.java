package dev.pqlab.reader.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.expression.Evaluator;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlScript;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.LongVector;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableScansTest {
    private static final Schema SCHEMA = new Schema(Stream.of("a", "b", "c", "day")
            .map(name -> new Column(name, ColumnType.INT, true))
            .toList());

    private static TableScans find(String sql) {
        return TableScans.of(new SqlScript(sql, null), Set.of("t"), SCHEMA);
    }

    /** The columns needed after filtering, and which of the rows 0 to 4, alike in all columns, pass the filter. */
    private static String describe(ScanSpec spec) {
        LongVector values = new LongVector(5);
        IntStream.range(0, 5).forEach(values::append);
        byte[] marks = new Evaluator(Batch.of(Collections.nCopies(4, values), 5)).marksOf(spec.condition());
        return spec.outputSlots().stream()
                        .mapToObj(slot -> spec.columns().get(slot).name())
                        .collect(Collectors.joining(","))
                + ":"
                + IntStream.range(0, 5)
                        .filter(row -> marks[row] == 1)
                        .mapToObj(String::valueOf)
                        .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT sum(b) AS c FROM t WHERE a > 2 ORDER BY c|b:34|
            SELECT x.b FROM db.T x JOIN u ON x.c = u.c AND x.a < 2 WHERE u.a = 1|b,c:01|
            SELECT b FROM u, t WHERE k = c AND ((a = 1 AND m = 2) OR (a = 3 AND m = 4))|a,b,c:13|m is not a column
            SELECT b FROM t WHERE a = 1 OR soundex(c) = 'x'|a,b,c:01234|soundex
            SELECT 1 FROM t LEFT JOIN u ON t.a = 1 AND t.b = u.b|a,b:01234|outer join
            SELECT 1 FROM u LEFT JOIN t ON t.a = 1 AND t.b = u.b|b:1|
            SELECT 1 FROM u LEFT JOIN t ON t.b = u.b WHERE t.a IS NULL|a,b:01234|outer join
            SELECT 1 FROM t FULL JOIN u USING (b) WHERE t.a > 3|b:4|
            WITH v AS (SELECT * FROM t WHERE a > 0) SELECT c FROM v WHERE b < 3|c:12|
            WITH v(x, y) AS (SELECT a + 1, b FROM t) SELECT count(*) FROM v WHERE x = 3|:2|
            WITH t AS (SELECT * FROM t WHERE a = 1) SELECT b FROM t|b:1|
            WITH t AS (SELECT 1 AS a) SELECT a FROM t||
            SELECT s FROM (SELECT a, sum(b) s FROM t GROUP BY a) g WHERE a = 1 AND s > 3|a,b:1|aggregate
            SELECT a FROM (SELECT a FROM t ORDER BY b LIMIT 9) f WHERE a = 1|a,b:01234|waits for a LIMIT
            SELECT r FROM (SELECT a, rank() OVER (PARTITION BY b ORDER BY c) r FROM t) w WHERE a = 1|a,b,c:01234|waits for a window
            SELECT a FROM (SELECT *, rank() OVER (PARTITION BY b) r FROM t) w WHERE b = 1 AND r = 1|a,b:1|r = 1
            SELECT t.a FROM t JOIN u ON t.b = u.k WHERE u.k = 3 AND u.m = 2|a,b:3|
            SELECT t.a FROM u, t WHERE u.k < 2 AND u.k = b|a,b:01|
            SELECT t.a FROM t JOIN u USING (b) WHERE u.b BETWEEN 1 AND 2|a,b:12|
            SELECT t.a FROM t LEFT JOIN u ON t.b = u.k AND u.k = 3 WHERE u.k IS NULL|a,b:01234|
            SELECT a FROM t ANTI JOIN u ON b = k AND c = 1|a,b,c:01234|outer join
            SELECT a, sum(b) c FROM t GROUP BY a HAVING a > 2 AND c = 0 AND max(day) = 0|a,b,c,day:34|
            SELECT a + 1 AS x FROM t WHERE x = 2|a:1|
            SELECT b FROM (SELECT * FROM u UNION ALL SELECT * FROM t) w WHERE a = 2|b:2|
            SELECT hash(*) FROM read_parquet(['s3://lake/t/year=2024/*.parquet'])|a,b,c,day:01234|
            CREATE VIEW m.v AS SELECT a FROM `p.d.t`; SELECT\u00A0a FROM m.v|a:01234|
            SELECT a FROM u, w||reads only u, w
            SELECT y FROM (SELECT a x, b y FROM t UNION ALL SELECT c, day FROM t WHERE a > 1) w WHERE x < 3|b:012 day:2|
            SELECT 1 FROM u WHERE EXISTS (SELECT * FROM t WHERE t.b = u.b AND a = 4)|b:4|
            SELECT 1 FROM u WHERE k > ALL (SELECT b FROM t WHERE a = 4) AND k IN (SELECT c FROM t)|b:4 c:01234|
            SELECT 1 FROM t o WHERE a = 1 AND NOT EXISTS (SELECT 1 FROM t i WHERE i.b = o.c AND o.a = 2)|a,c:1 b:01234|subquery
            SELECT trim(a), substring(b FROM 2), count(*) FILTER (WHERE c > 1), max(day) FROM t|a,b,c,day:01234|
            SELECT CASE WHEN a LIKE 'x' THEN b::text END, c AT TIME ZONE 'UTC', ARRAY[day] FROM t|a,b,c,day:01234|
            SELECT * EXCEPT (a, b) FROM read_parquet('lake/t/*.parquet') WHERE a BETWEEN 1 AND 2|c,day:12|
            SELECT count(*) FROM 'lake/t.parquet' WHERE a = ? AND b = 0 GROUP BY c HAVING max(day) > 1|a,c,day:0|a = ?
            INSERT INTO u SELECT b FROM t WHERE a = 0; CREATE TABLE w AS SELECT c FROM t|b:0 c:01234|
            CREATE VIEW v AS SELECT * FROM t WHERE a > 1; SELECT b FROM v WHERE c < 3|b:2|
            SELECT FROM WHERE; SELECT b FROM t|b:01234|cannot parse
            DELETE FROM t||not a query
            SELECT * FROM t LIMIT 5||first rows
            SELECT * FROM t OFFSET 5|a,b,c,day:01234|
            SELECT a // b FROM t WHERE c = 1|a,b:1|
            // SELECT a FROM t||
            SELECT nope, b FROM t|b:01234|no such column: nope
            """)
    void eachScanGetsItsColumnsAndOnlySoundConditions(String sql, String scans, String remark) {
        TableScans found = find(sql);
        assertThat(found.scans().stream().map(scan -> describe(scan.spec())).collect(Collectors.joining(" ")))
                .isEqualTo(Objects.requireNonNullElse(scans, ""));
        if (remark == null) {
            assertThat(found.remarks()).isEmpty();
        } else {
            assertThat(found.remarks()).anyMatch(each -> each.text().contains(remark));
        }
    }

    @Test
    void weightsAndLinesComeFromTheFile() {
        TableScans found = find(
                "\uFEFF-- weight: 2.5\r\nSELECT a FROM t WHERE ';' = 'x';\r\n\r\nSELECT a\nFROM t; -- Weight=30\n/* weight: 0 */ SELECT b FROM t\nGO\n-- weight: often\nSELECT c FROM t, other");
        assertThat(found.scans())
                .extracting(scan -> scan.line() + "x" + scan.weight())
                .containsExactly("2x2.5", "4x30.0", "9x1.0");
        assertThat(found.remarks()).singleElement().asString().contains("line=9", "often");
        assertThat(found.otherTables()).containsExactly("other");
    }

    @Test
    void viewsThatMultiplyAreRefused() {
        String doubling = IntStream.range(1, 40)
                .mapToObj(level -> ", v%d AS (SELECT x.a FROM v%2$d x, v%2$d y)".formatted(level, level - 1))
                .collect(Collectors.joining());
        assertThat(find("WITH v0 AS (SELECT a FROM t)" + doubling + " SELECT a FROM v39")
                        .remarks())
                .singleElement()
                .asString()
                .contains("subqueries");
    }
}
