package dev.pqlab.analysis.compare;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import dev.pqlab.reader.log.Trace;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogComparisonTest {
    private static ReadLog read(Map<Counter, Long> counts) {
        Trace trace =
                new Trace(List.of(), List.of(), List.of(), Map.of(), new Cost(counts), Map.of(), List.of(), List.of());
        return new ReadLog("t", "t.parquet", "full", "1", "SELECT a FROM t", trace, null, false);
    }

    @Test
    void aCheckByShareFailsWithoutTheSizeOfBothTables() {
        LogComparison comparison = new LogComparison(List.of(
                read(Map.of(Counter.BYTES_FETCHED, 10L)),
                read(Map.of(Counter.BYTES_FETCHED, 900L, Counter.TABLE_BYTES, 1000L))));

        assertThatThrownBy(() -> comparison.requireWithin(Counter.BYTES_FETCHED, BigDecimal.TEN, true))
                .hasMessageContaining("cannot be checked by share");
    }
}
