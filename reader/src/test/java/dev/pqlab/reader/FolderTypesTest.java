package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.testkit.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders whose files DuckDB wrote with other types for one column. */
class FolderTypesTest {
    @TempDir
    Path folder;

    private void write(String... rows) throws SQLException {
        try (DuckDb duck = new DuckDb()) {
            for (int file = 0; file < rows.length; file++) {
                duck.execute("COPY (SELECT " + rows[file] + ") TO " + DuckDb.quoted(folder.resolve(file + ".parquet")));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a': 1}|{'B': 'x', 'A': 5000000000}|{"a":1,"B":null};{"a":5000000000,"B":"x"}
            [{'a': 1.5}, NULL]|[{'b': [2], 'a': 2.25}]|[{"a":1.50,"b":null},null];[{"a":2.25,"b":[2]}]
            MAP {1: DATE '2024-01-02'}|MAP {5000000000: TIMESTAMP '2024-01-01 10:00:00'}|{"1":"2024-01-02 00:00:00"};{"5000000000":"2024-01-01 10:00:00"}
            [1]|[0.5::DOUBLE]|[1.0];[0.5]
            NULL|[1]|null;[1]
            [NULL]|[['x']]|[null];[["x"]]
            {'n': 1, 's': [2]}::VARIANT|[DATE '2024-01-02']::VARIANT|{"n":1,"s":[2]};["2024-01-02"]
            """)
    void nestedTypesAreUnited(String first, String second, String expected) throws SQLException {
        write(first + " v", second + " v");
        assertThat(Answer.of(folder, "SELECT v FROM t").joined()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TIMESTAMP '2024-01-01'|TIMESTAMPTZ '2024-01-01 00:00:00+00'|it is a timestamp with a zone in 1.parquet, but a timestamp without a zone
            [TIMESTAMPTZ '2024-01-01 00:00:00+00']|[TIMESTAMP '2024-01-01']|its field element is a timestamp without a zone
            {'a': 1}|{'a': 'x'}|its field a is TEXT in 1.parquet
            {'a': 1}|[1]|it is LIST in 1.parquet, but STRUCT
            INTERVAL 1 DAY|'x'::BLOB|it is BINARY in 1.parquet, but INTERVAL
            [9007199254740993]|[0.5::DOUBLE]|would round 9007199254740993
            """)
    void typesThatMeanDifferentThingsAreRefusedWhereTheyAreNeeded(String first, String second, String cause)
            throws SQLException {
        write("1 id, " + first + " v", "2 id, " + second + " v");
        assertThat(Answer.of(folder, "SELECT sum(id) FROM t").joined()).isEqualTo("3");
        assertThatThrownBy(() -> Answer.of(folder, "SELECT v FROM t")).hasMessageContaining(cause);
    }

    @Test
    void aNameWithADotIsNotTheFieldOfAStruct() throws SQLException {
        write("1 id, 10 \"a.b\", {'b': 1, 'c.d': 2, 'c': {'d': 3}} a", "2 id, 20 \"a.b\"", "3 id, {'b': 5} a");
        String sql = "SELECT sum(\"a.b\"), sum(a.b), sum(t.a.\"c.d\"), sum(a.c.d) FROM t";
        assertThat(Answer.of(folder, sql).joined()).isEqualTo("30|6|2|3");
        assertThat(Answer.of(folder.resolve("0.parquet"), sql).trace().columns())
                .hasSize(4);
    }
}
