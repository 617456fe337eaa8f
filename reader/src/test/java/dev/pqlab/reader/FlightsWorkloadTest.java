package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.testkit.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs when {@code -Dpqlab.flights=PATH} names flights-3m.parquet, from the vega-datasets package. */
@EnabledIfSystemProperty(named = "pqlab.flights", matches = ".+")
class FlightsWorkloadTest {
    @Test
    void everyQueryGivesDuckDbsAnswer() throws Exception {
        Path flights = Path.of(System.getProperty("pqlab.flights"));
        List<String> workload = Files.readAllLines(Path.of("../data/workloads/flights.sql"));
        assertThat(workload).hasSize(60);
        try (DuckDb duck = new DuckDb()) {
            duck.load("flights", flights);
            for (int index = 0; index < workload.size(); index++) {
                String sql = workload.get(index);
                List<List<Object>> expected = duck.rows(sql);
                // The first six have one of each shape.
                for (ReaderProfile reader : index < 6 ? ReaderProfile.BUILT_IN : List.of(ReaderProfile.FULL)) {
                    DuckDb.assertSameRows(
                            Answer.of(flights, sql, reader).rows(), expected, true, reader.name() + ": " + sql);
                }
            }
        }
    }
}
