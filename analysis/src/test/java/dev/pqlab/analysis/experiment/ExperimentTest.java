package dev.pqlab.analysis.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.document.OutputFormat;
import dev.pqlab.analysis.report.FindingsReport;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.Phase;
import dev.pqlab.reader.log.ReadLogReader;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExperimentTest {
    private static final String TINY = """
            version: 1
            table: {name: t, generate: meters}
            layouts:
              plain: {}
              mixed: {shuffle: 3, page_rows: 100}
            queries:
              q: SELECT count(*) FROM t
            """;

    @TempDir
    static Path meters;

    private static Findings findings;

    @TempDir
    Path folder;

    @BeforeAll
    static void runTheMeterExperiment() {
        findings = ExperimentRun.run(load("meters"), meters, TableOpener.local(), Progress.NONE, false);
    }

    @ParameterizedTest
    @CsvSource({"tags, tags", "count(raw), raw"})
    void aQueryOfWhatCsvCannotHoldIsRefusedBeforeWriting(String selected, String column) throws IOException {
        Path table = Path.of("../reader/src/test/resources/pitfalls/rewrite_fidelity.parquet")
                .toAbsolutePath();
        Experiment experiment = experiment(
                "{version: 1, table: {name: t, path: '%s'}, layouts: {c: {format: csv}}, queries: {q: SELECT %s FROM t}}"
                        .formatted(table, selected));

        assertThatThrownBy(() ->
                        ExperimentRun.run(experiment, folder.resolve("out"), TableOpener.local(), Progress.NONE, false))
                .hasMessageContaining("query q: CSV holds the binary or nested column " + column);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    private static Experiment load(String name) {
        return Experiments.load(name, CsvOptions.DEFAULT, note -> {});
    }

    private Experiment experiment(String yaml) throws IOException {
        return load(Files.writeString(folder.resolve("e.yaml"), yaml).toString());
    }

    @ParameterizedTest
    @CsvSource({
        "march, csv, early, 19194, 1", "march, avro, full, 19194, 1", "march, period, early, 9597, 3",
                "march, period, late, 4869, 1671",
        "march, period, skip, 2835, 1674", "march, period, full, 2198, 399", "march, subscriber, skip, 4244, 1676",
                "march, shuffled, skip, 4883, 1678",
        "january, period, late, 5857, 2659", "heavy-use, period, late, 8581, 5383", "records, csv, late, 60, 10",
                "records, avro, late, 60, 10",
        "records, period, late, 60, 60"
    })
    void theMeterFiguresAreInTheLogs(String query, String layout, String reader, long values, long accesses) {
        Cost cost = ReadLogReader.read(meters.resolve("logs/" + layout + "." + query + "." + reader + ".jsonl"))
                .get(0)
                .trace()
                .total();
        assertThat(cost.get(Counter.VALUES_READ)).isEqualTo(values);
        assertThat(cost.get(Counter.ACCESSES)).isEqualTo(accesses);
    }

    @Test
    void theTerminalShowsTheAnswerTheGainsAndThePageMaps() throws IOException {
        StringWriter out = new StringWriter();
        FindingsReport.of(findings).print(OutputFormat.TABLE, out);
        assertThat(out.toString().replaceAll(" +", " "))
                .contains(
                        "center 8752.6\neast 3423.7\nnorth 1717.4\nsouth 1624.4\nwest 1789.1",
                        "17307.2 in all, from 835 rows",
                        "csv row scan 19,194 1.0x 1 ",
                        "period early 9,597 2.0x 3 ",
                        "period late 4,869 3.9x 1,671",
                        "period skip 2,835 6.8x 1,674",
                        "period skip 4 of 7 2,835",
                        "subscriber skip 2 of 7 4,244",
                        "shuffled skip 0 of 7 4,883",
                        "835 late 4,869 1.97x",
                        "1,329 late 5,857 1.64x",
                        "2,691 late 8,581 1.12x",
                        "period, skip period ....###",
                        "subscriber, skip period #####..");
    }

    @Test
    void everyLogReadsBackAsItWasWritten() {
        assertThat(findings.logs())
                .hasSize(100)
                .allSatisfy((read, log) -> assertThat(ReadLogReader.read(meters.resolve(
                                "logs/" + read.layout() + "." + read.query() + "." + read.reader() + ".jsonl")))
                        .usingRecursiveComparison()
                        .ignoringFieldsOfTypes(Phase.class)
                        .isEqualTo(List.of(log)));
    }

    @Test
    void aSecondRunElsewhereWritesTheSameBytes() throws IOException {
        ExperimentRun.run(
                load("meters"), folder, new TableOpener(Storage.ANYWHERE, new Workers(1)), Progress.NONE, false);
        try (Stream<Path> files = Files.walk(meters)) {
            assertThat(files.filter(Files::isRegularFile))
                    .hasSize(106)
                    .allSatisfy(file ->
                            assertThat(folder.resolve(meters.relativize(file))).hasSameBinaryContentAs(file));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT max(subscriber_id) FROM t",
                "SELECT tier, avg(reading_m3 / 3) FROM t GROUP BY tier",
                "SELECT meter_id FROM t ORDER BY subscriber_id DESC LIMIT 1"
            })
    void aRunFailsIfOneLayoutGivesAnotherAnswer(String sql) throws IOException {
        Path other = folder.resolve("other.parquet");
        TableWriter.standard().write(Datasets.named("meters", 2), Layout.of(FileFormat.PARQUET), other);
        TableOpener swapped = new TableOpener(
                listed ->
                        Storage.ANYWHERE.open(listed.path().endsWith("mixed.parquet") ? FileCalls.info(other) : listed),
                Workers.allCores());
        Experiment experiment = experiment(TINY.replace("SELECT count(*) FROM t", sql));

        assertThat(ExperimentRun.run(experiment, folder, TableOpener.local(), Progress.NONE, false)
                        .logs())
                .hasSize(2);
        assertThatThrownBy(() -> ExperimentRun.run(experiment, folder, swapped, Progress.NONE, false))
                .isInstanceOf(FailedCheckException.class)
                .hasMessageContaining("layout mixed with reader full gives another answer");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT meter_id FROM t LIMIT 5|LAYOUT_DEPENDENT",
                        "SELECT meter_id FROM t ORDER BY region LIMIT 5|LAYOUT_DEPENDENT",
                        "SELECT meter_id FROM t WHERE _row = 1|LAYOUT_DEPENDENT",
                "SELECT meter_id FROM t ORDER BY region|UNORDERED", "SELECT DISTINCT tier FROM t LIMIT 3|UNORDERED",
                        "SELECT tier FROM t GROUP BY tier ORDER BY tier LIMIT 2|ORDERED"
            })
    void answersThatMayRightlyDifferDoNotFailARun(String sql, Determinacy determinacy) throws IOException {
        Findings run = ExperimentRun.run(
                experiment(TINY.replace("SELECT count(*) FROM t", sql)),
                folder,
                TableOpener.local(),
                Progress.NONE,
                false);
        assertThat(run.logs().values())
                .extracting(log -> log.answer().determinacy())
                .containsExactly(determinacy, determinacy);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "page_rows|page_row|line 5: unknown key \"page_row\"; did you mean \"page_rows\"",
                "table:|tabel:|line 2: unknown key \"tabel\"; did you mean \"table\"",
                "version: 1|version: 2|version 2",
                "version: 1|#|version: 1",
                "100|many|page_rows must be a whole number",
                "100|0|at least one row",
                "shuffle: 3|codec: zip|did you mean \"gzip\"",
                "shuffle: 3|file: ../x.parquet|plain name",
                "mixed|plain|Duplicate",
                "FROM t|FROM u|unknown table",
                "count(*)|regoin|query q: unknown column",
                "shuffle: 3|sort: teir|did you mean \"tier\"",
                "plain: {}|plain: {|not valid YAML"
            })
    void aFaultyFileIsRefusedBeforeAnythingIsWritten(String right, String wrong, String cause) {
        Path out = folder.resolve("out");
        assertThatThrownBy(() -> ExperimentRun.run(
                        experiment(TINY.replace(right, wrong)), out, TableOpener.local(), Progress.NONE, false))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining(cause);
        assertThat(out).doesNotExist();
    }

    @Test
    void aGridAWorkloadWeightsAndRepeats() throws IOException {
        Files.writeString(
                folder.resolve("w.sql"),
                "SELECT max(tier) FROM t WHERE period = '2024-03'; SELECT max(tier) FROM t WHERE region = 'north'");
        Findings run = ExperimentRun.run(experiment("""
                version: 1
                table: {name: t, generate: meters, scale: 5}
                grid: {sort: [as-is, region], zorder: ["period, region"], page_rows: [500, 100000], codec: [zstd]}
                workload: w.sql
                weights: {q2: 50}
                repeats: 2
                """), folder, TableOpener.local(), Progress.NONE, false);

        assertThat(run.experiment().layouts().keySet())
                .hasSize(6)
                .startsWith("as-is_pages-500", "as-is_pages-100000", "by-region_pages-500")
                .endsWith("zorder-period-region_pages-100000");
        Function<String, Experiment.Read> read = query -> new Experiment.Read(query, "as-is_pages-500", "full");
        assertThat(run.workload("as-is_pages-500", "full", Counter.BYTES_FETCHED))
                .isEqualTo(run.bytes(read.apply("q1")) + 50 * run.bytes(read.apply("q2")));
        assertThat(run.millis()).containsOnlyKeys(run.logs().keySet());
    }

    @Test
    void anExperimentRunsOnAUsersFileAndNeverReplacesIt() throws IOException {
        Files.writeString(folder.resolve("mine.csv"), "zip,amount,note\n00501,1.5,\"\"\n10001,NA,x\n,,\n10001,2.25,\n");
        String yaml = TINY.replace("generate: meters", "path: mine.csv")
                .replace("plain: {}", "mine: {format: csv}")
                .replace("count(*) FROM t", "zip, sum(amount), count(note) FROM t GROUP BY zip");

        assertThat(ExperimentRun.run(experiment(yaml), folder.resolve("out"), TableOpener.local(), Progress.NONE, false)
                        .answer("q")
                        .rows())
                .isEqualTo(2);
        assertThatThrownBy(() -> ExperimentRun.run(
                        experiment(yaml), folder.resolve("out/.."), TableOpener.local(), Progress.NONE, false))
                .hasMessageContaining("own input");
    }
}
