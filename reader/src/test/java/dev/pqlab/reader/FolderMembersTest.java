package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.Locations;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.hadoop.HadoopStore;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.JavaRows;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files of a folder are its table, and what their paths say. */
class FolderMembersTest {
    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    /** One row, with the value 1 in each column. */
    private Path write(String name, String... columns) throws IOException {
        Schema schema = new Schema(Arrays.stream(columns)
                .map(column -> new Column(column, ColumnType.BIGINT, false))
                .toList());
        TableWriter.standard()
                .write(
                        new JavaRows(schema, List.of(Collections.nCopies(columns.length, 1L))),
                        Layout.of(FileFormat.PARQUET),
                        folder.resolve("new.parquet"));
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.move(folder.resolve("new.parquet"), folder.resolve(name));
    }

    private String ask(String sql) {
        return Answer.of(
                        TableOpener.local(),
                        new TableSource(folder.resolve("t"), CsvOptions.DEFAULT, notes::add),
                        sql,
                        ReaderProfile.FULL)
                .joined();
    }

    private void link(String name, String target) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.createSymbolicLink(folder.resolve(name), Path.of(target));
    }

    @Test
    void unfinishedAndSpareFilesAreLeftOut() throws IOException {
        for (String name : List.of(
                "a.parquet",
                "000000_0",
                "b.parquet.snappy",
                "v=1.bak/c.parquet",
                "a.parquet.tmp",
                "a.parquet.BAK",
                "b.parquet._COPYING_",
                "a.parquet~",
                "2024.old/a.parquet")) {
            write("t/" + name, "n");
        }
        assertThat(ask("SELECT count(*) FROM t")).isEqualTo("4");
        assertThat(notes).singleElement().asString().contains("left out 2024.old and 4 more");
        write("t/a.parquet.2024-01-31", "n");
        assertThatThrownBy(() -> ask("SELECT count(*) FROM t"))
                .hasMessageContaining("a.parquet.2024-01-31 may be a spare");
    }

    @Test
    void aFileCountsOnceHoweverManyLinksLeadToIt() throws IOException {
        write("t/y=2024/a.parquet", "n");
        write("elsewhere/2023/a.parquet", "n");
        link("t/latest", "y=2024");
        link("t/y=0", "y=2024");
        link("t/a.parquet", "y=2024/a.parquet");
        link("t/y=2024/up", "..");
        link("t/y=2023", "../elsewhere/2023");
        link("t/y=1", "y=2023");
        link("t/archive", "../elsewhere/2023");
        assertThat(ask("SELECT y FROM t")).isEqualTo("2023;2024");
    }

    @Test
    void equalFilesOfTwoPartitionsMayLinkToOneStoredFile() throws IOException {
        write("store/1f", "n");
        link("t/y=1/a.parquet", "../../store/1f");
        link("t/y=2/a.parquet", "../../store/1f");
        assertThat(ask("SELECT y FROM t")).isEqualTo("1;2");
    }

    @ParameterizedTest
    @CsvSource({
        "a, b, l_key l_price, o_key o_day, no column",
        "a, b, store day item price, store city, only 1 of its 2",
        "a, b, id name city, id title price, only 1 of its 3",
        "k=1/a, k=2/b, x, y, no column",
        "orders/k=1/a, users/k=1/a, id day price, id name city, only 1 of its 3",
        "k=1/a, k=2/b, id name city, id title price,",
        "a, b, id square, id cube,",
        "a, b, id, id b c d e f,"
    })
    void filesThatShareFewColumnsAreDifferentTables(
            String one, String other, String columns, String otherColumns, String refusal) throws IOException {
        write("t/" + one + ".parquet", columns.split(" "));
        write("t/" + other + ".parquet", otherColumns.split(" "));
        if (refusal == null) {
            assertThat(ask("SELECT count(id) FROM t")).isEqualTo("2");
        } else {
            assertThatThrownBy(() -> ask("SELECT count(*) FROM t"))
                    .hasMessageContainingAll("different tables", refusal);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "9.00,13.50,4|13.50",
                "99999999999999999999,100000000000000000000|100000000000000000000",
                "9.5,1.0E10,-Infinity|10000000000.0",
                "1.9,1.10,1.1|1.9",
                "1e5,2|2",
                "007,10|10",
                "2024-03-01 09%3A00%3A00.25,2024-03-01|2024-03-01 09:00:00.25",
                "2024-03-01T09%3A00%3A00Z,2024-03-01T10%3A00%3A00%2B02%3A00|2024-03-01 09:00:00+00",
                "2024-03-01T09%3A00%3A00Z,2024-03-01T10%3A00%3A00|2024-03-01T10:00:00",
                "2024-02-30,2024-02-01|2024-02-30"
            })
    void partitionValuesGetATypeThatKeepsThemApart(String values, String greatest) throws IOException {
        String key = "Rate";
        for (String value : values.split(",")) {
            write("t/" + key + "=" + value + "/a.parquet", "n");
            key = "rate";
        }
        assertThat(ask("SELECT max(rate), count(rate) = count(*) FROM t")).isEqualTo(greatest + "|true");
    }

    @Test
    void aFileThatIsReplacedInAStoreDuringAScanGivesNoMixedAnswer() throws IOException {
        write("t/a.parquet", "n");
        Path later = write("t/b.parquet", "n");
        Configuration mounts = new Configuration();
        mounts.set("fs.viewfs.mounttable.lake.link./data", folder.toUri().toString());
        HadoopStore.configure(mounts);
        Catalog catalog = Catalog.EMPTY.with("t", Locations.of("viewfs://lake/data/t"));
        // With a LIMIT, files are opened only as their rows are wanted.
        assertThatThrownBy(() -> catalog.stream(
                        "SELECT n FROM t LIMIT 2",
                        ReaderProfile.FULL,
                        row -> later.toFile().setLastModified(1000)))
                .hasMessageContaining("b.parquet: it changed while it was being read");
    }
}
