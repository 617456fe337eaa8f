package dev.pqlab.analysis.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.analysis.config.Readers;
import dev.pqlab.analysis.explain.Explanation.Cause;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.JavaRows;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.generate.Datasets;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainerTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void write() throws Exception {
        BatchSource meters = Datasets.named("meters", 1);
        Layout paged = Layout.of(FileFormat.PARQUET).withPageRows(100);
        TableWriter.standard().write(meters, paged, folder.resolve("sorted.parquet"));
        TableWriter.standard().write(meters, paged.withRowGroupRows(1000), folder.resolve("groups.parquet"));
        TableWriter.standard()
                .write(meters, paged.withOrder(new RowOrder.Shuffled(1)), folder.resolve("shuffled.parquet"));
        TableWriter.standard().write(meters, paged.withPageRows(2000), folder.resolve("coarse.parquet"));
        TableWriter.standard().write(meters, Layout.of(FileFormat.CSV), folder.resolve("rows.csv"));
        TableWriter.standard().write(meters, paged, folder.resolve("parts/k=1/a.parquet"));
        TableWriter.standard().write(meters, paged, folder.resolve("parts/k=2/a.parquet"));
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            duck.createStatement()
                    .execute(
                            "COPY (SELECT *,  nullif(subscriber_id %% 3, 0) sparse FROM '%s') TO '%s' (ROW_GROUP_SIZE 2048)"
                                    .formatted(folder.resolve("sorted.parquet"), folder.resolve("unindexed.parquet")));
        }
        MessageType schema = MessageTypeParser.parseMessageType(
                "message t { required binary period (STRING); required binary region (STRING); }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(folder.resolve("bare.parquet")))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withStatisticsEnabled(false)
                .build()) {
            for (int row = 0; row < 300; row++) {
                writer.write(new SimpleGroup(schema)
                        .append("period", "2024-0" + (1 + row / 100))
                        .append("region", "north"));
            }
        }
    }

    private static Explanation explain(String file, String reader, String filter) {
        return Explainer.explain(
                        TableOpener.local(),
                        SqlStatement.parse("SELECT max(region) FROM t WHERE " + filter),
                        List.of(Snapshot.of(folder.resolve(file))),
                        Readers.load(reader, folder))
                .get(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "sorted.parquet|full|period = '2024-03'|NOTHING_TO_GAIN|little more to skip",
                "shuffled.parquet|full|period = '2024-03'|NOT_CLUSTERED|not in order of period",
                "shuffled.parquet|duckdb|period = '2024-03'|NOT_CLUSTERED|not in order of period",
                "coarse.parquet|full|period = '2024-03'|TOO_COARSE|pages of period are so large",
                "sorted.parquet|full|period LIKE '%03'|WORDING|say nothing about this expression",
                "sorted.parquet|full|period = '2024-03' OR length(region) = 9|WORDING|say nothing about this expression",
                "sorted.parquet|late|period = '2024-03'|READER|does not use: page index",
                "sorted.parquet|duckdb|period = '2024-03'|READER|does not use: page index",
                "sorted.parquet|spark|substr(period, 1, 7) = '2024-03'|READER|does not push down a test that applies substr",
                "unindexed.parquet|full|period = '2024-01'|NO_PAGE_INDEX|no page index",
                "bare.parquet|full|period = '2024-03'|NO_STATISTICS|no statistics",
                "rows.csv|full|period = '2024-03'|ROW_FORMAT|CSV keeps no min and max",
                "parts|full|k = 2|NOTHING_TO_GAIN|50% are read",
                "parts|late|k = 2|NOTHING_TO_GAIN|50% are read",
                "unindexed.parquet|full|sparse IS NULL|NOT_CLUSTERED|nulls",
                "parts|early|k = 2|READER|partitions"
            })
    void theCauseIsNamed(String file, String reader, String filter, Cause cause, String finding) {
        List<Explanation.Diagnosis> found =
                explain(file, reader, filter).conditions().get(0).diagnoses();
        assertThat(found)
                .filteredOn(diagnosis -> diagnosis.cause() == cause)
                .singleElement()
                .extracting(Explanation.Diagnosis::finding)
                .asString()
                .contains(finding);
        assertThat(found)
                .extracting(Explanation.Diagnosis::cause)
                .isSubsetOf(cause, Cause.TOO_COARSE, Cause.NO_PAGE_INDEX);
    }

    @Test
    void statisticsThatMayHideNaNAreNamed() {
        Explanation explanation = Explainer.explain(
                        TableOpener.local(),
                        SqlStatement.parse("SELECT max(id) FROM t WHERE x > 100"),
                        List.of(Snapshot.of(Path.of("../reader/src/test/resources/pitfalls/nan_minmax.parquet"))),
                        Readers.load("full", folder))
                .get(0);

        assertThat(explanation.conditions().get(0).diagnoses())
                .extracting(Explanation.Diagnosis::cause)
                .containsExactly(Cause.HIDDEN_NAN);
    }

    @Test
    void aConditionThatCanFailIsCountedAloneOrNamedWithItsGuards() throws Exception {
        Path file = folder.resolve("casts.parquet");
        DuckDb.run(
                "COPY (SELECT i %% 4 k, i::VARCHAR good, if(k = 0, good, 'x') bad, 'r' region FROM range(1000) r(i)) TO '%s'",
                file);

        assertThat(explain("casts.parquet", "full", "k = 0 AND CAST(good AS INT) >= 600")
                        .conditions())
                .extracting(part -> part.sql() + ": " + part.matchingRows())
                .containsExactly("k = 0: 250", "CAST(good AS INT) >= 600: 400");
        assertThat(explain("casts.parquet", "full", "k = 0 AND CAST(bad AS INT) >= 600")
                        .conditions())
                .extracting(part -> part.sql() + ": " + part.matchingRows())
                .containsExactly("k = 0: 250", "k = 0 AND CAST(bad AS INT) >= 600: 100");
    }

    @Test
    void dropsAndTheFloorAccountForEveryPage() {
        Explanation explanation = explain("groups.parquet", "full", "period = '2024-03' AND meter_id = 'S-4700'");

        assertThat(explanation.floor().pages())
                .as("one row, in one page of each of three columns")
                .isEqualTo(3);
        long dropped =
                explanation.drops().stream().mapToLong(Explanation.Drop::pages).sum();
        assertThat(dropped + explanation.trace().total().get(Counter.PAGES_READ))
                .isEqualTo(3 * 32);
        assertThat(explanation.conditions().get(0).matchingRows()).isEqualTo(835);
        assertThat(explanation.conditions().get(0).drops())
                .containsExactly(
                        new Explanation.Drop(Skip.Reason.ROW_GROUP_STATISTICS, 0, 2, 3 * 20L),
                        new Explanation.Drop(Skip.Reason.PAGE_INDEX, 0, 0, 3 * 3L));
        assertThat(explain("parts", "full", "k = 2").conditions().get(0).drops())
                .containsExactly(new Explanation.Drop(Skip.Reason.PARTITION, 1, 0, null));
    }

    @Test
    void rowGroupsThatANaNLeavesWithoutBoundsAreNamed() {
        Path file = folder.resolve("nan.parquet");
        List<List<Double>> rows = IntStream.range(0, 40)
                .mapToObj(row -> List.of(row % 10 == 0 ? Double.NaN : row))
                .toList();
        TableWriter.standard()
                .write(
                        new JavaRows(new Schema(List.of(new Column("x", ColumnType.DOUBLE, false))), rows),
                        Layout.of(FileFormat.PARQUET).withRowGroupRows(10),
                        file);
        Explanation explanation = Explainer.explain(
                        TableOpener.local(),
                        SqlStatement.parse("SELECT max(x) FROM t WHERE x < 3"),
                        List.of(Snapshot.of(file)),
                        Readers.load("full", folder))
                .get(0);
        assertThat(explanation.conditions().get(0).diagnoses())
                .singleElement()
                .asString()
                .contains("HIDDEN_NAN", "x holds a NaN in 4 of 4 row groups");
    }

    @Test
    void theFirstCureGoesToTheConditionThatMatchesFewestRows() {
        assertThat(explain("shuffled.parquet", "duckdb", "period = '2024-03' AND subscriber_id = 10007")
                        .firstCure()
                        .command())
                .endsWith("shuffled.parquet shuffled-new.parquet --sort subscriber_id --row-group-rows 8192");
        assertThat(explain("sorted.parquet", "full", "period = '2024-03' AND reading_m3 > 10")
                        .firstCure())
                .matches(
                        cure -> cure.command().isEmpty() && cure.advice().contains("already suits period = '2024-03'"));
        assertThat(explain("sorted.parquet", "full", "period = '2024-03'").firstCure())
                .isNull();
    }

    @Test
    void aFileThatIsFetchedWholeIsNamedAsTheCause() {
        assertThat(explain("sorted.parquet", "trino", "period = '2024-03'").ofFiles())
                .extracting(Explanation.Diagnosis::cause)
                .containsExactly(Cause.FETCHED_WHOLE);
        assertThat(explain("sorted.parquet", "spark", "period = '2024-03'").ofFiles())
                .isEmpty();
    }
}
