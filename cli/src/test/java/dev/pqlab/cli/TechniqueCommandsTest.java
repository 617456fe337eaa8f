package dev.pqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLogReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TechniqueCommandsTest {
    private static final String SUM = "SELECT sum(v) FROM t WHERE k = 'a'";

    @TempDir
    Path folder;

    private Path csv(String name, String rows) throws IOException {
        return Files.writeString(folder.resolve(name), rows);
    }

    private static Invocation query(Path table, String sql, Object... options) {
        return Invocation.of(Stream.concat(
                        Stream.of("query", "--format", "csv", "--table", "t=" + table, sql), Arrays.stream(options))
                .toArray());
    }

    @Test
    void theBundledExperimentsAreListed() {
        assertThat(Invocation.of("run", "--list").out())
                .contains("star-join", "Stored aggregates")
                .hasLineCount(14);
    }

    @Test
    void whatWasBuiltFromOtherDataIsNotUsedAndTheLogSaysSo() throws IOException {
        Path layout = csv(
                "l.yaml",
                "{version: 1, codec: uncompressed, bitmap_index: [k], cube: {by: [k], measures: [v]}, copies: [{sort: k}]}");
        Path table = folder.resolve("t.parquet");
        Invocation.of("write", csv("a.csv", "k,v\na,1\nb,2\n"), table, "--layout", layout);
        assertThat(query(table, SUM))
                .matches(run -> run.out().endsWith("\n1\n") && run.err().contains("the cube of t.parquet was used"));
        assertThat(folder.resolve("_t.parquet.pqlab").toFile().list()).containsOnly("index-0", "cube", "copy-1");

        // The same statistics and layout: only the pairing of the values differs.
        Path other = folder.resolve("other/t.parquet");
        Invocation.of("write", csv("b.csv", "k,v\nb,1\na,2\n"), other, "--layout", layout);

        Files.copy(other, table, StandardCopyOption.REPLACE_EXISTING);
        assertThat(query(table, SUM, "--log", folder.resolve("log")).out()).endsWith("\n2\n");
        assertThat(ReadLogReader.read(folder.resolve("log")).get(0).trace().notes())
                .hasSize(3)
                .allMatch(note -> note.endsWith("it is stale, since the data has changed"));

        Files.writeString(folder.resolve("other/_t.parquet.pqlab/cube"), "PAR1 cut short");
        assertThat(query(other, SUM))
                .matches(run -> run.out().endsWith("\n2\n") && run.err().contains("it is damaged"));
        Invocation.of("write", folder.resolve("b.csv"), other, "--overwrite");
        assertThat(other.getParent().toFile().list()).containsExactly("t.parquet");
    }

    @Test
    void aLogWithoutTheCounterOfJoinsStillOpens() throws IOException {
        Path log = folder.resolve("log");
        query(csv("a.csv", "k,v\na,1\n"), SUM, "--log", log);
        Files.writeString(log, Files.readString(log).replace(",\"rows_joined\":0", ""));
        assertThat(ReadLogReader.read(log).get(0).trace().total().get(Counter.ROWS_JOINED))
                .isNull();
        assertThat(Invocation.of("compare", log, log, "--fail-over", 0).status())
                .isZero();
    }

    @Test
    void joinsAreAnsweredAndExplained() throws IOException {
        Invocation.of("generate", "sales", "--scale", 0.1, "--out", folder);
        String sql =
                "SELECT count(*) FROM '%1$s/sales.parquet' s JOIN '%1$s/dates.parquet' d ON s.date_key = d.date_key WHERE year = 2020"
                        .formatted(folder);
        assertThat(Invocation.of("query", sql).out()).contains("20033");
        assertThat(Invocation.of("explain", sql).out())
                .contains("The scan of s in", "the range of the keys of d", "page index", "The scan of d in", "= 2020");

        assertThat(Invocation.of("query", sql.replace("s.date_key =", "s.date_key <"))
                        .err())
                .contains("no equality joins table d to s");
        assertThat(Invocation.of("query", sql.replace("count(*)", "date_key")).err())
                .contains("write s.date_key or d.date_key");
    }

    @Test
    void batchesTakeTheFoldersTypesAndAreMergedInAStream() throws IOException {
        Path table = folder.resolve("table");
        Invocation.of("write", csv("1.csv", "k,v\nc,1.5\na,2.5\n"), table, "--append", "--sort", "k");
        Invocation.of("write", csv("2.csv", "k,v\nb,\na,\n"), table, "--append", "--sort", "k");
        assertThat(Invocation.of("write", csv("3.csv", "k,w\nb,1\n"), table, "--append")
                        .err())
                .contains("was not appended", "only the batch [w ");
        for (String finer : List.of("b,1.25", "b,soon")) {
            assertThat(Invocation.of("write", csv("4.csv", "k,v\n" + finer + "\n"), table, "--append")
                            .err())
                    .contains("only the folder has [v DECIMAL(18,1)]");
        }
        Invocation.of("write", csv("5.csv", "k,v\n007,1234\n"), table, "--append", "--sort", "k");
        assertThat(Invocation.of("write", table, folder.resolve("all.parquet"), "--sort", "k")
                        .err())
                .contains("merging 3 sorted files in a stream");
        assertThat(query(folder.resolve("all.parquet"), "SELECT * FROM t").out())
                .isEqualTo("k,v\n007,1234.0\na,2.5\na,\nb,\nc,1.5\n");
        assertThat(Invocation.of("write", table, folder.resolve("by-v.parquet"), "--sort", "v")
                        .err())
                .doesNotContain("merging");
    }

    @Test
    void appendsAtOnceAllLand() throws IOException {
        Path batch = csv("1.csv", "k,v\na,1\n");
        Path table = folder.resolve("table");
        List<Integer> statuses = new ArrayList<>();
        new Workers(8)
                .map(
                        IntStream.range(0, 24).iterator(),
                        8,
                        unused ->
                                Invocation.of("write", batch, table, "--append").status())
                .forEachRemaining(statuses::add);
        assertThat(statuses).containsOnly(0);
        assertThat(query(table, SUM).out()).endsWith("\n24\n");
    }

    @Test
    void aKilledAppendShowsNothingAndLosesNothing() throws Exception {
        Path table = folder.resolve("store/table");
        Invocation.of("generate", "meters", "--out", folder.resolve("small"));
        Invocation.of("generate", "meters", "--scale", 1000, "--out", folder.resolve("large"));
        Invocation.of("write", folder.resolve("small/meters.parquet"), table, "--append");
        Process append = Invocation.java(
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "write",
                        folder.resolve("large/meters.parquet"),
                        table,
                        "--append")
                .start();
        try {
            while (append.isAlive() && !holdsHiddenData(table.getParent().toFile(), false)) {
                Thread.sleep(5);
            }
            assertThat(append.isAlive()).isTrue();
        } finally {
            append.destroyForcibly().waitFor();
        }
        assertThat(table.toFile().list()).containsExactly("part-00000.parquet");
        Invocation.of("write", folder.resolve("small/meters.parquet"), table, "--append");
        assertThat(query(table, "SELECT count(*) FROM t").out()).endsWith("\n6398\n");
        assertThat(table.getParent().toFile().list()).containsExactly("table");
    }

    private static boolean holdsHiddenData(File file, boolean hidden) {
        return (hidden && file.isFile() && file.length() > 0)
                || Arrays.stream(Objects.requireNonNullElse(file.listFiles(), new File[0]))
                        .anyMatch(inner ->
                                holdsHiddenData(inner, hidden || inner.getName().startsWith(".")));
    }

    @Test
    void explainShortensAVeryLongListOnlyForPeople() throws IOException {
        Path table = Files.writeString(folder.resolve("t.csv"), "k\n1\n2\n");
        String list = IntStream.range(0, 2000)
                .mapToObj(value -> String.valueOf(3 * value))
                .collect(Collectors.joining(", "));
        String sql = "SELECT count(*) FROM '%s' WHERE k IN (%s)".formatted(table, list);
        assertThat(Invocation.of("explain", sql).out())
                .contains("IN (0, 3, ", " ... ", "5997)")
                .hasSizeLessThan(4000);
        assertThat(Invocation.of("explain", "--format", "json", sql).out()).contains(list);
    }

    @Test
    void aJoinIsRefusedBeforeWritingIfCsvCannotHoldItsColumn() throws IOException {
        Path blobs = folder.resolve("blobs.parquet");
        Invocation.of(
                "write", Files.writeString(folder.resolve("in.csv"), "k,b\n1,x\n"), blobs, "--column-type", "b=blob");
        String yaml = """
   version: 1
   table: {name: t, path: blobs.parquet}
   joined: {other: {path: blobs.parquet}}
   layouts: {text: {format: csv}}
   readers: [full]
   queries: {q: "SELECT count(%s.b) FROM other JOIN t ON t.k = other.k"}
   """;
        Path out = folder.resolve("out");
        assertThat(Invocation.of("run", Files.writeString(folder.resolve("e.yaml"), yaml.formatted("t")), "--out", out)
                        .err())
                .contains("column b only as text");
        assertThat(out).doesNotExist();
        assertThat(Invocation.of(
                                "run",
                                Files.writeString(folder.resolve("e.yaml"), yaml.formatted("other")),
                                "--out",
                                out)
                        .err())
                .contains("The report is");
    }
}
