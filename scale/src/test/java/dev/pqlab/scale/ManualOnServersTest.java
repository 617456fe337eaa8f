package dev.pqlab.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.testkit.ManualPage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the pages of the manual that need S3 or Spark. */
class ManualOnServersTest {
    private static final String TOOLS = """
            cd "$FOLDER"
            PATH=$ROOT/bin:$PATH
            spark-submit() { "$ROOT/spark/home/submit" --master 'local[2]' "$ROOT/$1" "${@:2}"; }
            """;

    @ParameterizedTest
    @CsvSource({"remote.md, s3a://lake/by-store.parquet", "spark.md, sorted"})
    void everyCommandWorks(String page, String product, @TempDir Path folder) throws Exception {
        Run.locally("generate", "sales", "--scale", 0.1, "--out", folder.resolve("shop"));
        Files.writeString(folder.resolve("queries.sql"), "SELECT sum(price) FROM sales WHERE store = 'store-07'");
        try (S3Server s3 = new S3Server()) {
            Map<String, String> environment = new HashMap<>(Run.configured(folder.resolve("settings"), s3.settings()));
            environment.putAll(Map.of("FOLDER", folder.toString(), "ROOT", Run.ROOT.toString()));
            ManualPage.Terminal terminal = script -> Run.of(environment, Stream.of("bash", "-e", "-c", TOOLS + script))
                    .succeeded();

            new ManualPage(Run.ROOT.resolve("docs").resolve(page)).follow(folder, terminal);

            assertThat(terminal.run("pqlab inspect " + product)).contains("100,000 rows");
        }
    }
}
