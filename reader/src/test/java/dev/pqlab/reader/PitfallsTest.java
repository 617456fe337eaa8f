package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.core.error.UnsupportedDataException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Small files that each reproduce a fault that some real engine has had. */
class PitfallsTest {
    private static final Path FOLDER = Path.of("src/test/resources/pitfalls");

    static Stream<Arguments> cases() throws IOException {
        List<Arguments> cases = new ArrayList<>();
        for (JsonNode one :
                new ObjectMapper().readTree(FOLDER.resolve("cases.json").toFile())) {
            List<List<String>> rows = new ArrayList<>();
            one.get("rows")
                    .forEach(row ->
                            rows.add(row.valueStream().map(JsonNode::textValue).toList()));
            cases.add(Arguments.of(one.get("file").asText(), one.get("sql").asText(), rows));
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("cases")
    void everyReaderGivesTheRightRows(String file, String sql, List<List<String>> expected) {
        for (ReaderProfile reader : ReaderProfile.BUILT_IN) {
            if (reader.equals(ReaderProfile.STOCK) && file.equals("column_names.parquet")) {
                assertThatThrownBy(() -> Answer.of(FOLDER.resolve(file), sql, reader))
                        .isInstanceOf(UnsupportedDataException.class)
                        .hasMessageContaining("stock reader");
            } else {
                assertThat(Answer.of(FOLDER.resolve(file), sql, reader).text())
                        .as(reader.name())
                        .isEqualTo(expected);
            }
        }
    }
}
