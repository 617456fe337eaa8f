package dev.pqlab.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.Workbench;
import dev.pqlab.reader.Engine;
import dev.pqlab.testkit.Seeds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares each reader that imitates an engine with that engine, on drawn tables and conditions. */
class ReadersTest {
    private static final int STATEMENTS_PER_TABLE = 60;
    private static final double SHARE_THAT_MUST_BE_CLOSE = 0.97;
    private static final Map<String, RealEngine> ENGINES = new LinkedHashMap<>();
    private static final Map<DrawnTable, List<String>> WORKLOADS = new LinkedHashMap<>();

    @TempDir
    static Path folder;

    private record Outcome(String sql, RealEngine.Reading real, RealEngine.Reading counted) {
        boolean isClose() {
            return Math.abs(counted.bytes() - real.bytes()) <= 0.1 * real.bytes();
        }
    }

    @BeforeAll
    static void draw() {
        RealEngine.NAMES.forEach(name -> ENGINES.put(name, RealEngine.start(name, folder)));
        ((DuckDbEngine) ENGINES.get("duckdb"))
                .fixGap(Workbench.reader("duckdb").engine().fetching().mergeGap());
        Seeds.of(4, 8).forEach(seed -> {
            Random random = Seeds.random(seed);
            DrawnTable table = DrawnTable.draw(seed, random, folder, ENGINES);
            WORKLOADS.put(
                    table,
                    Stream.generate(new DrawnQueries(table.columns(), random)::statement)
                            .limit(STATEMENTS_PER_TABLE)
                            .toList());
        });
    }

    @AfterAll
    static void stop() {
        ENGINES.values().forEach(RealEngine::close);
    }

    static List<String> engines() {
        return RealEngine.NAMES;
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aReaderCountsWhatItsEngineReads(String name) {
        RealEngine engine = ENGINES.get(name);
        Engine reader = Workbench.reader(name).engine();
        List<String> far = new ArrayList<>();
        List<Outcome> compared = new ArrayList<>();
        SoftAssertions softly = new SoftAssertions();
        WORKLOADS.forEach((table, statements) -> {
            engine.define("t", table.location());
            List<Outcome> outcomes = statements.stream()
                    .flatMap(sql -> readOrRefuse(engine, sql).stream()
                            .map(real -> new Outcome(sql, real, Counted.read(reader, table.location(), sql))))
                    .toList();
            compared.addAll(outcomes);
            outcomes.forEach(each -> softly.assertThat(each.counted().values())
                    .as("%s on %s", each.sql(), table)
                    .isEqualTo(each.real().values()));
            outcomes.stream()
                    .filter(each -> !each.isClose())
                    .forEach(each -> far.add(table.location().getFileName() + " " + each));
            softly.assertThat(outcomes.stream()
                            .mapToLong(each -> each.counted().bytes())
                            .sum())
                    .as("all bytes of %s", table)
                    .isCloseTo(
                            outcomes.stream()
                                    .mapToLong(each -> each.real().bytes())
                                    .sum(),
                            Percentage.withPercentage(5));
        });
        int all = compared.size();
        System.out.printf("%s: %d of %d statements are within 10%%%n", name, all - far.size(), all);
        assertThat(all - far.size())
                .as("statements within 10%%; the others are:%n%s", String.join("\n", far))
                .isGreaterThanOrEqualTo((int) Math.ceil(SHARE_THAT_MUST_BE_CLOSE * all));
        softly.assertAll();
    }

    /** pyarrow refuses to compare a float with an integer that a float cannot hold. */
    private static Optional<RealEngine.Reading> readOrRefuse(RealEngine engine, String sql) {
        try {
            return Optional.of(engine.read(sql));
        } catch (IllegalStateException e) {
            if (String.valueOf(e.getMessage()).contains("ArrowInvalid('Integer value")) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
