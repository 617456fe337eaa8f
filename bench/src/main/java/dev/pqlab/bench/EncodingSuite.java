package dev.pqlab.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** One column in each encoding and codec, written by parquet-java or DuckDB, and scanned whole. */
final class EncodingSuite {
    private static final int ROWS = 8_000_000;
    private static final int GROUP_ROWS = 500_000;
    private static final String SUM = "SELECT sum(v) FROM t";
    private static final String FIND = "SELECT count(*) FROM t WHERE v = 'item-500'";

    private EncodingSuite() {}

    /** Fills the column v of one row, or leaves it null. */
    @FunctionalInterface
    private interface Values {
        void fill(Group row, int index, Random random);
    }

    private record Case(
            String name, String column, String sql, Consumer<ExampleParquetWriter.Builder> settings, Values values) {}

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading("Column", "pqlab (ms)", "DuckDB (ms)", "Speed against DuckDB");
        for (Case each : cases()) {
            race(each.name(), write(each), each.sql(), duck);
        }
        Path lengths = Benchmarks.once(
                Benchmarks.DATA.resolve("encoding-delta-length.parquet"),
                file -> duck.execute(
                        "COPY (SELECT 'item-' || hash(i) %% 10000000 v FROM range(%s) r(i)) TO %s (FORMAT parquet, CODEC uncompressed, PARQUET_VERSION V2)"
                                .formatted(ROWS, DuckDbPeer.quoted(file))));
        race("text, delta lengths", lengths, FIND, duck);
    }

    private static void race(String name, Path file, String sql, DuckDbPeer duck) throws Exception {
        String onFile = DuckDbPeer.on(file, sql);
        double[] millis = Race.medians(List.of(() -> Pqlab.rows(file, sql), () -> duck.rows(onFile)));
        Benchmarks.row(
                name,
                Benchmarks.millis(millis[0]),
                Benchmarks.millis(millis[1]),
                Benchmarks.speed(millis[0], millis[1]));
    }

    private static List<Case> cases() {
        Consumer<ExampleParquetWriter.Builder> plain = builder -> builder.withDictionaryEncoding(false);
        Consumer<ExampleParquetWriter.Builder> delta =
                plain.andThen(builder -> builder.withWriterVersion(WriterVersion.PARQUET_2_0));
        Consumer<ExampleParquetWriter.Builder> dictionary = builder -> {};
        Values numbers = (row, index, random) -> row.add(0, (long) random.nextInt(1000));
        Values reals = (row, index, random) -> row.add(0, random.nextInt(1000) / 4.0);
        Values words = (row, index, random) -> row.add(0, "item-" + random.nextInt(1000));
        Values sparse = (row, index, random) -> {
            if (random.nextInt(5) > 0) {
                numbers.fill(row, index, random);
            }
        };
        List<Case> cases = new ArrayList<>(List.of(
                new Case("integers, plain", "required int64 v", SUM, plain, numbers),
                new Case("integers, dictionary", "required int64 v", SUM, dictionary, numbers),
                new Case(
                        "integers, dictionary, runs of 1,000",
                        "required int64 v",
                        SUM,
                        dictionary,
                        (row, index, random) -> row.add(0, index / 1000L)),
                new Case("integers, delta", "required int64 v", SUM, delta, numbers),
                new Case("integers, plain, a fifth null", "optional int64 v", SUM, plain, sparse),
                new Case("integers, dictionary, a fifth null", "optional int64 v", SUM, dictionary, sparse),
                new Case("doubles, plain", "required double v", SUM, plain, reals),
                new Case(
                        "doubles, byte stream split",
                        "required double v",
                        SUM,
                        plain.andThen(builder -> builder.withByteStreamSplitEncoding(true)),
                        reals),
                new Case(
                        "booleans, plain",
                        "required boolean v",
                        "SELECT count(*) FROM t WHERE v",
                        plain,
                        (row, index, random) -> row.add(0, random.nextBoolean())),
                new Case(
                        "booleans, RLE",
                        "required boolean v",
                        "SELECT count(*) FROM t WHERE v",
                        delta,
                        (row, index, random) -> row.add(0, random.nextBoolean())),
                new Case("text, plain", "required binary v (STRING)", FIND, plain, words),
                new Case("text, dictionary", "required binary v (STRING)", FIND, dictionary, words),
                new Case("text, delta prefixes", "required binary v (STRING)", FIND, delta, words)));
        for (CompressionCodecName codec : List.of(
                CompressionCodecName.SNAPPY,
                CompressionCodecName.ZSTD,
                CompressionCodecName.GZIP,
                CompressionCodecName.LZ4_RAW)) {
            cases.add(new Case(
                    "integers, plain, " + codec.name().toLowerCase(Locale.ROOT),
                    "required int64 v",
                    SUM,
                    plain.andThen(builder -> builder.withCompressionCodec(codec)),
                    numbers));
        }
        return cases;
    }

    private static Path write(Case each) {
        Path file = Benchmarks.DATA.resolve("encoding-" + each.name().replaceAll("\\W+", "-") + ".parquet");
        return Benchmarks.once(file, temporary -> {
            MessageType schema = MessageTypeParser.parseMessageType("message t { " + each.column() + "; }");
            ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(temporary))
                    .withConf(new PlainParquetConfiguration())
                    .withType(schema)
                    .withRowGroupRowCountLimit(GROUP_ROWS);
            each.settings().accept(builder);
            Random random = new Random(1);
            try (ParquetWriter<Group> writer = builder.build()) {
                for (int index = 0; index < ROWS; index++) {
                    Group row = new SimpleGroup(schema);
                    each.values().fill(row, index, random);
                    writer.write(row);
                }
            }
        });
    }
}
