package dev.pqlab.bench;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.Codec;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import dev.pqlab.writer.order.RowOrder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** 3 million real flights in three layouts, and the 60 queries of their workload. */
final class Flights {
    private static final Path ORIGINAL = Path.of("data", "out", "flights", "flights-3m.parquet");

    private Flights() {}

    static Optional<Path> original() {
        return Optional.of(ORIGINAL).filter(Files::exists);
    }

    static List<String> workload() throws IOException {
        return Benchmarks.workload("flights");
    }

    /** Empty, after saying so, if the flights have not been downloaded. */
    static Map<String, Path> layouts() {
        Map<String, Path> layouts = new LinkedHashMap<>();
        if (original().isEmpty()) {
            System.out.println("Skipped: " + ORIGINAL + " is missing; docs/performance.md says how to get it.");
            return layouts;
        }
        BatchSource rows = TableOpener.local().rows(Snapshot.of(ORIGINAL));
        layouts.put("original", ORIGINAL);
        layouts.put(
                "small pages",
                Benchmarks.once(
                        Benchmarks.DATA.resolve("flights-small-pages.parquet"),
                        temporary -> TableWriter.standard()
                                .write(
                                        rows,
                                        Layout.of(FileFormat.PARQUET)
                                                .withOrder(new RowOrder.Sorted("origin, date"))
                                                .withRowGroupRows(250_000)
                                                .withPageRows(2000)
                                                .withCodec(Codec.ZSTD),
                                        temporary)));
        layouts.put(
                "bloom filters",
                Benchmarks.once(
                        Benchmarks.DATA.resolve("flights-bloom-filters.parquet"),
                        temporary -> writeWithBloomFilters(rows, temporary)));
        return layouts;
    }

    /** The library leaves out the bloom filter of a chunk that is wholly dictionary-encoded. */
    private static void writeWithBloomFilters(BatchSource rows, Path file) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message t { optional int64 date (TIMESTAMP(MICROS,false)); optional int64 delay; optional int64 distance; "
                        + "optional binary origin (STRING); optional binary destination (STRING); }");
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withRowGroupRowCountLimit(30_000);
        List.of("origin", "destination")
                .forEach(column -> builder.withDictionaryEncoding(column, false)
                        .withBloomFilterEnabled(column, true)
                        .withBloomFilterNDV(column, 300));
        try (ParquetWriter<Group> writer = builder.build()) {
            rows.forEach(encoded -> {
                Batch batch = encoded.flat();
                for (int row = 0; row < batch.size(); row++) {
                    Group group = new SimpleGroup(schema);
                    for (int column = 0; column < batch.width(); column++) {
                        if (batch.column(column) instanceof LongVector numbers) {
                            group.add(column, numbers.values()[row]);
                        } else {
                            group.add(column, ((BytesVector) batch.column(column)).text(row));
                        }
                    }
                    try {
                        writer.write(group);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            });
        }
    }
}
