package dev.pqlab.analysis.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.config.Readers;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.query.ScanRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The advisor's trials log requests without making most of them. They must be those of a real read. */
class RequestsOnlyTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeWithAndWithoutAPageIndex() throws Exception {
        DuckDb.run(
                "COPY (SELECT i id, i // 700 slow, hash(i) %% 50 mixed, 'word ' || hash(i, 1) %% 9 word, [i, i] pair FROM range(20000) r(i)) TO '%s' (ROW_GROUP_SIZE 4096)",
                folder.resolve("duckdb.parquet"));
        TableWriter.standard()
                .write(
                        TableOpener.local().rows(Snapshot.of(folder.resolve("duckdb.parquet"))),
                        Layout.of(FileFormat.PARQUET).withRowGroupRows(4096).withPageRows(256),
                        folder.resolve("pqlab.parquet"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"early", "late", "skip", "full", "spark", "duckdb", "pyarrow", "trino"})
    void theyAreTheRequestsOfAWholeRead(String reader) {
        for (String file : List.of("duckdb.parquet", "pqlab.parquet")) {
            Snapshot table = Snapshot.of(folder.resolve(file));
            ScanRunner runner = new ScanRunner(
                    TableOpener.local().decodingOnce(),
                    table,
                    Readers.load(reader, folder).engine());
            for (String condition : List.of(
                    "true",
                    "mixed = 7",
                    "slow BETWEEN 3 AND 9",
                    "slow > 4 AND word = 'word 3'",
                    "id IN (5, 9000) OR mixed = 99",
                    "slow >= 0 AND mixed < 3")) {
                for (String columns : List.of("word", "slow, pair")) {
                    ScanSpec scan = SqlStatement.parse("SELECT " + columns + " FROM t WHERE " + condition)
                            .bind(TableOpener.local().rows(table).schema())
                            .scan();

                    assertThat(runner.run(scan, ScanRunner.Depth.FETCH, null).requests())
                            .as("%s of %s where %s", columns, file, condition)
                            .isNotEmpty()
                            .isEqualTo(runner.run(scan, ScanRunner.Depth.MATCH, null)
                                    .requests());
                }
            }
        }
    }
}
