package dev.pqlab.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchBuilder;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.RunVector;
import dev.pqlab.core.work.Workers;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.order.RowOrder;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableWriterTest {
    private static final Layout PARQUET = Layout.of(FileFormat.PARQUET);

    @TempDir
    Path folder;

    /** An id, and then keys of every storage class with many ties, nulls and awkward values. */
    private record Awkward(int rows, int textLength, int failAt) implements BatchSource {
        @Override
        public Schema schema() {
            return new Schema(List.of(
                    new Column("id", ColumnType.INT, false),
                    new Column("n", ColumnType.BIGINT, true),
                    new Column("wide", ColumnType.decimal(30, 2), true),
                    new Column("x", ColumnType.DOUBLE, true),
                    new Column("s", ColumnType.TEXT, true)));
        }

        @Override
        public void forEach(Consumer<Batch> consumer) {
            Random random = new Random(5);
            double[] reals = {Double.NaN, -0.0, 0.0, -1.5, 2, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY};
            long[] longs = {Long.MIN_VALUE, -1, 0, 7, Long.MAX_VALUE};
            String[] texts = {"", "a", "Z", "é", "😀", "\uFF21"};
            BatchBuilder batch = new BatchBuilder(schema().types());
            for (int row = 0; row < rows; row++) {
                if (row == failAt) {
                    throw new IllegalStateException("the source failed");
                }
                List<Value> values = List.of(
                        Value.of(row),
                        Value.of(longs[random.nextInt(longs.length)]),
                        new Value.Exact(
                                BigInteger.valueOf(random.nextInt(9) - 4).shiftLeft(62)),
                        new Value.Real(reals[random.nextInt(reals.length)]),
                        Value.of(texts[random.nextInt(texts.length)]
                                + (textLength == 0 ? "" : row + "x".repeat(textLength))));
                for (int column = 0; column < values.size(); column++) {
                    batch.column(column).append(column > 0 && random.nextInt(9) == 0 ? null : values.get(column));
                }
                batch.endRow();
                if (batch.size() == 333 || row == rows - 1) {
                    consumer.accept(batch.view());
                    batch.clear();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n",
                "wide DESC",
                "x NULLS FIRST",
                "s DESC NULLS FIRST, n",
                "x DESC, wide, s",
                "length(s), id % 3 DESC"
            })
    void sortingIsStableAndTheSameWhetherOrNotItSpills(String keys) throws Exception {
        Layout layout = PARQUET.withOrder(new RowOrder.Sorted(keys));
        Path inMemory = folder.resolve("memory.parquet");
        Path spilled = folder.resolve("spilled.parquet");
        new TableWriter(new Workers(1), Long.MAX_VALUE).write(new Awkward(5000, 0, -1), layout, inMemory);
        new TableWriter(new Workers(4), 30_000).write(new Awkward(5000, 0, -1), layout, spilled);

        assertThat(spilled).hasSameBinaryContentAs(inMemory);
        assertThat(DuckDb.run("SELECT id FROM read_parquet('%s')", spilled))
                .hasSize(5000)
                .isEqualTo(DuckDb.run("SELECT id FROM read_parquet('%s') ORDER BY %s, id", spilled, keys));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("memory.parquet", "spilled.parquet");
    }

    @ParameterizedTest
    @CsvSource({"1000, 400, 150, 20000", "4097, 4096, 4096, 0", "50, 7, 1, 0", "900, 100, 333, 0"})
    void pagesAndRowGroupsHoldExactlyTheRowsAskedFor(int rows, int groupRows, int pageRows, int textLength)
            throws IOException {
        Path file = folder.resolve("t.parquet");
        TableWriter.standard()
                .write(
                        new Awkward(rows, textLength, -1),
                        PARQUET.withRowGroupRows(groupRows).withPageRows(pageRows),
                        file);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            long left = rows;
            for (BlockMetaData group : reader.getRowGroups()) {
                assertThat(group.getRowCount()).isEqualTo(Math.min(left, groupRows));
                left -= group.getRowCount();
                for (ColumnChunkMetaData chunk : group.getColumns()) {
                    OffsetIndex pages = reader.readOffsetIndex(chunk);
                    assertThat(IntStream.range(0, pages.getPageCount()).mapToObj(pages::getFirstRowIndex))
                            .isEqualTo(LongStream.iterate(0, row -> row < group.getRowCount(), row -> row + pageRows)
                                    .boxed()
                                    .toList());
                }
            }
            assertThat(left).isZero();
        }
    }

    @Test
    void aBloomFilterGoesToItsOwnLeafWhenAColumnIsNamedLikeAField() throws SQLException {
        Shape struct = Shape.group(
                "a",
                Shape.Repetition.OPTIONAL,
                Shape.Role.STRUCT,
                List.of(Shape.leaf("b", Shape.Repetition.OPTIONAL, ColumnType.INT)));
        Schema schema = new Schema(
                List.of(new Column("a.b", ColumnType.INT, true), new Column("a", ColumnType.nested(struct), true)));
        Batch rows = Batch.of(
                List.of(RunVector.of(ColumnType.INT, Value.of(5), 3), RunVector.of(ColumnType.nested(struct), null, 3)),
                3);
        Path file = folder.resolve("t.parquet");
        TableWriter.standard()
                .write(
                        BatchSource.of(schema, Map.of(), consumer -> consumer.accept(rows)),
                        PARQUET.withColumn("a", ColumnSettings.BLOOM),
                        file);
        assertThat(DuckDb.run(
                        "SELECT bloom_filter_offset IS NOT NULL FROM parquet_metadata('%s') ORDER BY column_id", file))
                .containsExactly("false", "true");
        assertThat(DuckDb.run("SELECT count(*) FROM read_parquet('%s') WHERE \"a.b\" = 5", file))
                .containsExactly("3");
    }

    @Test
    void noRowsGiveAValidFile() throws SQLException {
        Path file = folder.resolve("t.parquet");
        TableWriter.standard().write(new Awkward(0, 0, -1), PARQUET.withOrder(new RowOrder.Shuffled(1)), file);
        assertThat(DuckDb.run("SELECT count(s) FROM read_parquet('%s')", file)).containsExactly("0");
    }

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void aFailedWriteLeavesTheOldFileAndNothingElse(FileFormat format) throws IOException {
        Path file = Files.writeString(folder.resolve("t"), "old");
        for (RowOrder order : List.of(RowOrder.AS_IS, new RowOrder.Shuffled(1))) {
            assertThatThrownBy(() -> new TableWriter(Workers.allCores(), 30_000)
                            .write(new Awkward(5000, 0, 4000), Layout.of(format).withOrder(order), file))
                    .hasMessage("the source failed");
            assertThat(file).hasContent("old");
            assertThat(folder.toFile().list()).containsExactly("t");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "wdie|did you mean \"wide\"",
                "n LIMIT 3|only keys",
                "_row|only keys",
                "n; SELECT 1 FROM t|one SQL statement",
                "sum(n)|GROUP BY"
            })
    void keysThatAreNotKeysAreRefused(String keys, String cause) {
        assertThatThrownBy(() -> new RowOrder.Sorted(keys).keys(new Awkward(0, 0, -1).schema()))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void settingsThatAFormatLacksAreRefused() {
        assertThatThrownBy(() -> Layout.of(FileFormat.AVRO).withPageRows(5)).hasMessageContaining("only Parquet");
        assertThatThrownBy(() -> Layout.of(FileFormat.CSV).withCodec(Codec.ZSTD))
                .hasMessageContaining("uncompressed");
        assertThatThrownBy(() -> PARQUET.withRowGroupRows(0)).hasMessageContaining("at least one row");
    }
}
