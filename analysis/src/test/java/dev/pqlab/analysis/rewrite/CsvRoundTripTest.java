package dev.pqlab.analysis.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.Duck;
import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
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
