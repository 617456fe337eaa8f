package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderTest {
    @TempDir
    Path folder;

    private void writeMeters(String... names) {
        for (String name : names) {
            TableWriter.standard()
                    .write(
                            Datasets.named("meters", 1),
                            Layout.of(FileFormat.PARQUET).withPageRows(512),
                            folder.resolve(name));
        }
    }

    @Test
    void partitionsAndRowNumbersSkipAsMuchAsInOneFile() throws IOException {
        writeMeters("k=1/a.parquet", "k=2/part-0");
        Files.writeString(folder.resolve("_SUCCESS"), "");
        Files.writeString(folder.resolve("k=1/.a.parquet.crc"), "x");

        Answer pruned = Answer.of(folder, "SELECT k, count(*) FROM t WHERE k * 2 > 2 GROUP BY k");
        assertThat(pruned.joined()).isEqualTo("2|3199");
        assertThat(pruned.trace().requests()).extracting(Request::file).containsOnly("k=2/part-0");
        assertThat(pruned.trace().skips()).containsExactly(Skip.ofFile("k=1/a.parquet", Skip.Reason.PARTITION));

        String sum = "SELECT sum(reading_m3) FROM t WHERE ";
        assertThat(Answer.of(folder, sum + "k = 3 OR period = '2024-03'")
                        .trace()
                        .total())
                .isEqualTo(Answer.of(folder, sum + "period = '2024-03'").trace().total());
        assertThat(Answer.of(folder, sum + "k = 3", ReaderProfile.LATE).cost(Counter.VALUES_READ))
                .isZero();

        Answer row = Answer.of(folder, "SELECT _row, k, meter_id FROM t WHERE _row = 3200");
        assertThat(row.joined()).isEqualTo("3200|2|S-4001");
        assertThat(row.cost(Counter.VALUES_READ)).isOne();
        assertThat(Answer.of(folder, "SELECT count(*) FROM t WHERE _row % 3199 + k = 2")
                        .joined())
                .isEqualTo("2");
    }

    @Test
    void columnsAreUnitedByNameAndWidened() throws SQLException {
        try (DuckDb duck = new DuckDb()) {
            duck.execute(
                    "COPY (SELECT 5::INT AS n, 1.5::DECIMAL(3,1) AS d, DATE '2024-01-02' AS t, 16777217 AS f, 1 AS clash) TO "
                            + DuckDb.quoted(folder.resolve("a.parquet")));
            duck.execute(
                    "COPY (SELECT 'x' AS clash, 0.5::FLOAT AS f, TIMESTAMP '2024-01-01 12:00:00' AS t, 1.25::DECIMAL(9,2) AS D, 5000000000 AS n, 'new' AS s) TO "
                            + DuckDb.quoted(folder.resolve("b.parquet")));
        }
        for (ReaderProfile reader : ReaderProfile.BUILT_IN) {
            assertThat(Answer.of(folder, "SELECT n, d, t, f, s FROM x WHERE d > 1.2", reader)
                            .joined())
                    .isEqualTo(
                            "5|1.50|2024-01-02 00:00:00|16777217.0|null;5000000000|1.25|2024-01-01 12:00:00|0.5|new");
        }
        Answer late = Answer.of(folder, "SELECT n FROM x WHERE t < TIMESTAMP '2024-01-01 13:00:00' AND d < 1.3");
        assertThat(late.joined()).isEqualTo("5000000000");
        assertThat(late.cost(Counter.ROW_GROUPS_READ)).isOne();
        assertThatThrownBy(() -> Answer.of(folder, "SELECT clash FROM x"))
                .hasMessageContaining("column clash: it is TEXT in b.parquet, but INT32");
    }

    @Test
    void csvFilesShareTheTypeThatFitsThemAll() throws IOException {
        Files.writeString(folder.resolve("1.csv"), "zip,n,note\n10001,,a\n");
        Files.writeString(folder.resolve("2.csv"), "note;zip;n\nb;00501;2\nc;1,50;3\n");
        assertThat(Answer.of(folder, "SELECT zip, n + 1 FROM t").joined()).isEqualTo("10001|null;00501|3;1,50|4");
    }

    @Test
    void csvFilesShareATypeWhateverTheLetterCaseOfItsName() throws IOException {
        Files.writeString(folder.resolve("1.csv"), "k,zip\na,00501\n");
        Files.writeString(folder.resolve("2.csv"), "k,ZIP\nb,1.50\nc,2.5\n");

        assertThat(Answer.of(folder, "SELECT zip FROM t").joined()).isEqualTo("00501;1.50;2.5");
    }

    @Test
    void csvFilesAreNotUnitedAtThePriceOfAValue() throws IOException {
        Files.writeString(folder.resolve("1.csv"), "k,n,seen\na,9007199254740993,2024-01-01 10:00+02:00\n");
        Files.writeString(folder.resolve("2.csv"), "k,n,seen\nb,1.5,2024-01-01 10:00\nc,2.25,\n");

        assertThat(Answer.of(folder, "SELECT count(k) FROM t").joined()).isEqualTo("3");
        assertThatThrownBy(() -> Answer.of(folder, "SELECT n FROM t")).hasMessageContaining("could round");
        assertThatThrownBy(() -> Answer.of(folder, "SELECT seen FROM t")).hasMessageContaining("zone");

        Files.writeString(folder.resolve("README.txt"), "About\nThese are sales\n");
        assertThatThrownBy(() -> Answer.of(folder, "SELECT count(*) FROM t"))
                .hasMessageContaining("README.txt has no column in common with 1.csv");
    }

    @Test
    void csvFilesMayNotReadOneColumnUnderTwoDecimalMarks() throws IOException {
        Files.writeString(folder.resolve("1.csv"), "k\tv\na\t1,5\nb\t1.200\n");
        Files.writeString(folder.resolve("2.csv"), "k\tv\nc\t1.200\n");
        Files.writeString(folder.resolve("3.csv"), "");
        assertThat(Answer.of(folder, "SELECT count(k) FROM t").joined()).isEqualTo("3");
        assertThatThrownBy(() -> Answer.of(folder, "SELECT sum(v) FROM t")).hasMessageContaining("--decimal-mark");
        writeMeters("4.parquet");
        assertThatThrownBy(() -> Answer.of(folder, "SELECT count(*) FROM t")).hasMessageContaining("mixes 1.csv");
    }

    @Test
    void aFolderThatIsNoPlainTableIsRefused() throws IOException {
        assertThatThrownBy(() -> Answer.of(folder, "SELECT * FROM t")).hasMessageContaining("no data files");
        writeMeters("a.parquet");
        Files.createDirectory(folder.resolve("_delta_log"));
        assertThatThrownBy(() -> Answer.of(folder, "SELECT * FROM t")).hasMessageContaining("Delta");
    }
}
