package dev.pqlab.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.generate.Datasets;
import dev.pqlab.writer.order.RowOrder;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The meter dataset in each order and format, as other readers see it. */
class MeterFilesTest {
    @TempDir
    Path folder;

    static Stream<Arguments> orders() {
        return Stream.of(
                Arguments.of(RowOrder.AS_IS, "bf63a787ebee5b7f6f974c75b1b816e411e86f0c329883f84d0f7b84bee0a083"),
                Arguments.of(
                        new RowOrder.Sorted("subscriber_id, period"),
                        "73a4e12ac0f740e1fb47c9f1b799fe1cd7fab8d08c268379e2c879b10db1d6a0"),
                Arguments.of(
                        new RowOrder.Shuffled(99), "d2fa8a585bd77219380ed491a6f432024d8261fde261ca9d8e67080e59588f19"));
    }

    private Path write(Layout layout) {
        Path file = folder.resolve("meters." + layout.format().label());
        TableWriter.standard().write(Datasets.named("meters", 1), layout, file);
        return file;
    }

    @ParameterizedTest
    @MethodSource("orders")
    void theCsvHasTheKnownHashAndEveryOtherReaderFindsItsRows(RowOrder order, String sha256) throws Exception {
        Path csv = write(Layout.of(FileFormat.CSV).withOrder(order));
        assertThat(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(csv))))
                .isEqualTo(sha256);
        List<String> rows = Files.readAllLines(csv).subList(1, 3200);

        for (Codec codec : Codec.values()) {
            Path parquet = write(Layout.of(FileFormat.PARQUET)
                    .withOrder(order)
                    .withPageRows(512)
                    .withCodec(codec));
            assertThat(DuckDb.run("SELECT concat_ws(',', *COLUMNS(*)) FROM read_parquet('%s')", parquet))
                    .isEqualTo(rows);
            assertThat(readWithParquetAvro(parquet)).isEqualTo(rows);
            if (codec == Codec.LZ4_RAW) {
                continue;
            }
            try (DataFileReader<GenericRecord> avro = new DataFileReader<>(
                    write(Layout.of(FileFormat.AVRO).withOrder(order).withCodec(codec))
                            .toFile(),
                    new GenericDatumReader<>())) {
                List<String> found = new ArrayList<>();
                avro.forEach(record -> found.add(line(record)));
                assertThat(found).isEqualTo(rows);
            }
        }
    }

    private static List<String> readWithParquetAvro(Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        try (ParquetReader<GenericRecord> reader = AvroParquetReader.<GenericRecord>builder(
                        new LocalInputFile(file), new PlainParquetConfiguration())
                .withDataModel(new GenericData())
                .usePageChecksumVerification()
                .build()) {
            for (GenericRecord record = reader.read(); record != null; record = reader.read()) {
                lines.add(line(record));
            }
        }
        return lines;
    }

    private static String line(GenericRecord record) {
        return IntStream.range(0, 6)
                .mapToObj(record::get)
                .map(value -> value instanceof ByteBuffer tenths
                        ? new BigDecimal(new BigInteger(tenths.array(), 0, tenths.limit()), 1)
                        : value)
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }

    @Test
    void scaleMultipliesEachPeriod() throws SQLException {
        Path file = folder.resolve("scaled.parquet");
        TableWriter.standard().write(Datasets.named("meters", 7), Layout.of(FileFormat.PARQUET), file);
        assertThat(DuckDb.run(
                        "SELECT concat_ws(' ', period, count(*), max(subscriber_id)) FROM read_parquet('%s') GROUP BY period ORDER BY period",
                        file))
                .containsExactly("2024-01 9303 19302", "2024-02 7245 17244", "2024-03 5845 15844");
        assertThatThrownBy(() -> Datasets.named("meters", 0))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining("scale");
        assertThatThrownBy(() -> Datasets.named("metres", 1)).hasMessageContaining("did you mean \"meters\"");
    }
}
