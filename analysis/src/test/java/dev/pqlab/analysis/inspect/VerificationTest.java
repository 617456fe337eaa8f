package dev.pqlab.analysis.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.profile.ColumnProfile;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.query.QueryRunner;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test makes one piece of metadata lie, in a way that no checksum covers. */
class VerificationTest {
    private static final int PERIOD = 2;

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void write() {
        file = folder.resolve("t.parquet");
        TableWriter.standard()
                .write(
                        Datasets.named("meters", 1),
                        Layout.of(FileFormat.PARQUET).withPageRows(512),
                        file);
    }

    /** The edit gets the footer, and the bytes before it. */
    private void edit(BiConsumer<FileMetaData, byte[]> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int start = bytes.length
                - 8
                - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length));
        change.accept(footer, bytes);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .put("PAR1".getBytes(UTF_8))
                .array());
        Files.write(file, out.toByteArray());
    }

    private static ColumnChunk chunk(FileMetaData footer, int column) {
        return footer.getRow_groups().get(0).getColumns().get(column);
    }

    private void assertFinds(String problem) {
        assertThatThrownBy(() -> Verification.run(TableOpener.local(), Snapshot.of(file)))
                .isInstanceOf(FailedCheckException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void aTrueSortOrderPassesAndAFalseOneFails() throws IOException {
        edit((footer, bytes) -> footer.getRow_groups()
                .get(0)
                .setSorting_columns(
                        List.of(new SortingColumn(PERIOD, false, false), new SortingColumn(0, false, false))));
        Verification.run(TableOpener.local(), Snapshot.of(file));
        edit((footer, bytes) ->
                footer.getRow_groups().get(0).setSorting_columns(List.of(new SortingColumn(0, false, false))));
        assertFinds("declared sorted by subscriber_id, but");
    }

    @ParameterizedTest
    @ValueSource(ints = {-9, 9})
    void aMisplacedStartOfTheDataIsNoFault(int error) throws IOException {
        edit((footer, bytes) -> footer.getRow_groups().get(0).getColumns().forEach(chunk -> {
            chunk.unsetOffset_index_offset();
            chunk.setOffset_index_length(0);
            ColumnMetaData stored = chunk.getMeta_data();
            stored.setData_page_offset(
                    stored.getData_page_offset() + (stored.isSetDictionary_page_offset() ? error : 0));
        }));
        Verification.run(TableOpener.local(), Snapshot.of(file));
        SqlStatement probing = SqlStatement.parse("SELECT tier FROM t WHERE period = '2024-02'");
        assertThat(new QueryRunner(TableOpener.local())
                        .run(probing, List.of(Snapshot.of(file)), ReaderProfile.FULL.engine(), query -> batch -> {})
                        .trace()
                        .total()
                        .get(Counter.ROWS_MATCHED))
                .isEqualTo(1035);
    }

    @Test
    void falseStatisticsAreFound() throws IOException {
        edit((footer, bytes) -> chunk(footer, PERIOD)
                .getMeta_data()
                .getStatistics()
                .setMax_value("2024-02".getBytes(UTF_8))
                .setNull_count(5));
        assertFinds("column period: the footer gives min 2024-01 and max 2024-02, but it holds 2024-03");
        assertFinds("gives 5 nulls, but it holds 0");
    }

    @Test
    void aFlippedBitInThePageIndexIsFound() throws IOException {
        edit((footer, bytes) -> {
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            int lastMax =
                    text.lastIndexOf("2024-03", (int) chunk(footer, PERIOD + 1).getColumn_index_offset());
            int fifthMax = text.lastIndexOf("2024-03", text.lastIndexOf("2024-03", lastMax - 1) - 1);
            bytes[fifthMax + "2024-0".length()] ^= 1;
        });
        assertFinds("column period, page 4: the page index gives min 2024-02 and max 2024-02, but it holds 2024-03");
    }

    @Test
    void aBloomFilterThatLacksAValueIsFound() throws Exception {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            duck.createStatement().execute("COPY (SELECT i % 7 n FROM range(900) r(i)) TO '" + file + "'");
        }
        Verification.run(TableOpener.local(), Snapshot.of(file));
        edit((footer, bytes) -> {
            ColumnMetaData stored = chunk(footer, 0).getMeta_data();
            int end = (int) stored.getBloom_filter_offset() + stored.getBloom_filter_length();
            Arrays.fill(bytes, end - 32, end, (byte) 0);
        });
        assertFinds("the bloom filter lacks the value");
    }

    @Test
    void clusteringTellsASortedColumnFromAScatteredOne() {
        TableProfile profile = TableProfile.of(TableOpener.local(), Snapshot.of(file), column -> true);
        assertThat(Stream.of("period", "region")
                        .map(name -> profile.column(name)
                                .orElseThrow()
                                .clustering()
                                .orElseThrow()
                                .label()))
                .containsExactly("sorted", "scattered");
        assertThat(profile.column("period")
                        .orElseThrow()
                        .clustering()
                        .orElseThrow()
                        .overlap())
                .as("9 of 21 pairs of pages")
                .isEqualTo(1 - 12 / 21.0);
        assertThat(profile.columns().stream()
                        .mapToLong(ColumnProfile::storedBytes)
                        .sum())
                .isBetween(profile.bytes() * 8 / 10, profile.bytes());
    }
}
