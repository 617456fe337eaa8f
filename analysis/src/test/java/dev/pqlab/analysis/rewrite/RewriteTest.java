package dev.pqlab.analysis.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.analysis.inspect.Verification;
import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.IndexChecksums;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.StagedNames;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.profile.TableProfile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.ValueEncoding;
import dev.pqlab.writer.generate.Datasets;
import dev.pqlab.writer.order.Curve;
import dev.pqlab.writer.order.RowOrder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Rewrites that spill, as DuckDB and parquet-java see them. */
class RewriteTest {
    private static final Layout PARQUET = Layout.of(FileFormat.PARQUET);
    private static final Rewrite SPILLING =
            new Rewrite(TableOpener.local(), new TableWriter(Workers.allCores(), 40_000), Progress.NONE);

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    private Path rewrite(Path input, Layout layout, String name) {
        SPILLING.run(
                Snapshot.of(new TableSource(input, CsvOptions.DEFAULT, notes::add)),
                layout,
                folder.resolve(name),
                false);
        return folder.resolve(name);
    }

    private static ParquetMetadata footer(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getFooter();
        }
    }

    private static Map<String, String> keysOfTable(Path copy) throws IOException {
        Map<String, String> keys = new HashMap<>(footer(copy).getFileMetaData().getKeyValueMetaData());
        keys.remove(IndexChecksums.KEY);
        return keys;
    }

    private Path table(String columns) throws SQLException {
        Path file = folder.resolve("input.parquet");
        DuckDb.run(
                "COPY (SELECT " + columns
                        + " FROM range(3000) r(i)) TO '%s' (FIELD_IDS 'auto', KV_METADATA {owner: 'survey', 'parquet.page.size': '1'})",
                file);
        return file;
    }

    static Stream<Path> pitfalls() {
        return Arrays.stream(new File("../reader/src/test/resources/pitfalls").listFiles(File::isFile))
                .map(File::toPath)
                .filter(file -> file.toString().endsWith(".parquet"))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("pitfalls")
    void aShuffledCopyKeepsTheSchemaTheMetadataAndEveryValue(Path original) throws Exception {
        Path copy = rewrite(
                original,
                PARQUET.withOrder(new RowOrder.Shuffled(7))
                        .withRowGroupRows(320)
                        .withPageRows(64),
                "copy.parquet");

        DuckDb.assertSameValues(copy, original);
        Function<ParquetMetadata, String> fields =
                footer -> footer.getFileMetaData().getSchema().toString().replaceFirst("message \\S+", "");
        assertThat(fields.apply(footer(copy))).isEqualTo(fields.apply(footer(original)));
        Map<String, String> kept =
                new HashMap<>(footer(original).getFileMetaData().getKeyValueMetaData());
        kept.remove("writer.model.name");
        assertThat(keysOfTable(copy)).isEqualTo(kept);
        Verification.run(TableOpener.local(), Snapshot.of(copy));
    }

    @Test
    void nestedColumnsFieldIdsAndSignedZerosSurvive() throws Exception {
        Path original = table(
                "i, [[i, NULL], [], NULL][:i %% 4] lists, CASE WHEN i %% 5 > 0 THEN {'m': MAP {'k' || i: uuid()}, 'd': (i / 7)::DECIMAL(30,3)} END s, (i %% 3 - 1)::DOUBLE * 0.0 zero, INTERVAL (i) DAY gap");
        Path copy = rewrite(
                original, PARQUET.withOrder(new RowOrder.Sorted("i % 10 DESC")).withPageRows(33), "copy.parquet");

        DuckDb.assertSameValues(copy, original);
        assertThat(DuckDb.run("SELECT DISTINCT zero::VARCHAR z FROM '%s' ORDER BY z", copy))
                .containsExactly("-0.0", "0.0");
        String ids = "SELECT name || field_id FROM parquet_schema('%s') WHERE field_id IS NOT NULL";
        assertThat(DuckDb.run(ids, copy)).hasSizeGreaterThan(8).isEqualTo(DuckDb.run(ids, original));
        assertThat(keysOfTable(copy)).isEqualTo(Map.of("owner", "survey"));
        assertThat(notes)
                .containsExactlyInAnyOrder(
                        "the metadata key parquet.page.size is dropped: it describes the old layout",
                        "the metadata key duckdb.interval_bloom_filter is dropped: it describes the old layout");
        assertThat(DuckDb.run(
                        "SELECT lists FROM '%s' WHERE i = 3", rewrite(original, Layout.of(FileFormat.CSV), "copy.csv")))
                .containsExactly("[[3,null],[],null]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "PLAIN|i, i::INT n, i / 3 x, concat('s', i) s, i %% 3 = 0 b|PLAIN",
                "DICTIONARY|i, i::DECIMAL(25,1) d, i::FLOAT x, concat('s', i) s|RLE_DICTIONARY",
                "DELTA|i, (-i)::INT n, nullif(i %% 7, 0)::UBIGINT u|DELTA_BINARY_PACKED",
                "DELTA|nullif(concat('s', i), 's7') s|DELTA_BYTE_ARRAY",
                "BYTE_STREAM_SPLIT|i / 3 x, nullif(i %% 9, 0)::FLOAT f|BYTE_STREAM_SPLIT",
                "AUTO|i * 1000003 i|DELTA_BINARY_PACKED",
                "AUTO|md5((hash(i) %% 40)::VARCHAR) s|RLE_DICTIONARY"
            })
    void eachEncodingIsUsedAndReadByOthers(ValueEncoding encoding, String columns, Encoding expected) throws Exception {
        Path original = table(columns);
        for (Codec codec : Codec.values()) {
            Path copy = rewrite(
                    original,
                    PARQUET.withPageRows(700).withSettings(new ColumnSettings(codec, null, encoding, null, null)),
                    codec + ".parquet");
            DuckDb.assertSameValues(copy, original);
            assertThat(footer(copy).getBlocks().get(0).getColumns()).allSatisfy(chunk -> {
                assertThat(chunk.getEncodingStats().getDataEncodings()).containsExactly(expected);
                assertThat(chunk.getCodec().name()).isEqualTo(codec.name());
            });
        }
    }

    @Test
    void aLayoutFileSetsEachColumnAndTheOrderIsRecordedAsFarAsItIsTrue() throws Exception {
        Path settings = Files.writeString(folder.resolve("l.yaml"), """
                version: 1
                sort: k DESC NULLS FIRST, i % 2, i
                codec: zstd
                level: 9
                columns:
                  i: {codec: gzip, bloom: true, bloom_fpp: 0.001}
                  K: {bloom: true}
                """);
        Path copy = rewrite(
                table("{'a': i, 'b': i} s, i, nullif(i %% 5, 0) * 2 k"),
                LayoutFiles.load(settings, FileFormat.PARQUET),
                "copy.parquet");

        assertThat(footer(copy).getBlocks().get(0).getColumns())
                .extracting(ColumnChunkMetaData::getCodec)
                .map(String::valueOf)
                .containsExactly("ZSTD", "ZSTD", "GZIP", "ZSTD");
        // DuckDB's probe looks at the wrong column when a struct comes before it.
        Path flat = rewrite(
                table("i, nullif(i %% 5, 0) * 2 k"), LayoutFiles.load(settings, FileFormat.PARQUET), "flat.parquet");
        assertThat(DuckDb.run(
                        "SELECT bloom_filter_excludes FROM parquet_bloom_probe('%1$s', 'k', 3) UNION ALL SELECT bloom_filter_excludes FROM parquet_bloom_probe('%1$s', 'i', 77)",
                        flat))
                .containsExactly("true", "false");
        TableOpener.local()
                .forEachFile(
                        Snapshot.of(copy),
                        open -> assertThat(open.parquet()
                                        .orElseThrow()
                                        .footer()
                                        .rowGroup(0)
                                        .getSorting_columns())
                                .containsExactly(new SortingColumn(3, true, true)));
        Verification.run(TableOpener.local(), Snapshot.of(copy));
    }

    @ParameterizedTest
    @EnumSource(Curve.class)
    void aCurveKeepsBothKeysNarrowWhateverTheirScale(Curve curve) throws Exception {
        Path original = folder.resolve("grid.parquet");
        DuckDb.run(
                "COPY (SELECT x, y, pow(2, x) skewed, chr((65 + y)::INT) letter FROM range(16) a(x), range(16) b(y) ORDER BY hash(x, y)) TO '%s'",
                original);
        Path copy =
                rewrite(original, PARQUET.withOrder(new RowOrder.AlongCurve(curve, "skewed, letter")), "copy.parquet");

        assertThat(DuckDb.run(
                        "SELECT DISTINCT (max(x) - min(x), max(y) - min(y))::VARCHAR FROM read_parquet('%s', file_row_number = true) GROUP BY file_row_number // 16",
                        copy))
                .containsExactly("(3, 3)");
        List<String> longestStep = DuckDb.run(
                "SELECT max(step) FROM (SELECT abs(x - lag(x) OVER ()) + abs(y - lag(y) OVER ()) step FROM '%s')",
                copy);
        assertThat(longestStep).containsExactly(curve == Curve.HILBERT ? "1" : "16");
    }

    @Test
    void wideRowsEndAPageEarlyUnlessItsRowsAreGiven() throws Exception {
        Path original = table("repeat(md5(i::VARCHAR), 64) s");
        Function<Path, Long> pages = file -> TableProfile.of(TableOpener.local(), Snapshot.of(file), column -> true)
                .column("s")
                .orElseThrow()
                .pages();
        assertThat(pages.apply(rewrite(original, PARQUET, "capped.parquet"))).isEqualTo(6);
        assertThat(pages.apply(rewrite(original, PARQUET.withPageRows(3000), "exact.parquet")))
                .isOne();
    }

    @Test
    void aFolderBecomesOneTableAndATableBecomesAFolder() throws Exception {
        Path hive = Path.of("../reader/src/test/resources/pitfalls/hive_partitions");
        Path one = rewrite(hive, PARQUET, "one.parquet");
        assertThat(DuckDb.run(
                        "SELECT concat_ws(' ', year, site, count(*)) v FROM '%s' GROUP BY year, site ORDER BY v LIMIT 3",
                        one))
                .containsExactly("2023 east gate 200", "2023 north 200", "2024 200");

        Layout split = PARQUET.withFileRows(400);
        Path parts = rewrite(one, split, "parts");
        assertThat(DuckDb.run("SELECT num_rows FROM parquet_file_metadata('%s/*') ORDER BY file_name", parts))
                .containsExactly("400", "400", "200");
        SPILLING.run(Snapshot.of(table("i")), Layout.of(FileFormat.AVRO).withFileRows(3000), parts, true);
        assertThat(parts.toFile().list()).containsExactly("part-00000.avro");

        Files.writeString(parts.resolve("notes.md"), "mine");
        assertThatThrownBy(() -> SPILLING.run(Snapshot.of(one), split, parts, true))
                .hasMessageContaining("notes.md, which pqlab did not write");
    }

    @Test
    void nothingIsReplacedWithoutLeaveOrByACopyThatFailsItsCheck() throws Exception {
        Path input = table("i");
        Path output = Files.writeString(folder.resolve("out.parquet"), "old");
        assertThatThrownBy(() -> rewrite(input, PARQUET, "out.parquet")).hasMessageContaining("--overwrite");
        Path link = Files.createSymbolicLink(folder.resolve("link.parquet"), input);
        assertThatThrownBy(() -> SPILLING.run(Snapshot.of(input), PARQUET, link, true))
                .hasMessageContaining("its own input");

        Path other = folder.resolve("other.parquet");
        DuckDb.run("COPY (SELECT CASE WHEN i = 7 THEN 8 ELSE i END i FROM range(3000) r(i)) TO '%s'", other);
        TableOpener lying = new TableOpener(
                listed -> Storage.ANYWHERE.open(
                        listed.path().endsWith(StagedNames.of("out.parquet")) ? FileCalls.info(other) : listed),
                Workers.allCores());
        assertThatThrownBy(() -> new Rewrite(lying, TableWriter.standard(), Progress.NONE)
                        .run(Snapshot.of(input), PARQUET, output, true))
                .isInstanceOf(FailedCheckException.class);
        assertThat(output).hasContent("old");
        assertThat(folder.toFile().list()).hasSize(4);
    }

    @Test
    void neitherALinkedInputNorAFolderNamedLikeAPartIsReplaced() throws Exception {
        Path real = table("i");
        Path links = Files.createDirectory(folder.resolve("links"));
        Files.createSymbolicLink(links.resolve("a.parquet"), real);
        assertThatThrownBy(() -> SPILLING.run(Snapshot.of(links), PARQUET, real, true))
                .hasMessageContaining("its own input");

        Path mine = Files.createDirectories(folder.resolve("parts/part-00001.parquet"));
        Layout split = PARQUET.withFileRows(400);
        assertThatThrownBy(() -> SPILLING.run(Snapshot.of(real), split, mine.getParent(), true))
                .hasMessageContaining("which pqlab did not write");
    }

    @Test
    void aFolderOfIntegersAndDoublesIsNeverRounded() throws Exception {
        Path mixed = Files.createDirectory(folder.resolve("mixed"));
        DuckDb.run("COPY (SELECT 1.5::DOUBLE x) TO '%s/a.parquet'", mixed);
        DuckDb.run("COPY (SELECT 9007199254740992 x) TO '%s/b.parquet'", mixed);
        assertThat(DuckDb.run("SELECT max(x)::BIGINT FROM '%s'", rewrite(mixed, PARQUET, "exact.parquet")))
                .containsExactly("9007199254740992");

        DuckDb.run("COPY (SELECT 9007199254740993 x) TO '%s/c.parquet'", mixed);
        assertThatThrownBy(() -> rewrite(mixed, PARQUET, "rounded.parquet"))
                .hasMessageContaining("would round 9007199254740993");
    }

    @Test
    void whatCannotBeHonouredIsRefused() throws Exception {
        Path input = table("i, i AS \" padded \"");
        Layout twice = LayoutFiles.load(
                Files.writeString(
                        folder.resolve("l.yaml"), "{version: 1, columns: {i: {bloom: true}, I: {codec: gzip}}}"),
                FileFormat.PARQUET);

        assertThatThrownBy(() -> rewrite(input, twice, "a.parquet")).hasMessageContaining("two spellings");
        assertThatThrownBy(() -> rewrite(input, PARQUET.withOrder(new RowOrder.Sorted("'i'")), "b.parquet"))
                .hasMessageContaining("a key is a constant");
        assertThatThrownBy(() -> rewrite(input, Layout.of(FileFormat.CSV), "c.csv"))
                .hasMessageContaining("cannot keep the column name \" padded \"");
    }

    @Test
    void tpchHasRealDecimalsAndDates() throws Exception {
        Path file = folder.resolve("lineitem.parquet");
        Rewrite.standard(Progress.NONE).run(Datasets.named("tpch.lineitem", 0.01), PARQUET, file);
        assertThat(DuckDb.run(
                        "SELECT concat_ws(' ', count(*), first(l_extendedprice), typeof(first(l_quantity)), first(l_shipdate)) FROM '%s'",
                        file))
                .containsExactly("60175 24710.35 DECIMAL(15,2) 1996-03-13");
    }
}
