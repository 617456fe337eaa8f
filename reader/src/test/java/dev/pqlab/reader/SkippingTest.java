package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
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

/** That each mechanism really skips. Other tests show that none skips too much. */
class SkippingTest {
    private static final int GROUP_ROWS = 10_000;

    @TempDir
    static Path folder;

    private static Path file;

    /** Four row groups. Days ascend; ids are scattered; every group has the least and greatest city, and one of its own. */
    @BeforeAll
    static void write() throws IOException {
        file = folder.resolve("t.parquet");
        MessageType schema = MessageTypeParser.parseMessageType(
                "message t { required int32 day (DATE); required int64 id; required binary city (STRING); required int32 n; }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withRowGroupRowCountLimit(GROUP_ROWS)
                .withPageRowCountLimit(5000)
                .withDictionaryEncoding("id", false)
                .withBloomFilterEnabled("id", true)
                .withBloomFilterNDV("id", GROUP_ROWS)
                .build()) {
            for (int row = 0; row < 4 * GROUP_ROWS; row++) {
                writer.write(new SimpleGroup(schema)
                        .append("day", row / 40)
                        .append("id", row * 7919L % 40_009)
                        .append(
                                "city",
                                List.of("a", "m" + row / GROUP_ROWS, "z").get(row % 3))
                        .append("n", row / 1000 % 2));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "day < DATE '1970-02-01'|ROW_GROUP_STATISTICS|3",
                "year(day) = 1972|ROW_GROUP_STATISTICS|2",
                "date_trunc('month', day) = DATE '1971-01-01'|ROW_GROUP_STATISTICS|3",
                "day + INTERVAL 1 YEAR < DATE '1971-02-01'|ROW_GROUP_STATISTICS|3",
                "month(day) = 12|ROW_GROUP_STATISTICS|2",
                "city LIKE 'zz%'|ROW_GROUP_STATISTICS|4",
                "n * 2 > 2|ROW_GROUP_STATISTICS|4",
                "city = 'm2'|DICTIONARY|3",
                "city LIKE '%3'|DICTIONARY|3",
                "upper(city) IN ('M0', 'M1')|DICTIONARY|2",
                "city = 'm1' OR n = 5|DICTIONARY|3",
                "id = 7919|BLOOM_FILTER|3",
                "id IN (7919, 15838)|BLOOM_FILTER|3"
            })
    void rowGroupsAreDroppedByTheMechanismThatCan(String filter, Skip.Reason reason, int dropped) {
        String sql = "SELECT count(*), sum(id) FROM t WHERE " + filter;
        Answer full = Answer.of(file, sql);
        assertThat(full.text())
                .isEqualTo(Answer.of(file, sql, ReaderProfile.EARLY).text());
        assertThat(full.trace().skips().stream().filter(skip -> skip.column() == null))
                .extracting(Skip::reason)
                .isEqualTo(Collections.nCopies(dropped, reason));
        assertThat(full.cost(Counter.ROW_GROUPS_READ)).isEqualTo(4 - dropped);
        assertThat(Answer.of(file, sql, ReaderProfile.SKIP).trace().skips()).allMatch(skip -> skip.column() != null);
    }

    @Test
    void aProbedDictionaryIsNotFetchedAgain() {
        assertThat(Answer.of(file, "SELECT count(*) FROM t WHERE city = 'm2'").trace().requests().stream()
                        .flatMap(request -> request.parts().stream()))
                .filteredOn(part -> part.purpose() == Purpose.DICTIONARY)
                .extracting(Part::rowGroup)
                .containsExactly(0, 1, 2, 3);
    }

    @Test
    void aRunIsFilteredAndSummedOnce() {
        for (String sql : List.of(
                "SELECT sum(n) FROM t",
                "SELECT count(*) FROM t WHERE n = 1",
                "SELECT n, sum(n * 3) FROM t GROUP BY n")) {
            Answer full = Answer.of(file, sql);
            assertThat(full.text())
                    .isEqualTo(Answer.of(file, sql, ReaderProfile.EARLY).text());
            assertThat(full.cost(Counter.VALUES_READ)).isGreaterThanOrEqualTo(40_000);
            assertThat(full.cost(Counter.VALUES_DECODED))
                    .as("40 runs and 4 dictionaries of 2")
                    .isEqualTo(48);
        }
    }

    @Test
    void eachSkippedPageHasItsOwnReason() {
        Trace trace = Answer.of(file, "SELECT id FROM t WHERE _row < 10 AND city <> 'x'", ReaderProfile.SKIP)
                .trace();
        assertThat(trace.skips()).extracting(Skip::reason).containsOnly(Skip.Reason.ROW_POSITION);
        String early = "SELECT count(*) FROM t WHERE day < DATE '1970-02-01'";
        assertThat(Answer.of(file, early + " AND _row % 1 = 0", ReaderProfile.SKIP)
                        .trace()
                        .total())
                .isEqualTo(Answer.of(file, early, ReaderProfile.SKIP).trace().total());
    }

    @Test
    void underALimitLateReadersStopAsSoonAsEarlyOnes() {
        String sql = "SELECT id FROM t WHERE city = 'z' LIMIT 1";
        Answer late = Answer.of(file, sql, ReaderProfile.LATE);
        assertThat(late.cost(Counter.VALUES_READ))
                .isLessThan(Answer.of(file, sql, ReaderProfile.EARLY).cost(Counter.VALUES_READ));
        assertThat(late.trace().skips()).extracting(Skip::reason).containsOnly(Skip.Reason.LIMIT);

        assertThat(Answer.of(file, sql, ReaderProfile.STOCK).cost(Counter.ROW_GROUPS_READ))
                .isOne();
        Answer none = Answer.of(file, "SELECT id FROM t LIMIT 0");
        assertThat(List.of(
                        none.cost(Counter.ROW_GROUPS_TOTAL),
                        none.cost(Counter.PAGES_TOTAL),
                        none.cost(Counter.PAGES_READ)))
                .containsExactly(4L, 8L, 0L);
    }
}
