package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.csv.CsvOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV files in which no numbers or dates show what is a row. */
class CsvOfTextTest {
    @TempDir
    Path folder;

    private List<Object> read(String text, CsvOptions options, String sql) throws IOException {
        Catalog catalog = Catalog.EMPTY
                .with("t", Files.writeString(folder.resolve("t.csv"), text))
                .withCsv(options);
        return catalog.query(sql, ReaderProfile.FULL).rows().stream()
                .map(row -> row.get(0))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Contacts\n", "Our contacts,,\n"})
    void aTitleDirectlyAboveTheHeaderIsDropped(String title) throws IOException {
        assertThat(read(title + "name,city,v\nAl,Oslo,x\nBo,Lima,y\n", CsvOptions.DEFAULT, "SELECT v FROM t"))
                .containsExactly("x", "y");
    }

    @Test
    void aFileThatQuotesEveryFieldQuotesItsBlankRowsToo() throws IOException {
        assertThat(read("'k','v'\n'a','x'\n'',''\n'b','y'\n".replace('\'', '"'), CsvOptions.DEFAULT, "SELECT v FROM t"))
                .containsExactly("x", "y");
    }

    @Test
    void aColumnDeclaredBinaryIsReadAsItIsPrinted() throws IOException {
        CsvOptions binary =
                CsvOptions.builder().types(Map.of("v", ColumnType.BINARY)).build();

        assertThat(read("k,v\na,\\x41b\n", binary, "SELECT k FROM t WHERE v = 'Ab'"))
                .containsExactly("a");
    }
}
