package dev.pqlab.analysis.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.analysis.Reads;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.testkit.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadersTest {
    @TempDir
    Path folder;

    private ReaderProfile reader(String keys) throws IOException {
        return Readers.load(
                Files.writeString(folder.resolve("mine.yaml"), "version: 1\n" + keys)
                        .toString(),
                folder);
    }

    @Test
    void aReaderHasAllThatItsBaseHasUnderAnyName() throws IOException {
        assertThat(reader("based_on: spark").engine()).isEqualTo(Readers.engineOf(KnownEngine.SPARK));
    }

    @Test
    void anUnpushedFunctionSkipsNothingAndOthersStillDo() throws Exception {
        Path file = folder.resolve("t.parquet");
        DuckDb.run(
                "COPY (SELECT DATE '2020-01-01' + (i // 8)::INT d FROM range(8192) r(i)) TO '%s' (ROW_GROUP_SIZE 2048)",
                file);
        ReaderProfile limited = reader("based_on: duckdb\nunpushed_functions: [year]");
        BiFunction<String, ReaderProfile, Long> read =
                (filter, reader) -> Reads.of(file, "SELECT max(d) FROM t WHERE " + filter, reader)
                        .cost()
                        .get(Counter.ROW_GROUPS_READ);

        assertThat(read.apply("year(d) = 2020", reader("based_on: duckdb"))).isEqualTo(2);
        assertThat(read.apply("year(d) = 2020", limited)).isEqualTo(4);
        assertThat(read.apply("date_trunc('year', d) = DATE '2020-01-01'", limited))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"unpushed_functions: [yaer], year", "cannot_read: [uid], uuid", "chunk_overhead_bytes: -1, negative"})
    void aWrongValueIsNamed(String key, String hint) {
        assertThatThrownBy(() -> reader("based_on: duckdb\n" + key)).hasMessageContainingAll("mine.yaml", hint);
    }
}
