package dev.pqlab.reader.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LedgerTest {
    private static Trace counting(Counter counter) {
        Ledger ledger = new Ledger();
        ledger.add(Counter.OF_COLUMNS.contains(counter) ? "c" : null, counter, 7);
        return ledger.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyCounterIsAddedUpAsItsKindSays(Counter counter) {
        Ledger parts = new Ledger();
        Ledger joined = new Ledger();
        for (int twice = 0; twice < 2; twice++) {
            parts.absorb(counting(counter));
            joined.include(counting(counter), "other.");
        }

        assertThat(parts.close().total().get(counter)).isEqualTo(counter.kind() == Counter.Kind.OF_REQUESTS ? 0 : 14);
        assertThat(joined.close().total().get(counter)).isEqualTo(counter.kind() == Counter.Kind.WORK ? 14 : 0);
    }

    @ParameterizedTest
    @EnumSource
    void everyCounterSurvivesAReadLog(Counter counter, @TempDir Path folder) {
        Trace trace = counting(counter);
        ReadLogWriter.write(List.of(new ReadLog("t", "l", "r", "q", "sql", trace, null, false)), folder.resolve("log"));

        Trace read = ReadLogReader.read(folder.resolve("log")).get(0).trace();

        assertThat(read.total().get(counter)).isEqualTo(7);
        assertThat(read.columns()).isEqualTo(trace.columns());
    }
}
