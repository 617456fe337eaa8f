package dev.pqlab.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.explain.Explainer;
import dev.pqlab.analysis.explain.Explanation;
import dev.pqlab.analysis.explain.Explanation.Cause;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Request;
import dev.pqlab.reader.log.Skip;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergReadingTest {
    @TempDir
    Path root;

    private Path folder() {
        return root.resolve("t");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void everyKindOfDeleteTakesItsRowsAndNoLaterOnes(int version) {
        Lake lake = Lake.at(folder(), version);
        lake.append(0, 300);
        lake.deleteByPosition(0, 5);
        lake.deleteByKey(1, "id", 1L, 4L, 301L);
        lake.deleteByKey(2, "word", null, "a long and common start 1");
        lake.append(300, 400);

        assertThat(Lake.ourIds(folder(), "true"))
                .isEqualTo(lake.ids())
                .contains(301L, 320L)
                .doesNotContain(0L, 4L, 20L, 101L);
        assertThat(Lake.query(folder(), "SELECT count(*) FROM t").rows().toString())
                .isEqualTo("[[" + lake.ids().size() + "]]");
        // The deleted row 0 would fail this condition.
        assertThat(Lake.ourIds(folder(), "CAST(CASE WHEN id = 0 THEN 'x' ELSE '1' END AS INT) = 1"))
                .isEqualTo(lake.ids());
    }

    /** The deletes of all commits share one lookup, in which a key must count only for the files that are older than it. */
    @Test
    void aKeyThatIsDeletedAndAddedAgainAndAgainKeepsItsLastRow() {
        Lake lake = Lake.at(folder(), 2);
        for (long commit = 0; commit < 5; commit++) {
            lake.deleteByKey(1, "id", 1L, 4 + 3 * commit);
            lake.append(0, 30);
        }

        assertThat(Lake.ourIds(folder(), "true")).isEqualTo(lake.ids()).containsOnlyOnce(1L, 16L);
    }

    @Test
    void deletesByAColumnHoldAfterItIsDropped() {
        Lake lake = Lake.at(folder(), 2);
        lake.append(0, 300);
        lake.deleteByKey(2, "word", "a long and common start 1");
        List<Long> before = lake.ids();
        lake.table.updateSchema().deleteColumn("word").commit();
        lake.table.updateSchema().addColumn("word", Types.StringType.get()).commit();

        assertThat(Lake.ourIds(folder(), "word IS NULL")).isEqualTo(before).hasSizeLessThan(300);
    }

    @Test
    void anAddedColumnHasItsDefaultInOlderFilesOnly() {
        Lake lake = Lake.at(folder(), 3);
        lake.append(0, 3);
        lake.table
                .updateSchema()
                .addColumn("city", Types.StringType.get(), Expressions.lit("Oslo"))
                .commit();
        lake.append(3, 6);

        assertThat(Lake.ourIds(folder(), "city = 'Oslo'")).containsExactly(0L, 1L, 2L);
        assertThat(Lake.ourIds(folder(), "city IS NULL")).containsExactly(3L, 4L, 5L);
    }

    @Test
    void onlyTheFilesThatPartitionsAndRangesLeaveAreOpened() {
        Lake lake = Lake.at(folder(), 2);
        lake.append(0, 100);
        lake.append(100, 200);

        Trace trace = Lake.query(folder(), "SELECT x FROM t WHERE part = 1 AND id > 150")
                .trace();

        assertThat(trace.skips().stream()
                        .filter(skip -> skip.rowGroup() == Part.NONE)
                        .map(Skip::reason))
                .containsExactlyInAnyOrder(
                        Skip.Reason.PARTITION,
                        Skip.Reason.PARTITION,
                        Skip.Reason.PARTITION,
                        Skip.Reason.PARTITION,
                        Skip.Reason.FILE_STATISTICS);
        assertThat(trace.requests().stream().map(Request::file).distinct()).hasSize(1);
        assertThat(trace.setup().get("read_table_log")).hasSize(4);
        assertThat(Lake.ourIds(folder(), "x > 1000")).containsExactly(7L);
    }

    @Test
    void aTableIsNamedByAnyVersionAndReadWhereverItWasCopied() throws IOException {
        Lake lake = Lake.at(folder(), 2);
        assertThat(Lake.ourIds(folder(), "true")).isEmpty();
        lake.append(0, 6);
        long first = lake.table.currentSnapshot().snapshotId();
        lake.table.manageSnapshots().createTag("first", first).commit();
        lake.deleteByPosition(0, 1);
        Path moved = Files.move(folder(), root.resolve("elsewhere"));

        assertThat(Lake.ourIds(moved, "true")).containsExactly(1L, 2L, 3L, 4L, 5L);
        for (String name : List.of(moved + "@" + first, moved + "@first", moved + "/metadata/v2.metadata.json")) {
            assertThat(Lake.ourIds(Path.of(name), "true")).as(name).hasSize(6);
        }
        assertThatThrownBy(() -> Lake.ourIds(Path.of(moved + "@7"), "true"))
                .hasMessageContaining("no snapshot, branch or tag 7");
    }

    @Test
    void whatIsNotSupportedIsRefusedByName() {
        Lake lake = Lake.at(folder(), 3);
        lake.table
                .newAppend()
                .appendFile(DataFiles.builder(Lake.BY_PART)
                        .withPath(folder() + "/data/a.orc")
                        .withPartitionPath("part=1")
                        .withRecordCount(1)
                        .withFileSizeInBytes(9)
                        .build())
                .commit();
        assertThatThrownBy(() -> Lake.ourIds(folder(), "true")).hasMessageContaining("data/a.orc is ORC");

        lake.table.updateSchema().addColumn("place", Types.GeometryType.crs84()).commit();
        assertThatThrownBy(() -> Lake.ourIds(folder(), "true")).hasMessageContaining("place has the type geometry");
    }

    @Test
    void explainNamesWhatTheLogAndTheFilesCost() {
        Lake lake = Lake.at(folder(), 2);
        lake.table
                .updateProperties()
                .set("write.metadata.metrics.column.x", "none")
                .commit();
        LongStream.range(0, 4).forEach(batch -> lake.append(100 * batch, 100 * batch + 100));
        lake.deleteByPosition(1, 20);

        assertThat(causesOf("x = 250")).contains(Cause.NO_FILE_RANGES, Cause.SMALL_FILES, Cause.DELETES);
        assertThat(causesOf("word = 'a long and common start 2'")).contains(Cause.TRUNCATED_FILE_RANGES);
        assertThat(causesOf("id = 252 AND part = 0"))
                .doesNotContain(Cause.NO_FILE_RANGES, Cause.TRUNCATED_FILE_RANGES, Cause.SMALL_FILES, Cause.DELETES);
    }

    private List<Cause> causesOf(String condition) {
        Explanation found = Explainer.explain(
                        TableOpener.local(),
                        SqlStatement.parse("SELECT id FROM t WHERE " + condition),
                        List.of(Snapshot.of(folder())),
                        ReaderProfile.FULL)
                .get(0);
        return Stream.concat(
                        found.ofFiles().stream(),
                        found.conditions().stream().flatMap(part -> part.diagnoses().stream()))
                .map(Explanation.Diagnosis::cause)
                .toList();
    }
}
