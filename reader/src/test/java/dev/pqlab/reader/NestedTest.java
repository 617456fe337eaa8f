package dev.pqlab.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.testkit.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same nested records in Avro, in parquet-avro's Parquet and in DuckDB's, against DuckDB's JSON of them. */
class NestedTest {
    private static final org.apache.avro.Schema ROW = new org.apache.avro.Schema.Parser().parse("""
            {"type": "record", "name": "row", "fields": [
              {"name": "id", "type": "int"},
              {"name": "tags", "type": ["null", {"type": "array", "items": {"type": "array", "items": "string"}}]},
              {"name": "counts", "type": {"type": "map", "values": ["long", "null"]}},
              {"name": "home", "type": ["null", {"type": "record", "name": "place", "fields": [
                {"name": "floor", "type": ["null", "int"]},
                {"name": "rooms", "type": {"type": "array", "items": {"type": "record", "name": "room", "fields": [
                  {"name": "area", "type": "double"}, {"name": "lit", "type": ["null", "boolean"]}]}}}]}]}]}
            """);

    @TempDir
    Path folder;

    private static GenericRecord record(int id, Random random) {
        org.apache.avro.Schema place = ROW.getField("home").schema().getTypes().get(1);
        GenericRecord home = new GenericData.Record(place);
        home.put("floor", random.nextInt(4) == 0 ? null : id / 100);
        home.put(
                "rooms",
                Stream.generate(() -> {
                            GenericRecord room = new GenericData.Record(
                                    place.getField("rooms").schema().getElementType());
                            room.put("area", random.nextInt(90) / 2.0);
                            room.put("lit", random.nextBoolean() ? null : random.nextBoolean());
                            return room;
                        })
                        .limit(random.nextInt(3))
                        .toList());
        GenericRecord row = new GenericData.Record(ROW);
        row.put("id", id);
        row.put(
                "tags",
                random.nextInt(5) == 0
                        ? null
                        : Stream.generate(() -> Collections.nCopies(random.nextInt(3), "t\"" + random.nextInt(9)))
                                .limit(id == 77 ? 5000 : random.nextInt(3))
                                .toList());
        row.put(
                "counts",
                random.nextBoolean()
                        ? Map.of()
                        : Collections.singletonMap("k" + id % 7, random.nextBoolean() ? null : (long) id));
        row.put("home", random.nextInt(5) == 0 ? null : home);
        return row;
    }

    @Test
    void listsMapsAndStructsAreCarriedThroughFiltersAndSorts() throws Exception {
        Path avro = folder.resolve("t.avro");
        Path library = folder.resolve("library.parquet");
        Path ducks = folder.resolve("duckdb.parquet");
        try (DataFileWriter<GenericRecord> rows =
                        new DataFileWriter<GenericRecord>(new GenericDatumWriter<>()).create(ROW, avro.toFile());
                ParquetWriter<GenericRecord> pages = AvroParquetWriter.<GenericRecord>builder(
                                new LocalOutputFile(library))
                        .withConf(
                                new PlainParquetConfiguration(Map.of("parquet.avro.write-old-list-structure", "false")))
                        .withSchema(ROW)
                        .withPageRowCountLimit(100)
                        .withRowGroupRowCountLimit(3000)
                        .build()) {
            Random random = new Random(1);
            for (int id = 0; id < 5000; id++) {
                GenericRecord row = record(id, random);
                rows.append(row);
                pages.write(row);
            }
        }
        try (DuckDb duck = new DuckDb()) {
            duck.load("t", library);
            duck.execute("COPY t TO " + DuckDb.quoted(ducks));
            for (String sql : List.of(
                    "SELECT id, <tags>, <counts>, <home> FROM t",
                    "SELECT <home.rooms>, home.floor, <tags> FROM t WHERE home.floor = 7 OR id % 997 = 77 ORDER BY id DESC",
                    "SELECT count(tags), count(counts), count(home), count(home.rooms), max(t.home.floor) FROM t WHERE home.floor IS NULL OR tags IS NULL")) {
                List<List<Object>> expected = duck.rows(sql.replaceAll("<([\\w.]+)>", "to_json($1)::VARCHAR"));
                for (Path file : List.of(avro, library, ducks)) {
                    for (ReaderProfile reader : List.of(ReaderProfile.EARLY, ReaderProfile.FULL)) {
                        DuckDb.assertSameRows(
                                Answer.of(file, sql.replaceAll("[<>]", ""), reader)
                                        .rows(),
                                expected,
                                true,
                                file.getFileName() + ", " + reader.name() + ": " + sql);
                    }
                }
            }
        }
        assertThat(Answer.of(library, "SELECT count(*) FROM t WHERE home.floor = 7")
                        .cost(Counter.PAGES_READ))
                .isOne();
        assertThatThrownBy(() -> Answer.of(library, "SELECT id FROM t ORDER BY tags"))
                .hasMessageContaining("ORDER BY is not supported on a LIST");
    }

    @Test
    void avroLogicalTypesAreReadAndAUnionOfTypesIsRefused() throws IOException {
        org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser().parse("""
                {"type": "record", "name": "row", "fields": [
                  {"name": "either", "type": ["int", "string"]},
                  {"name": "d", "type": {"type": "int", "logicalType": "date"}},
                  {"name": "t", "type": {"type": "int", "logicalType": "time-millis"}},
                  {"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}},
                  {"name": "price", "type": {"type": "fixed", "name": "two", "size": 2, "logicalType": "decimal", "precision": 4, "scale": 2}},
                  {"name": "suit", "type": {"type": "enum", "name": "suits", "symbols": ["HEARTS", "SPADES"]}}]}
                """);
        GenericRecord row = new GenericData.Record(schema);
        List<Object> values = List.of(
                "x",
                19_782,
                3_600_500,
                -1L,
                new GenericData.Fixed(schema.getField("price").schema(), new byte[] {-1, 0}),
                new GenericData.EnumSymbol(schema.getField("suit").schema(), "SPADES"));
        IntStream.range(0, values.size()).forEach(index -> row.put(index, values.get(index)));
        Path file = folder.resolve("t.avro");
        try (DataFileWriter<GenericRecord> rows =
                new DataFileWriter<GenericRecord>(new GenericDatumWriter<>()).create(schema, file.toFile())) {
            rows.append(row);
        }
        assertThat(Answer.of(file, "SELECT d, t, \"at\", price, suit FROM x").joined())
                .isEqualTo("2024-02-29|01:00:00.5|1969-12-31 23:59:59.999999+00|-2.56|SPADES");
        assertThatThrownBy(() -> Answer.of(file, "SELECT * FROM x"))
                .isInstanceOf(UnsupportedDataException.class)
                .hasMessageContaining("column either");
    }
}
