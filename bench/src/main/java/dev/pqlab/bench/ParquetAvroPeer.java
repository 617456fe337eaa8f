package dev.pqlab.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroReadSupport;
import org.apache.parquet.avro.AvroSchemaConverter;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/**
 * parquet-avro with projection and checksums on. Its records are copied to arrays, which is a small part of its time.
 */
public final class ParquetAvroPeer implements HandScan.Library {
    static final String METERS = "METERS";

    private static final int ROWS = 4096;

    private final Path file;

    private ParquetAvroPeer(Path file) {
        this.file = file;
    }

    public static void main(String[] unused) {
        PeerProcess.serve((question, file) -> question.equals(METERS)
                ? meters(file)
                : HandScan.valueOf(question).answer(new ParquetAvroPeer(file)));
    }

    /** The meter question as a user of the library would write it, with projection and pushdown. */
    private static List<String> meters(Path file) {
        Map<Object, long[]> tenthsOfRegion = new HashMap<>();
        try (ParquetReader<GenericRecord> reader = reader(file, List.of("period", "region", "reading_m3"))
                .withFilter(
                        FilterCompat.get(FilterApi.eq(FilterApi.binaryColumn("period"), Binary.fromString("2024-03"))))
                .build()) {
            for (GenericRecord record = reader.read(); record != null; record = reader.read()) {
                tenthsOfRegion.computeIfAbsent(record.get(1), unused -> new long[1])[0] += (Integer) record.get(2);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tenthsOfRegion.entrySet().stream()
                .map(region -> region.getKey() + " " + BigDecimal.valueOf(region.getValue()[0], 1))
                .sorted()
                .toList();
    }

    private static AvroParquetReader.Builder<GenericRecord> reader(Path file, List<String> columns) throws IOException {
        ParquetConfiguration configuration = new PlainParquetConfiguration();
        try (ParquetFileReader footer = ParquetFileReader.open(new LocalInputFile(file))) {
            MessageType stored = footer.getFileMetaData().getSchema();
            MessageType projected =
                    new MessageType("row", columns.stream().map(stored::getType).toList());
            String schema =
                    new AvroSchemaConverter(configuration).convert(projected).toString();
            configuration.set(AvroReadSupport.AVRO_REQUESTED_PROJECTION, schema);
            configuration.set("parquet.avro.read.schema", schema);
        }
        AvroParquetReader.Builder<GenericRecord> builder = AvroParquetReader.<GenericRecord>builder(
                        new LocalInputFile(file), configuration)
                .withDataModel(new GenericData());
        builder.usePageChecksumVerification();
        return builder;
    }

    @Override
    public void scan(List<String> columns, Consumer<HandScan.Rows> consumer) {
        try (ParquetReader<GenericRecord> reader = reader(file, columns).build()) {
            List<GenericRecord> records = new ArrayList<>();
            for (GenericRecord record = reader.read(); record != null; record = reader.read()) {
                records.add(record);
                if (records.size() == ROWS) {
                    consumer.accept(new Records(records));
                    records.clear();
                }
            }
            consumer.accept(new Records(records));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Records(List<GenericRecord> records) implements HandScan.Rows {
        @Override
        public int size() {
            return records.size();
        }

        @Override
        public int[] ints(int column) {
            int[] values = new int[size()];
            Arrays.setAll(values, row -> (Integer) records.get(row).get(column));
            return values;
        }

        @Override
        public long[] longs(int column) {
            long[] values = new long[size()];
            Arrays.setAll(values, row -> records.get(row).get(column) instanceof Long value ? value : 0);
            return values;
        }

        @Override
        public byte[] bytes(int column) {
            ByteBuffer joined = ByteBuffer.allocate(offsets(column)[size()]);
            for (GenericRecord record : records) {
                Utf8 text = (Utf8) record.get(column);
                joined.put(text.getBytes(), 0, text.getByteLength());
            }
            return joined.array();
        }

        @Override
        public int[] offsets(int column) {
            int[] offsets = new int[size() + 1];
            for (int row = 0; row < size(); row++) {
                offsets[row + 1] = offsets[row] + ((Utf8) records.get(row).get(column)).getByteLength();
            }
            return offsets;
        }

        @Override
        public IntPredicate nulls(int column) {
            return row -> records.get(row).get(column) == null;
        }
    }
}
