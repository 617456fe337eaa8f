package dev.pqlab.reader;

import dev.pqlab.testkit.DuckDb;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvBlocksTest {
    /** Some blocks have a doubled quote or a long field, and so are parsed again. The others are read at the fields' places. */
    @Test
    void blocksAreReadAlikeWithOrWithoutThePlacesOfTheirFields(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("large.csv");
        try (DuckDb duck = new DuckDb()) {
            duck.execute("""
      CREATE TABLE t AS SELECT i id, TIMESTAMP '2024-02-27' + to_seconds(i * 7) seen, nullif(i % 11, 3) small,
      CASE WHEN i = 9000 THEN 'a "b"' WHEN i = 30000 THEN repeat('long ', 40) || 'end' WHEN i % 5 = 0 THEN 'Zürich, ' || i
      WHEN i % 7 = 0 THEN 'two' || chr(10) || 'lines' ELSE '日本 ' || i % 9 END note FROM range(40000) r(i)""");
            duck.execute("COPY t TO " + DuckDb.quoted(file));
            for (String sql : List.of(
                    "SELECT * FROM t",
                    "SELECT note, seen FROM t WHERE small = 2 AND id % 3 = 0",
                    "SELECT id FROM t WHERE small IS NULL AND seen >= TIMESTAMP '2024-02-29 23:00:00'")) {
                DuckDb.assertSameRows(Answer.of(file, sql, ReaderProfile.FULL).rows(), duck.rows(sql), true, sql);
            }
        }
    }
}
