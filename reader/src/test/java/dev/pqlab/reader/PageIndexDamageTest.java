package dev.pqlab.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.format.parquet.ChunkMetadata;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.JavaRows;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PageIndexDamageTest {
    private static final String SQL = "SELECT count(*) FROM t WHERE n BETWEEN 1130 AND 1330";

    @TempDir
    Path folder;

    private Path file;
    private Part columnIndex;
    private Part offsetIndex;

    /** The numbers from 1000 to 1399, with a null for each tenth, in pages of 100. */
    @BeforeEach
    void write() {
        file = folder.resolve("t.parquet");
        List<List<Long>> rows = LongStream.range(1000, 1400)
                .mapToObj(n -> Collections.singletonList(n % 10 == 5 ? null : n))
                .toList();
        TableWriter.standard()
                .write(
                        new JavaRows(new Schema(List.of(new Column("n", ColumnType.BIGINT, true))), rows),
                        Layout.of(FileFormat.PARQUET).withPageRows(100),
                        file);
        try (ParquetTable table = (ParquetTable) TableOpener.local().open(Snapshot.of(file))) {
            ChunkMetadata chunk = new ChunkMetadata(
                    table.footer(), "", 0, table.footer().columns().leaves().get(0));
            columnIndex = chunk.columnIndex().orElseThrow();
            offsetIndex = chunk.offsetIndex().orElseThrow();
        }
    }

    private void assertRightWithoutTheIndex(ReaderProfile reader, String fault) {
        Answer answer = Answer.of(file, SQL, reader);
        assertThat(answer.joined()).isEqualTo("181");
        assertThat(answer.trace().notes()).singleElement().asString().contains("the page index was not used", fault);
    }

    @Test
    void noFlippedBitOfOurOwnIndexChangesAnAnswer() throws IOException {
        assertThat(Answer.of(file, SQL).trace().notes()).isEmpty();
        byte[] sound = Files.readAllBytes(file);
        for (Part part : List.of(columnIndex, offsetIndex)) {
            for (int at = (int) part.offset(); at < part.end(); at++) {
                byte[] damaged = sound.clone();
                damaged[at] ^= (byte) (1 << at % Byte.SIZE);
                Files.write(file, damaged);
                assertRightWithoutTheIndex(ReaderProfile.FULL, "checksum");
            }
        }
    }

    private static void setBound(List<ByteBuffer> bounds, int page, long value) {
        bounds.set(
                page,
                ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(0, value));
    }

    static Stream<Arguments> contradictions() {
        Consumer<ColumnIndex> outOfOrder = index -> {
            setBound(index.getMin_values(), 2, 1001);
            setBound(index.getMax_values(), 2, 1002);
        };
        Consumer<ColumnIndex> shortOfTheMaximum = index -> setBound(index.getMax_values(), 3, 1300);
        Consumer<ColumnIndex> withoutNulls = index -> index.getNull_counts().set(2, 0L);
        return Stream.of(
                Arguments.of(outOfOrder, "ascending, but they are not"),
                Arguments.of(shortOfTheMaximum, "contradicts"),
                Arguments.of(withoutNulls, "contradicts"));
    }

    @ParameterizedTest
    @MethodSource("contradictions")
    void anotherWritersIndexIsNotUsedIfItContradictsItsOrderOrItsChunk(Consumer<ColumnIndex> damage, String fault)
            throws IOException {
        byte[] bytes = Files.readString(file, ISO_8859_1)
                .replace("pqlab.index", "other.index")
                .getBytes(ISO_8859_1);
        ColumnIndex index = Util.readColumnIndex(
                new ByteArrayInputStream(bytes, (int) columnIndex.offset(), (int) columnIndex.length()));
        damage.accept(index);
        ByteArrayOutputStream damaged = new ByteArrayOutputStream();
        Util.writeColumnIndex(index, damaged);
        System.arraycopy(damaged.toByteArray(), 0, bytes, (int) columnIndex.offset(), (int) columnIndex.length());
        Files.write(file, bytes);
        List.of(ReaderProfile.FULL, ReaderProfile.SKIP, ReaderProfile.STOCK)
                .forEach(reader -> assertRightWithoutTheIndex(reader, fault));
    }
}
