package dev.pqlab.testkit;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A seeded table with awkward values, written by parquet-java's own writer with random settings. */
public final class RandomTable {
    private static final String[] WORDS = {
        "", "a", "A", "ab", "a%", "a_b", "zinc", "Ärmel", "é", "日本", "😀", "it's", " pad ", "x".repeat(70)
    };
    private static final double[] ODD_FLOATS = {
        Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
    };

    /** Each kind maps a small integer to a value, in rising order, so that sorted seeds give clustered columns. */
    enum Kind {
        BOOLEAN("boolean %s"),
        INT8("int32 %s (INTEGER(8,true))"),
        INT32("int32 %s"),
        UINT32("int32 %s (INTEGER(32,false))"),
        INT64("int64 %s"),
        UINT64("int64 %s (INTEGER(64,false))"),
        DECIMAL("int32 %s (DECIMAL(9,2))"),
        WIDE_DECIMAL("fixed_len_byte_array(13) %s (DECIMAL(30,4))"),
        FLOAT("float %s"),
        DOUBLE("double %s"),
        TEXT("binary %s (STRING)"),
        DATE("int32 %s (DATE)"),
        MILLIS("int64 %s (TIMESTAMP(MILLIS,false))"),
        MICROS("int64 %s (TIMESTAMP(MICROS,false))");

        private final String declaration;

        Kind(String declaration) {
            this.declaration = declaration;
        }

        boolean isNumber() {
            return compareTo(INT8) >= 0 && compareTo(DOUBLE) <= 0;
        }

        boolean isMoment() {
            return compareTo(DATE) >= 0;
        }

        BigInteger units(int seed) {
            BigInteger small = BigInteger.valueOf(seed);
            return switch (this) {
                case INT8 -> BigInteger.valueOf(Math.max(-128, Math.min(127, seed)));
                case UINT32 -> small.shiftLeft(18).add(BigInteger.ONE.shiftLeft(31));
                case INT64, MICROS -> small.multiply(BigInteger.valueOf(7_777_777_777L));
                case UINT64 -> small.shiftLeft(50).add(BigInteger.ONE.shiftLeft(63));
                case WIDE_DECIMAL -> small.pow(3).multiply(BigInteger.valueOf(123_456_789_012_345L));
                case DECIMAL -> small.multiply(BigInteger.valueOf(25));
                case MILLIS -> small.multiply(BigInteger.valueOf(21_600_001));
                default -> small;
            };
        }

        static String text(int seed) {
            return WORDS[Math.floorMod(seed >> 2, WORDS.length)] + (seed % 2 == 0 ? "" : seed % 50);
        }

        String literal(int seed) {
            return switch (this) {
                case BOOLEAN -> String.valueOf(seed > 0);
                case DECIMAL -> new BigDecimal(units(seed), 2).toPlainString();
                case WIDE_DECIMAL -> new BigDecimal(units(seed), 4).toPlainString();
                case FLOAT, DOUBLE -> String.valueOf(seed / 4.0);
                case TEXT -> "'" + text(seed).replace("'", "''") + "'";
                case DATE -> "DATE '" + LocalDate.ofEpochDay(seed) + "'";
                case MILLIS, MICROS ->
                    "TIMESTAMP '"
                            + LocalDateTime.of(1970, 1, 1, 0, 0)
                                    .plusNanos(units(seed).longValue() * (this == MILLIS ? 1_000_000 : 1000))
                                    .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS"))
                            + "'";
                default -> units(seed).toString();
            };
        }
    }

    /** The values come from seeds within {@code spread} of zero. */
    record Field(String name, Kind kind, int spread, double nullShare, boolean oddFloats, int[] seeds) {}

    final List<Field> fields = new ArrayList<>();
    public final int rows;
    private final Random random;

    public RandomTable(Random random) {
        this.random = random;
        rows = new int[] {0, 1, 9, 700, 4097, 9000}[Math.min(5, random.nextInt(9))];
        for (int index = 0; index < 6; index++) {
            int spread = new int[] {1, 6, 100, 3000}[random.nextInt(4)];
            int[] seeds = random.ints(rows, -spread, spread + 1).toArray();
            int sortedStretch = new int[] {1, 300, rows + 1}[random.nextInt(3)];
            for (int from = 0; from < rows; from += sortedStretch) {
                Arrays.sort(seeds, from, Math.min(rows, from + sortedStretch));
            }
            Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
            fields.add(new Field(
                    "c" + index,
                    kind,
                    spread,
                    new double[] {-1, 0, 0.01, 0.5, 1}[random.nextInt(9) / 2],
                    random.nextBoolean(),
                    seeds));
        }
    }

    public void write(Path file) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message t { required int32 id; "
                + fields.stream()
                        .map(field -> (field.nullShare() < 0 ? "required " : "optional ")
                                + field.kind().declaration.formatted(field.name()) + ";")
                        .collect(Collectors.joining())
                + "}");
        CompressionCodecName[] codecs = {
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4_RAW
        };
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withWriterVersion(random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withCompressionCodec(codecs[random.nextInt(codecs.length)])
                .withRowGroupRowCountLimit(new int[] {333, 2500, 100_000}[random.nextInt(3)])
                .withPageRowCountLimit(new int[] {31, 257, 20_000}[random.nextInt(3)])
                .withMinRowCountForPageSizeCheck(7)
                .withPageSize(random.nextBoolean() ? 700 : 1 << 20)
                .withDictionaryPageSize(random.nextBoolean() ? 400 : 1 << 20)
                .withColumnIndexTruncateLength(random.nextBoolean() ? 3 : 64)
                .withByteStreamSplitEncoding(random.nextBoolean());
        for (Field field : fields) {
            builder.withDictionaryEncoding(field.name(), random.nextInt(3) > 0)
                    .withStatisticsEnabled(field.name(), random.nextInt(6) > 0)
                    .withBloomFilterEnabled(field.name(), random.nextBoolean())
                    .withMaxBloomFilterBytes(4096);
        }
        try (ParquetWriter<Group> writer = builder.build()) {
            for (int row = 0; row < rows; row++) {
                Group group = new SimpleGroup(schema).append("id", row);
                for (Field field : fields) {
                    // Half-null columns also get whole pages of nulls.
                    if (random.nextDouble() >= field.nullShare() && !(field.nullShare() == 0.5 && row / 400 % 3 == 1)) {
                        append(group, field, field.seeds()[row]);
                    }
                }
                writer.write(group);
            }
        }
    }

    private void append(Group group, Field field, int seed) {
        double real = field.oddFloats() && random.nextInt(200) == 0
                ? ODD_FLOATS[random.nextInt(ODD_FLOATS.length)]
                : seed / 4.0;
        BigInteger units = field.kind().units(seed);
        switch (field.kind()) {
            case BOOLEAN -> group.append(field.name(), seed > 0);
            case FLOAT -> group.append(field.name(), (float) real);
            case DOUBLE -> group.append(field.name(), real);
            case TEXT -> group.append(field.name(), Kind.text(seed));
            case INT64, UINT64, MILLIS, MICROS -> group.append(field.name(), units.longValue());
            case WIDE_DECIMAL -> {
                byte[] bytes = new byte[13];
                Arrays.setAll(
                        new int[bytes.length],
                        index -> bytes[index] =
                                units.shiftRight(8 * (12 - index)).byteValue());
                group.append(field.name(), Binary.fromConstantByteArray(bytes));
            }
            default -> group.append(field.name(), units.intValue());
        }
    }
}
