package dev.pqlab.analysis.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pqlab.analysis.Reads;
import dev.pqlab.analysis.Workbench;
import dev.pqlab.core.convention.ArrowMessage;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.testkit.DuckDb;
import dev.pqlab.writer.ColumnSettings;
import dev.pqlab.writer.Companions;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.ValueEncoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pandas, Arrow, GeoParquet, Spark and Avro say of a table stays true of its copy. */
class ConventionsTest {
    private static final Path FILES = Path.of("src/test/resources/fidelity");
    private static final Layout PARQUET = Layout.of(FileFormat.PARQUET);

    @TempDir
    Path folder;

    private Path copy(Path input, Layout layout) {
        Path output = folder.resolve("copy" + FileCalls.entriesOf(folder).size()
                + (layout.fileRows() == null ? "." + layout.format().label() : ""));
        Workbench.STANDARD.rewrite(TableSource.of(input), layout, output);
        return output;
    }

    private Path copy(String input, Layout layout) {
        return copy(FILES.resolve(input), layout);
    }

    private static Map<String, String> keys(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getFileMetaData().getKeyValueMetaData();
        }
    }

    private static JsonNode json(Path file, String key) throws IOException {
        return new ObjectMapper().readTree(keys(file).get(key));
    }

    private static org.apache.arrow.vector.types.pojo.Schema arrow(Path file) throws IOException {
        ArrowMessage message =
                ArrowMessage.decode(keys(file).get("ARROW:schema")).orElseThrow();
        return new org.apache.arrow.vector.types.pojo.Schema(message.fields(), message.keys());
    }

    /** The dictionary of a column in each row group. */
    private static List<List<String>> dictionaries(Path file, String column) throws IOException {
        List<List<String>> all = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            ColumnDescriptor leaf = reader.getFileMetaData().getSchema().getColumnDescription(new String[] {column});
            for (PageReadStore group = reader.readNextRowGroup(); group != null; group = reader.readNextRowGroup()) {
                Dictionary entries =
                        group.getPageReader(leaf).readDictionaryPage().decode(leaf);
                all.add(IntStream.rangeClosed(0, entries.getMaxId())
                        .mapToObj(id -> entries.decodeToBinary(id).toStringUsingUTF8())
                        .toList());
            }
        }
        return all;
    }

    @Test
    void aRangeIndexStaysWithItsRows() throws Exception {
        Path original = FILES.resolve("tickets.parquet");
        assertThat(keys(copy(original, PARQUET))).containsAllEntriesOf(keys(original));
        List<String> labelled = DuckDb.run(
                "SELECT (100 + file_row_number, minutes)::VARCHAR FROM read_parquet('%s', file_row_number = true)",
                original);
        Path sorted = copy(original, PARQUET.sortedBy("minutes"));
        Path split = copy(original, PARQUET.withFileRows(2));
        for (String copy : List.of(sorted.toString(), split + "/*")) {
            assertThat(DuckDb.run("SELECT (ticket, minutes)::VARCHAR FROM read_parquet('%s') ORDER BY ticket", copy))
                    .isEqualTo(labelled);
        }
        assertThat(json(sorted, "pandas").get("index_columns")).hasToString("[\"ticket\"]");
        assertThat(arrow(sorted).getCustomMetadata())
                .containsEntry("pandas", keys(sorted).get("pandas"));
        assertThat(arrow(sorted).getFields()).extracting(Field::getName).containsExactly("minutes", "ticket");
    }

    @Test
    void everyChunkOfACategoricalListsAllItsCategoriesInOrder() throws Exception {
        List<String> categories =
                dictionaries(FILES.resolve("risks.parquet"), "risk").get(0);
        Layout layout = PARQUET.sortedBy("risk")
                .withRowGroupRows(4)
                .withSettings(ColumnSettings.encodedAs(ValueEncoding.PLAIN));
        assertThat(dictionaries(copy("risks.parquet", layout), "risk"))
                .hasSize(8)
                .containsOnly(categories);
        assertThatThrownBy(() -> copy(
                        "risks.parquet", PARQUET.withColumn("risk", ColumnSettings.encodedAs(ValueEncoding.DELTA))))
                .hasMessageContaining("would lose its categories");
    }

    @Test
    void aMergeKeepsArrowsTypesAndWidensTheIdsOfCategories() throws Exception {
        assertThat(arrow(copy("calls", PARQUET)).getFields())
                .isEqualTo(arrow(FILES.resolve("calls/a.parquet")).getFields());
        assertThat(arrow(copy("labels", PARQUET))
                        .findField("c")
                        .getDictionary()
                        .getIndexType()
                        .getBitWidth())
                .isEqualTo(16);
        assertThat(arrow(copy("orders", PARQUET)).findField("remark")).hasToString("remark: LargeUtf8");
        assertThat(arrow(copy("parcels", PARQUET)).findField("box"))
                .hasToString("box: Struct<kg: Int(64, true), colour: Utf8>");
    }

    @Test
    void durationsInTwoUnitsAreNeitherSummedNorMerged() throws Exception {
        Path mixed = FILES.resolve("waits");
        assertThat(Reads.joined(mixed, "SELECT sum(id) FROM t")).isEqualTo("3");
        assertThatThrownBy(() -> Reads.joined(mixed, "SELECT sum(wait) FROM t"))
                .hasMessageContaining("a duration in milliseconds in b.parquet, but in seconds");
        assertThatThrownBy(() -> copy(mixed, PARQUET)).hasMessageContaining("a duration in");
    }

    @Test
    void geometriesInTwoSystemsAreNotMerged() throws Exception {
        Path mixed = Files.createDirectory(folder.resolve("mixed"));
        Files.copy(FILES.resolve("wells/a.parquet"), mixed.resolve("a.parquet"));
        DuckDb.run(
                "COPY (SELECT 1 id, ''::BLOB geometry) TO '%s/b.parquet' (KV_METADATA {geo: '%s'})",
                mixed,
                "{\"columns\": {\"geometry\": {\"encoding\": \"WKB\", \"crs\": {\"id\": {\"authority\": \"EPSG\", \"code\": 3857}}}}}");
        assertThatThrownBy(() -> copy(mixed, PARQUET)).hasMessageContainingAll("OGC:CRS84", "EPSG:3857");
    }

    @Test
    void eachFileOfGeometriesHasItsOwnBox() throws Exception {
        assertThat(json(copy("wells", PARQUET), "geo").at("/columns/geometry/bbox"))
                .hasToString("[10.0,5.0,61.0,31.0]");
        Path part = copy("trees.parquet", PARQUET.sortedBy("id DESC").withFileRows(2))
                .resolve("part-00000.parquet");
        assertThat(DuckDb.run("SELECT place::VARCHAR FROM '%s'", part)).containsExactly("POINT (4 44)", "POINT (3 43)");
        assertThat(json(part, "geo").at("/columns/place/bbox")).hasToString("[3.0,43.0,4.0,44.0]");
        assertThat(DuckDb.run(
                        "SELECT [geo_bbox.xmin, geo_bbox.ymax]::VARCHAR FROM parquet_metadata('%s') WHERE path_in_schema = 'place'",
                        part))
                .containsExactly("[3.0, 44.0]");
    }

    @Test
    void aCopyKeepsSparksCalendarUnlessItsFilesDiffer() throws Exception {
        String stored = "SELECT sealed::VARCHAR FROM '%s' ORDER BY id";
        Path legacy = FILES.resolve("charters/a.parquet");
        Path same = copy(
                legacy,
                PARQUET.withColumn("sealed", new ColumnSettings(null, null, null, true, null))
                        .withCompanions(new Companions(List.of("sealed"), null, List.of())));
        assertThat(DuckDb.run(stored, same))
                .isEqualTo(DuckDb.run(stored, legacy))
                .contains("1200-06-22");
        Path merged = copy("charters", PARQUET);
        assertThat(DuckDb.run(stored, merged)).contains("1200-06-15").doesNotContain("1200-06-22");
        assertThat(keys(merged))
                .containsKey("org.apache.spark.version")
                .doesNotContainKey("org.apache.spark.legacyDateTime");
        for (Path table : List.of(legacy, same, copy(legacy, Layout.of(FileFormat.AVRO)))) {
            for (ReaderProfile reader : Stream.concat(
                            ReaderProfile.BUILT_IN.stream(), Stream.of(Workbench.reader("spark")))
                    .toList()) {
                assertThat(Reads.joined(table, "SELECT sealed FROM t WHERE sealed = DATE '1200-06-15'", reader))
                        .isEqualTo("1200-06-15");
            }
        }
    }

    @Test
    void sparksSchemaListsTheColumnsOfAMerge() throws Exception {
        Path table = folder.resolve("logins");
        Files.copy(
                FILES.resolve("logins/a.parquet"),
                Files.createDirectories(table.resolve("k=1.5")).resolve("a.parquet"));
        Files.copy(
                FILES.resolve("logins/b.parquet"),
                Files.createDirectories(table.resolve("k=2")).resolve("b.parquet"));
        Path merged = copy(table, PARQUET);
        assertThat(json(merged, "org.apache.spark.sql.parquet.row.metadata")
                        .get("fields")
                        .findValuesAsText("type"))
                .containsExactly("integer", "timestamp", "decimal(2,1)");
        assertThat(DuckDb.run("SELECT type FROM parquet_schema('%s') WHERE name = 'ts'", merged))
                .containsExactly("INT96");
    }

    @ParameterizedTest
    @CsvSource({"events, body", "recipes, tags"})
    void filesThatStoreAValueDifferentlyMergeToTheSameValues(String table, String column) throws Exception {
        String sql = "SELECT " + column + "::VARCHAR FROM '%s' ORDER BY id";
        List<String> expected = new ArrayList<>(DuckDb.run(sql, FILES.resolve(table + "/a.parquet")));
        expected.addAll(DuckDb.run(sql, FILES.resolve(table + "/b.parquet")));
        assertThat(DuckDb.run(sql, copy(table, PARQUET))).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void boundsAreExactUnlessTheyHideNanOrTheSignOfZero() throws Exception {
        Path original = folder.resolve("t.parquet");
        DuckDb.run(
                "COPY (SELECT i, i::DOUBLE zero, IF(i = 3, 'nan'::DOUBLE, i) nan FROM range(9) r(i)) TO '%s'",
                original);
        assertThat(DuckDb.run(
                        "SELECT concat_ws(' ', min_is_exact, max_is_exact, stats_max_value, stats_null_count) FROM parquet_metadata('%s')",
                        copy(original, PARQUET)))
                .containsExactly("true true 8 0", "false true 8.0 0", "0");
    }

    @Test
    void aLogicalTypeThatIsNewerThanTheLibraryIsCopied() throws Exception {
        Path original = folder.resolve("t.parquet");
        DuckDb.run("COPY (SELECT 1 id, uuid() newer) TO '%s'", original);
        // After the name comes field 10, a union. Its member 14, UUID, is made member 99.
        String bytes = Files.readString(original, ISO_8859_1);
        String newer = "newerl\u000C\u00C6\u0001\u0000\u0000";
        ByteBuffer patched = ByteBuffer.wrap(
                        bytes.replace("newerl\u00EC\u0000\u0000", newer).getBytes(ISO_8859_1))
                .order(ByteOrder.LITTLE_ENDIAN);
        int length = patched.limit() - Long.BYTES;
        Files.write(
                original,
                patched.putInt(length, patched.getInt(length) + patched.limit() - bytes.length())
                        .array());
        assertThat(Files.readString(copy(original, PARQUET.sortedBy("newer")), ISO_8859_1))
                .contains(newer);
    }

    private static List<GenericRecord> records(Path file) throws IOException {
        List<GenericRecord> records = new ArrayList<>();
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
            reader.forEach(records::add);
        }
        return records;
    }

    @Test
    void avroKeepsItsRecordAndUnitesItsEnums() throws Exception {
        List<GenericRecord> original = records(FILES.resolve("alarms.avro"));
        assertThat(records(copy("alarms.avro", Layout.of(FileFormat.AVRO).sortedBy("ref"))))
                .containsExactlyInAnyOrderElementsOf(original);

        Path table = Files.createDirectory(folder.resolve("alarms"));
        Files.copy(FILES.resolve("alarms.avro"), table.resolve("a.avro"));
        Schema later = new Schema.Parser().parse("""
                {"type": "record", "name": "row", "fields": [
                  {"name": "level", "type": {"type": "enum", "name": "Kind", "symbols": ["OFF", "LOW"]}},
                  {"name": "ref", "type": [{"type": "string", "logicalType": "uuid"}, "null"]},
                  {"name": "cost", "doc": "in cents", "type": {"type": "fixed", "name": "Cost", "size": 3, "logicalType": "decimal", "precision": 5}}]}""");
        GenericRecord row = new GenericData.Record(later);
        row.put("level", new GenericData.EnumSymbol(later.getField("level").schema(), "OFF"));
        row.put("cost", new GenericData.Fixed(later.getField("cost").schema(), new byte[] {-1, -1, 7}));
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())
                .create(later, table.resolve("b.avro").toFile())) {
            writer.append(row);
        }
        GenericRecord last = records(copy(table, Layout.of(FileFormat.AVRO))).get(3);
        assertThat(last).hasToString("{\"ref\": null, \"level\": \"OFF\", \"code\": null, \"cost\": [-1, -1, 7]}");
        assertThat(last.getSchema().getField("level").schema().getEnumSymbols()).containsExactly("LOW", "HIGH", "OFF");
        assertThat(last.getSchema().getField("cost").doc()).isEqualTo("in cents");
    }

    @Test
    void nothingIsWrittenIntoADeltaTable() throws Exception {
        Files.createDirectories(folder.resolve("t/_delta_log"));
        TableSource input = TableSource.of(FILES.resolve("risks.parquet"));
        assertThatThrownBy(() -> Workbench.STANDARD.append(input, PARQUET, folder.resolve("t/ab/cd")))
                .hasMessageContaining("Delta");
        assertThatThrownBy(() -> Workbench.STANDARD.rewrite(input, PARQUET, folder.resolve("t/x.parquet")))
                .hasMessageContaining("Delta");
        assertThat(FileCalls.entriesOf(folder.resolve("t"))).hasSize(1);
    }
}
