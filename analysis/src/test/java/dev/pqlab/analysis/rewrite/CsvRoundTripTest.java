package dev.pqlab.analysis.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.Catalog;
import dev.pqlab.reader.QueryResult;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What passes through CSV with no options given arrives whole, or is refused. */
class CsvRoundTripTest {
    private static final Layout PARQUET = Layout.of(FileFormat.PARQUET);
    private static final Layout CSV = Layout.of(FileFormat.CSV);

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
        Path original = parquetOf(values);
        Path csv = folder.resolve("t.csv");

        Workbench.STANDARD.rewrite(TableSource.of(original), CSV, csv);

        assertThat(rowsOf(csv)).hasSize(4).isEqualTo(rowsOf(original));
        assertThat(DuckDb.run("SELECT count(*) FROM read_csv('%s', header = true)", csv))
                .containsExactly("4");
    }

    private Path parquetOf(String values) throws SQLException {
        Path original = folder.resolve("t.parquet");
        DuckDb.run("COPY (FROM (VALUES %s)) TO '%s'", values, original);
        return original;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "('1.10', 'FALSE', '2024-01-31'), ('1e5', 'true', NULL)",
                "('a,b', ''), ('', '')",
                "('a|b'), ('c|d'), ('e|f')",
                "(NULL::INT, 'x'), (NULL, '')"
            })
    void textStaysTextForUsAndDuckDbReadsIt(String values) throws SQLException {
        Path original = parquetOf(values);
        Path csv = folder.resolve("t.csv");

        Workbench.STANDARD.rewrite(TableSource.of(original), CSV, csv);

        assertThat(rowsOf(csv)).isEqualTo(rowsOf(original));
        assertThat(DuckDb.run(
                        "SELECT t::VARCHAR FROM read_csv('%s', header = true, delim = ',', all_varchar = true, allow_quoted_nulls = false) t",
                        csv))
                .isEqualTo(DuckDb.run("SELECT t::VARCHAR FROM (SELECT COLUMNS(*)::VARCHAR FROM '%s') t", original));
    }

    @Test
    void negativeZeroKeepsItsSignForUsAndForDuckDb() throws SQLException {
        Path csv = folder.resolve("t.csv");

        Workbench.STANDARD.rewrite(TableSource.of(parquetOf("('-0.0'::DOUBLE), (1.5)")), CSV, csv);

        assertThat(rowsOf(csv)).containsExactly(List.of(-0.0), List.of(1.5));
        assertThat(DuckDb.run("FROM '%s'", csv)).containsExactly("-0.0", "1.5");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "(NULL::INT, 'x'), (NULL, NULL)|--column-type",
                "('a', 'b'), (NULL, NULL)|--keep-blank-rows",
                "('a'), (NULL)|--keep-blank-rows",
                "('a', 1), ('Total', 2)|--total-rows keep"
            })
    void whatCsvCannotSayIsAskedAboutWhenItIsRead(String values, String option) throws SQLException {
        Path csv = folder.resolve("t.csv");

        Workbench.STANDARD.rewrite(TableSource.of(parquetOf(values)), CSV, csv);

        assertThatThrownBy(() -> rowsOf(csv)).hasMessageContaining(option);
    }

    @ParameterizedTest
    @ValueSource(strings = {"('1,234.50', 'a')", "('March 31, 2024', 'Total')", "('2024-01-31 10:00', 'a')"})
    void textThatQuotesCannotProtectIsWrittenOnlyWithItsType(String values) throws SQLException {
        Path original = parquetOf(values);
        Path csv = folder.resolve("t.csv");
        CsvOptions typed = CsvOptions.builder()
                .types(Map.of("col0", ColumnType.TEXT))
                .keepTotalRows(true)
                .build();

        assertThatThrownBy(() -> Workbench.STANDARD.rewrite(TableSource.of(original), CSV, csv))
                .hasMessageContaining("--column-type col0=text");
        assertThat(csv).doesNotExist();

        Workbench.STANDARD.rewrite(new TableSource(original, typed, note -> {}), CSV, csv);
        assertThat(Catalog.EMPTY
                        .with("t", csv)
                        .withCsv(typed)
                        .query("SELECT * FROM t", ReaderProfile.FULL)
                        .rows())
                .isEqualTo(rowsOf(original));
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9007199254740993",
                "1.000000000000000001",
                "1.000000000000000001\n2.5",
                "\"1,000000000000000001\""
            })
    void anAppendedNumberIsNotRoundedToTheFoldersDouble(String numbers) throws IOException {
        Path table = folder.resolve("t");
        for (String value : List.of("1.5e0", "7")) {
            Workbench.STANDARD.append(
                    TableSource.of(Files.writeString(folder.resolve("a.csv"), "x\n" + value)), PARQUET, table);
        }
        TableSource large = TableSource.of(Files.writeString(folder.resolve("b.csv"), "x\n" + numbers));

        assertThatThrownBy(() -> Workbench.STANDARD.append(large, PARQUET, table))
                .hasMessageContaining("x DOUBLE");
        assertThat(rowsOf(table)).containsExactly(List.of(1.5), List.of(7.0));
    }
}
