package dev.pqlab.analysis.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.Duck;
import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.QueryResult;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What passes through CSV with no options given arrives whole, or is refused. */
class CsvRoundTripTest {
    private static final Layout PARQUET = Layout.of(FileFormat.PARQUET);

    @TempDir
    Path folder;

    private static List<List<Object>> rowsOf(Path table) {
        return Catalog.EMPTY
                .with("t", table)
                .query("SELECT * FROM t", ReaderProfile.FULL)
                .rows();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(1), (NULL), (3), (NULL)",
                "('a', 1), (NULL, NULL), ('', NULL), (' ', NULL)",
                "('a', 'b'), ('', ''), (NULL, ''), (' ', NULL)"
            })
    void aRowOfNullsOrBlanksIsStillARow(String values) throws SQLException {
        Path original = folder.resolve("t.parquet");
        Path csv = folder.resolve("t.csv");
        Duck.run("COPY (FROM (VALUES %s)) TO '%s'", values, original);

        Workbench.STANDARD.rewrite(TableSource.of(original), Layout.of(FileFormat.CSV), csv);

        assertThat(rowsOf(csv)).hasSize(4).isEqualTo(rowsOf(original));
        assertThat(Duck.run("SELECT count(*) FROM read_csv('%s', header = true)", csv))
                .containsExactly("4");
    }

    @Test
    void aCatalogTakesOptionsAndGivesNotes() throws IOException {
        Path csv = Files.writeString(folder.resolve("t.csv"), "day;n\n03/04/2024;1\n");
        List<String> notes = new ArrayList<>();

        QueryResult result = Catalog.EMPTY
                .with("t", csv)
                .withCsv(CsvOptions.builder().dayFirst(true).build())
                .withNotes(notes::add)
                .query("SELECT day FROM t", ReaderProfile.FULL);

        assertThat(result.rows()).containsExactly(List.of(LocalDate.of(2024, 4, 3)));
        assertThat(notes).singleElement().asString().contains("separated by ';'");
    }

    @Test
    void anAppendedIntegerIsNotRoundedToTheFoldersDouble() throws IOException {
        Path table = folder.resolve("t");
        for (String value : List.of("1.5e0", "7")) {
            Workbench.STANDARD.append(
                    TableSource.of(Files.writeString(folder.resolve("a.csv"), "x\n" + value)), PARQUET, table);
        }
        TableSource large = TableSource.of(Files.writeString(folder.resolve("b.csv"), "x\n9007199254740993"));

        assertThatThrownBy(() -> Workbench.STANDARD.append(large, PARQUET, table))
                .hasMessageContaining("x DOUBLE");
        assertThat(rowsOf(table)).containsExactly(List.of(1.5), List.of(7.0));
    }
}
