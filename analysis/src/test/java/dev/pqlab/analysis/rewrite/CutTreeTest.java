package dev.pqlab.analysis.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.analysis.inspect.Verification;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CutTreeTest {
    private static final String TREE = """
            version: 1
            sort: i DESC
            row_group_rows: 900
            tree:
              - n < 10
              - s >= 'm' OR s IS NULL
              - page
              - row group
              - n IS NOT NULL
              - month(d) <= 6
              - row group
              - row group
              - Row Group
            """;
    private static final String LEAF =
            "CASE WHEN n < 10 THEN CASE WHEN s < 'm' THEN 1 ELSE 0 END WHEN n IS NULL THEN 4 WHEN month(d) <= 6 THEN 2 ELSE 3 END";

    @TempDir
    Path folder;

    private Path write(String yaml, long memory, String name) throws Exception {
        Path input = folder.resolve("input.parquet");
        DuckDb.run(
                "COPY (SELECT i, nullif(i %% 41, 3) - 5 n, nullif(chr((97 + i %% 26)::INT), 'c') s, DATE '2020-01-01' + nullif(i %% 900, 7)::INT d FROM range(3000) r(i)) TO '%s'",
                input);
        new Rewrite(TableOpener.local(), new TableWriter(Workers.allCores(), memory), Progress.NONE)
                .run(
                        Snapshot.of(input),
                        LayoutFiles.load(Files.writeString(folder.resolve("l.yaml"), yaml), FileFormat.PARQUET),
                        folder.resolve(name),
                        false);
        return folder.resolve(name);
    }

    @Test
    void everyRowHasALeafAndEveryLeafEndsItsBlock() throws Exception {
        Path copy = write(TREE, 1 << 30, "copy.parquet");
        Path input = folder.resolve("input.parquet");
        assertThat(DuckDb.run("SELECT i FROM '%s'", copy))
                .isEqualTo(DuckDb.run("SELECT i FROM '%s' ORDER BY %s, i DESC", input, LEAF));
        List<Integer> leaves = DuckDb.run("SELECT count(*) FROM '%s' GROUP BY %2$s ORDER BY %2$s", input, LEAF).stream()
                .map(Integer::valueOf)
                .toList();
        List<List<Long>> pages = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(copy))) {
            for (BlockMetaData group : reader.getRowGroups()) {
                OffsetIndex index = reader.readOffsetIndex(group.getColumns().get(2));
                pages.add(IntStream.range(0, index.getPageCount())
                        .mapToObj(page ->
                                index.getLastRowIndex(page, group.getRowCount()) + 1 - index.getFirstRowIndex(page))
                        .toList());
            }
        }
        assertThat(pages.subList(0, 2))
                .containsExactly(
                        List.of((long) leaves.get(0), 900L - leaves.get(0)),
                        List.of(leaves.get(0) + leaves.get(1) - 900L));
        assertThat(pages.get(pages.size() - 1)).containsExactly((long) leaves.get(4));
        assertThat(write(TREE, 20_000, "spilled.parquet")).hasSameBinaryContentAs(copy);
        Verification.run(TableOpener.local(), Snapshot.of(copy));
    }

    @Test
    void aLayoutFileReadsBackAsItself() throws Exception {
        Layout layout = LayoutFiles.load(
                Files.writeString(
                        folder.resolve("a.yaml"),
                        TREE + "columns: {'true': {bloom: true}, 'a: #b': {encoding: delta}, '1e3': {codec: gzip}}"),
                FileFormat.PARQUET);
        for (RowOrder order : List.of(
                layout.order(),
                new RowOrder.Sorted("null"),
                new RowOrder.Sorted("010"),
                new RowOrder.AlongCurve(Curve.Z_ORDER, "\"a\", b"))) {
            Path file = Files.writeString(folder.resolve("b.yaml"), LayoutFiles.yaml(layout.withOrder(order)));
            assertThat(LayoutFiles.load(file, FileFormat.CSV)).isEqualTo(layout.withOrder(order));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[n < 1, page]|leaves 1 of its branches open",
                "[page, page]|complete after step 1",
                "[n = 1, page, page]|cannot cut by \"n = 1\"",
                "[n < i, page, page]|one key with one constant",
                "[nn < 1, page, page]|did you mean \"n\"",
                "[page], hilbert: 'n, i'|a tree goes only with sort"
            })
    void aFaultyTreeIsRefused(String tree, String cause) {
        assertThatThrownBy(() -> write("{version: 1, tree: " + tree + "}", 1 << 20, "copy.parquet"))
                .hasMessageContaining(cause);
    }
}
