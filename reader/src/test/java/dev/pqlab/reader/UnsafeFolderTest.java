package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.writer.JavaRows;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders whose files, read as they lie, are not the rows of any one table. */
class UnsafeFolderTest {
    @TempDir
    Path folder;

    private Path write(String target, long value) {
        Schema schema = new Schema(List.of(new Column("n", ColumnType.BIGINT, false)));
        Layout layout = Layout.of(FileFormat.PARQUET).withFileRows(1);
        TableWriter.standard()
                .write(new JavaRows(schema, Collections.nCopies(20, List.of(value))), layout, folder.resolve(target));
        return folder.resolve(target);
    }

    private List<List<Object>> count(String table) {
        return Catalog.EMPTY
                .with("t", folder.resolve(table))
                .query("SELECT count(*) FROM t", ReaderProfile.FULL)
                .rows();
    }

    @ParameterizedTest
    @CsvSource({
        "Iceberg, t/metadata/00001-a.metadata.json, t/data/y=1, t",
        "Iceberg, t/metadata/v1.metadata.json, t/data/y=1, t/data",
        "Iceberg, t/metadata/v1.gz.metadata.json, t/data/y=1/m=2, t/data/y=1/m=2",
        "Delta, t/_delta_log/0.json, t/y=1/m=2, t/y=1/m=2",
        "Delta, t/_delta_log/0.json, t/ab/cd, t/ab/cd",
        "Iceberg, t/metadata/v1.metadata.json, t/data/0101/11, t/data/0101/11",
        "Hudi, t/.hoodie/hoodie.properties, t/2024/01, t/2024/01",
        "Hudi, t/2024/01/.hoodie_partition_metadata, t/2024/01, t/2024",
        "Hive ACID, t/delete_delta_0000002_0000002_0000/_orc_acid_version, t/y=1, t"
    })
    void anyPartOfAVersionedTableIsRefused(String format, String mark, String files, String asked) throws IOException {
        write(files, 1);
        assertThat(count(asked)).containsExactly(List.of(20L));

        Files.createDirectories(folder.resolve(mark).getParent());
        Files.writeString(folder.resolve(mark), "{}");

        assertThatThrownBy(() -> count(asked)).hasMessageContaining(format).hasMessageContaining("deleted");

        assertThat(count(files + "/part-00000.parquet")).containsExactly(List.of(1L));
    }

    @Test
    void aFileThatAStreamHasNotCommittedIsRefused() throws IOException {
        List<String> log = new ArrayList<>(List.of("v1"));
        FileCalls.entriesOf(write("t", 1))
                .forEach(file -> log.add("{\"path\":\"" + file.toUri() + "\",\"action\":\"add\"}"));
        Files.write(Files.createDirectory(folder.resolve("t/_spark_metadata")).resolve("9.compact"), log);
        assertThat(count("t")).containsExactly(List.of(20L));

        Files.copy(folder.resolve("t/part-00000.parquet"), folder.resolve("t/part-retried.parquet"));

        assertThatThrownBy(() -> count("t"))
                .hasMessageContaining("part-retried.parquet: Spark's streaming job has not committed it");
    }

    @Test
    void namesThatOnlyResembleTheMarksAreRead() throws IOException {
        write("data/base_20240101", 1);
        Files.writeString(Files.createDirectory(folder.resolve("metadata")).resolve("notes.json"), "{}");

        assertThat(count("data")).containsExactly(List.of(20L));
    }

    @Test
    void aFolderThatIsReplacedDuringAScanGivesNoMixedAnswer() {
        Catalog catalog = Catalog.EMPTY.with("t", write("t", 1));
        List<Object> seen = new ArrayList<>();

        // With a LIMIT, files are opened only as their rows are wanted.
        assertThatThrownBy(() -> catalog.stream("SELECT n FROM t LIMIT 20", ReaderProfile.FULL, row -> {
                    if (seen.isEmpty()) {
                        write("t", 2);
                    }
                    seen.addAll(row);
                }))
                .hasMessageContaining("changed while it was being read");
        assertThat(seen).containsOnly(1L);
    }
}
