package dev.pqlab.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.NestedValues;
import dev.pqlab.core.work.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetOutputTest {
    private static final int ROWS = 24_000;
    private static final Shape LIST = Shape.group(
            "list",
            Shape.Repetition.OPTIONAL,
            Shape.Role.LIST,
            List.of(Shape.group(
                    "list",
                    Shape.Repetition.REPEATED,
                    Shape.Role.STRUCT,
                    List.of(Shape.leaf("element", Shape.Repetition.OPTIONAL, ColumnType.BIGINT)))));
    private static final Schema SCHEMA = new Schema(List.of(
            new Column("id", ColumnType.BIGINT, false),
            new Column("repeated", ColumnType.TEXT, true),
            new Column("turning", ColumnType.TEXT, true),
            new Column("list", ColumnType.nested(LIST), true)));
    private static final Batch TABLE = table();

    /** Both texts are heavy enough to be encoded in steps. The second outgrows its dictionary only near the end. */
    private static Batch table() {
        Random random = new Random(5);
        List<FlatVector> columns =
                SCHEMA.types().stream().map(type -> FlatVector.of(type, ROWS)).toList();
        NestedValues lists = new NestedValues(LIST);
        for (int row = 0; row < ROWS; row++) {
            columns.get(0).append(Value.of(row));
            if (row > ROWS / 2 && row % 7 == 0) {
                columns.get(1).appendNull();
            } else {
                ((BytesVector) columns.get(1)).append("a".repeat(900) + random.nextInt(50));
            }
            ((BytesVector) columns.get(2)).append("b".repeat(900) + (row < ROWS - 2000 ? row % 9 : row));
            lists.append(
                    random.longs(row % 40, 0, 99)
                            .mapToObj(n -> n == 0 ? null : Value.of(n))
                            .toList(),
                    (BytesVector) columns.get(3));
        }
        return Batch.of(columns, ROWS);
    }

    private static byte[] written(Layout layout, int batchRows, EncodedChunks earlier) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ParquetOutput file = new ParquetOutput(
                SCHEMA, FileMetadata.ofWhole(SCHEMA, Map.of()), layout, List.of(), out, Workers.allCores());
        file.share(earlier);
        for (int from = 0; from < ROWS; from += batchRows) {
            file.accept(TABLE.slice(from, Math.min(batchRows, ROWS - from)));
        }
        file.finish();
        return out.toByteArray();
    }

    @ParameterizedTest
    @CsvSource({",", "700,", "100000,", ",AUTO", ",DICTIONARY", "700,DELTA"})
    void encodingInStepsGivesTheBytesOfEncodingAtOnce(Integer pageRows, ValueEncoding encoding) throws IOException {
        Layout layout =
                Layout.of(FileFormat.PARQUET).withRowGroupRows(ROWS).withColumn("repeated", ColumnSettings.BLOOM);
        layout = pageRows == null ? layout : layout.withPageRows(Math.min(ROWS, pageRows));
        layout = encoding == null ? layout : layout.withSettings(ColumnSettings.encodedAs(encoding));

        assertThat(Arrays.mismatch(
                        written(layout, 333, EncodedChunks.none()), written(layout, ROWS, EncodedChunks.none())))
                .isEqualTo(-1);
    }

    @Test
    void sharedChunksGiveTheBytesOfFreshOnes() throws IOException {
        Layout usual = Layout.of(FileFormat.PARQUET)
                .withRowGroupRows(10_000)
                .withPageRows(1000)
                .withColumn("turning", ColumnSettings.BLOOM);
        EncodedChunks shared = EncodedChunks.forManyFiles(0);

        for (Layout layout :
                List.of(usual, usual.withColumn("id", ColumnSettings.encodedAs(ValueEncoding.DELTA)), usual)) {
            assertThat(Arrays.mismatch(
                            written(layout, Batch.ROWS, shared), written(layout, Batch.ROWS, EncodedChunks.none())))
                    .isEqualTo(-1);
        }
    }
}
