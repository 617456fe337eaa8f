package dev.pqlab.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DamagedFileTest {
    private static final String EVERYTHING = "SELECT * FROM t";

    @TempDir
    Path folder;

    private Path write(Layout layout) {
        Path file = folder.resolve("meters." + layout.format().label());
        TableWriter.standard().write(Datasets.named("meters", 1), layout, file);
        return file;
    }

    private static void assertRefused(Path file, String... causes) {
        for (ReaderProfile reader : ReaderProfile.BUILT_IN) {
            assertThatThrownBy(() -> Answer.of(file, EVERYTHING, reader))
                    .isInstanceOf(PqlabException.class)
                    .isNotInstanceOf(BadRequestException.class)
                    .hasMessageContaining(file.toString())
                    .hasMessageContainingAll(causes);
        }
    }

    @ParameterizedTest
    @EnumSource(FileFormat.class)
    void aMissingOrEmptyFileIsNamed(FileFormat format) throws IOException {
        Path file = folder.resolve("t." + format.label());
        assertRefused(file, "no such file");
        assertRefused(Files.createFile(file), "empty");
    }

    @ParameterizedTest
    @CsvSource({"PARQUET, 4", "PARQUET, 20000", "PARQUET, -1", "AVRO, 30", "AVRO, 70000", "AVRO, -1"})
    void aTruncatedFileIsNamed(FileFormat format, int length) throws IOException {
        Path file = write(Layout.of(format));
        byte[] bytes = Files.readAllBytes(file);
        assertRefused(Files.write(file, Arrays.copyOf(bytes, Math.floorMod(length, bytes.length))), "truncated");
    }

    @Test
    void twoColumnsOfOneNameAreRefused() throws Exception {
        Path file = folder.resolve("t.parquet");
        try (DuckDb duck = new DuckDb()) {
            duck.execute("COPY (SELECT 1 twin_a, [2] twin_b) TO " + DuckDb.quoted(file));
        }
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("twin_b", "twin_a"), ISO_8859_1);
        assertRefused(file, "both named twin_a");
    }

    @Test
    void anotherKindOfFileIsNamed() throws IOException {
        assertRefused(Files.writeString(folder.resolve("t.parquet"), "a,b\n1,2\n3,4\n5,6\n"), "not a Parquet file");
        assertRefused(Files.writeString(folder.resolve("t.avro"), "a,b\n1,2\n"), "not an Avro file");
        assertRefused(Files.writeString(folder.resolve("t.xlsx"), "PK"), "not a Parquet or Avro file");
        assertRefused(Files.writeString(folder.resolve("secret.parquet"), "PARE--------PARE"), "encrypted");
    }

    @Test
    void aFlippedBitInAnyPageFailsItsChecksum() throws IOException {
        Path file = write(Layout.of(FileFormat.PARQUET).withCodec(Codec.UNCOMPRESSED));
        byte[] bytes = Files.readAllBytes(file);
        List<Part> parts = Answer.of(file, EVERYTHING).trace().requests().stream()
                .flatMap(request -> request.parts().stream())
                .filter(part -> part.column() != null)
                .toList();
        assertThat(parts).extracting(Part::purpose).contains(Purpose.DICTIONARY, Purpose.DATA);
        for (Part part : parts) {
            byte[] damaged = bytes.clone();
            damaged[(int) part.end() - 1] ^= 1;
            assertRefused(Files.write(file, damaged), "checksum");
            assertThatThrownBy(() -> Answer.of(file, EVERYTHING)).hasMessageContaining("column " + part.column());
        }
    }
}
