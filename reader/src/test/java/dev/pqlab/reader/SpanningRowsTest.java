package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.DamagedDataException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Some writers end a page in the middle of a list, in a file that has no page index. */
class SpanningRowsTest {
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("message t { repeated int32 v; }");

    /** The value is null for an empty list. */
    private record Entry(int repetition, Integer value) {}

    @ParameterizedTest
    @ValueSource(ints = {7, 1000, 4096, 5000, 100_000})
    void aListGoesOnFromPageToPage(int pageEntries, @TempDir Path folder) throws IOException {
        Random random = new Random(pageEntries);
        List<List<Integer>> rows = IntStream.range(0, 400)
                .mapToObj(row -> random.ints(row % 97 == 11 ? 9000 : random.nextInt(5), 0, 1000)
                        .boxed()
                        .toList())
                .toList();
        Path file = write(folder.resolve("t.parquet"), rows, rows.size(), pageEntries);
        for (int every : new int[] {1, 2, 11, 54, 399}) {
            Answer answer =
                    Answer.of(file, "SELECT v FROM t WHERE _row %% %d = 0".formatted(every), ReaderProfile.FULL);

            assertThat(answer.rows().stream().map(row -> row.get(0)))
                    .containsExactlyElementsOf(IntStream.iterate(0, row -> row < rows.size(), row -> row + every)
                            .mapToObj(row -> rows.get(row).toString().replace(" ", ""))
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 1000})
    void pagesThatHoldOtherRowsThanTheFooterSaysAreRefusedEvenForTheFirstRow(int pageEntries, @TempDir Path folder)
            throws IOException {
        Path file = write(folder.resolve("t.parquet"), Collections.nCopies(21, List.of(1, 2)), 20, pageEntries);

        assertThatThrownBy(() -> Answer.of(file, "SELECT v FROM t WHERE _row = 0", ReaderProfile.FULL))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContainingAll("21 rows", "20");
    }

    @SuppressWarnings("deprecation") // Only this way of writing a page leaves out the index.
    private static Path write(Path path, List<List<Integer>> rows, int claimedRows, int pageEntries)
            throws IOException {
        List<Entry> entries = new ArrayList<>();
        rows.forEach(row -> IntStream.range(0, Math.max(1, row.size()))
                .forEach(at -> entries.add(new Entry(Math.min(at, 1), row.isEmpty() ? null : row.get(at)))));
        ParquetFileWriter file = new ParquetFileWriter(
                new LocalOutputFile(path),
                SCHEMA,
                ParquetFileWriter.Mode.CREATE,
                0,
                0,
                null,
                ParquetProperties.builder().build());
        file.start();
        file.startBlock(claimedRows);
        file.startColumn(SCHEMA.getColumns().get(0), entries.size(), CompressionCodecName.UNCOMPRESSED);
        for (int from = 0; from < entries.size(); from += pageEntries) {
            List<Entry> page = entries.subList(from, Math.min(entries.size(), from + pageEntries));
            BytesInput bytes = bytesOf(page);
            Statistics<?> none = Statistics.getBuilderForReading(
                            SCHEMA.getType(0).asPrimitiveType())
                    .build();
            file.writeDataPage(
                    page.size(), (int) bytes.size(), bytes, none, Encoding.RLE, Encoding.RLE, Encoding.PLAIN);
        }
        file.endColumn();
        file.endBlock();
        file.end(Map.of());
        return path;
    }

    private static BytesInput bytesOf(List<Entry> page) {
        HeapByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
        ValuesWriter repetitions = new RunLengthBitPackingHybridValuesWriter(1, 64, 1 << 20, heap);
        ValuesWriter definitions = new RunLengthBitPackingHybridValuesWriter(1, 64, 1 << 20, heap);
        ValuesWriter values = new PlainValuesWriter(64, 1 << 20, heap);
        for (Entry entry : page) {
            repetitions.writeInteger(entry.repetition());
            definitions.writeInteger(entry.value() == null ? 0 : 1);
            if (entry.value() != null) {
                values.writeInteger(entry.value());
            }
        }
        return BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes());
    }
}
