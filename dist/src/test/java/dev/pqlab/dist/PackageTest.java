package dev.pqlab.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.testkit.ManualPage;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Uses the archive and the jar as someone who has downloaded them would. */
class PackageTest {
    private static final String NAME = "pqlab-" + System.getProperty("pqlab.version");
    private static final String SKIPPING_LINE = "period +skip +2,835 +6\\.8x +1,674";

    @TempDir
    static Path folder;

    @BeforeAll
    static void unpackAndLink() throws Exception {
        new Shell(folder, Map.of("TARGET", Shell.ROOT.resolve("dist/target").toString())).run("""
                mkdir 'meine Programme ü' links
                tar -xzf "$TARGET/%1$s.tar.gz" -C 'meine Programme ü'
                ln -s '../meine Programme ü/%1$s/bin/pqlab' links/pqlab
                cp "$TARGET/pqlab.jar" 'lone copy.jar'
                """.formatted(NAME));
    }

    /** The tests' own, and any others in the property {@code pqlab.jdks}. */
    static Stream<String> jdks() {
        return Stream.concat(
                Stream.of(System.getProperty("java.home")),
                Arrays.stream(System.getProperty("pqlab.jdks", "").split(",")).filter(home -> !home.isEmpty()));
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void theArchiveRunsTheMainJobAnywhereInAnyLocale(String jdk) throws Exception {
        // No machine has this system locale, the JVM's has digits of its own, and -Xshare:on fails without a class
        // cache.
        Shell shell = new Shell(
                folder,
                Map.of(
                        "JAVA_HOME",
                        jdk,
                        "LC_ALL",
                        "xx_XX.UTF-8",
                        "PQLAB_OPTS",
                        "-Xshare:on -Duser.language=ar -Duser.country=EG"));

        Shell.Printed printed = shell.run("""
                ls 'meine Programme ü'/*/docs/commands.md >/dev/null
                cd "$(mktemp -d 'öde Wüste XXX')"
                ../links/pqlab
                cp data/out/meters/period.parquet Zähler.parquet
                ../links/pqlab query "SELECT upper('straße é') || count(*) FROM 'Zähler.parquet'"
                ../links/pqlab write Zähler.parquet zu-tief.parquet --codec zstd --level 99 2>&1 || true
                ../links/pqlab --version
                find ../meine*/ -name 'classes-*' -size +1000
                """);

        assertThat(printed.out())
                .containsPattern(SKIPPING_LINE)
                .contains("É3199", "from 1 to 22", "pqlab " + System.getProperty("pqlab.version"), "/lib/classes-");
        assertThat(printed.err().lines().filter(line -> !line.contains("setlocale")))
                .containsExactly("The report is data/out/meters/report.html, beside the files and the read logs.");
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void theJarRunsTheMainJobAlone(String jdk) throws Exception {
        Shell.Printed printed = new Shell(folder, Map.of("JAVA_HOME", jdk))
                .run(
                        "cd \"$(mktemp -d 'jar XXX')\"; java -Duser.language=de -Duser.country=DE -jar '../lone copy.jar'");

        assertThat(printed.out()).containsPattern(SKIPPING_LINE);
        assertThat(printed.err()).hasLineCount(1);
    }

    @ParameterizedTest
    @MethodSource("jdks")
    @Tag("slow")
    void theReadmesCommandsWorkInTheArchivesFolder(String jdk) throws Exception {
        Path unpacked = folder.resolve("meine Programme ü").resolve(NAME);
        Shell shell = new Shell(
                unpacked, Map.of("JAVA_HOME", jdk, "PATH", unpacked.resolve("bin") + ":" + System.getenv("PATH")));

        new ManualPage(unpacked.resolve("README.md"))
                .follow(unpacked, script -> shell.run(script).out());

        assertThat(unpacked.resolve("lineitem.html")).isNotEmptyFile();
    }

    @Test
    void anotherCollectorTakesThePlaceOfTheLaunchersOwn() throws Exception {
        assertThat(new Shell(folder, Map.of())
                        .run("PQLAB_OPTS=-XX:+UseG1GC pqlab -V; JAVA_TOOL_OPTIONS=-XX:+UseSerialGC pqlab -V")
                        .out()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.startsWith("pqlab "));
    }

    @Test
    @Tag("slow")
    void tabCompletesCommandsOptionsNamesAndFiles() throws Exception {
        Shell.Printed printed = new Shell(folder, Map.of()).run("""
                set +e
                eval "$(pqlab completion)"
                touch tabled.parquet
                for COMP_LINE in 'pqlab adv' 'pqlab write --row-g' 'pqlab query --reader du' 'pqlab write --codec z' 'pqlab advise --reader sp' 'pqlab run star' 'pqlab inspect tabl'; do
                  COMP_WORDS=($COMP_LINE)
                  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                  _complete_pqlab
                  echo "${COMPREPLY[@]}"
                done
                """);

        assertThat(printed.out().lines())
                .containsExactly(
                        "advise", "--row-group-rows", "duckdb", "zstd", "spark", "star-join", "tabled.parquet");
    }
}
