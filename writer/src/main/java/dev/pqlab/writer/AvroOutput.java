package dev.pqlab.writer;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.convention.AvroSchema;
import dev.pqlab.core.convention.FileMetadata;
import dev.pqlab.core.convention.Rebase;
import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** An Avro container file of flat records. */
public final class AvroOutput implements FormatOutput {
    /** The library would draw a random marker, and no two files would be the same. */
    private static final byte[] SYNC_MARKER = HexFormat.of().parseHex("9f3c71d2a85e04b6c7e1582f6bd0934a");

    private static final int UUID_BYTES = 16;

    private final List<Field> fields = new ArrayList<>();
    private final ByteArrayOutputStream record = new ByteArrayOutputStream();
    private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(record, null);
    private final DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>());

    /**
     * How one column is written.
     *
     * @param type without its null
     * @param nullBranch the place of null in the field's union; -1 if it has none
     * @param valueBranch likewise, of its other type
     */
    private record Field(
            Column column,
            Schema type,
            int nullBranch,
            int valueBranch,
            @Nullable Rebase rebase) {
        static Field of(Column column, Schema declared, SparkCalendar calendar) {
            Schema type = AvroSchema.withoutNull(declared);
            List<Schema> branches = declared.isUnion() ? declared.getTypes() : List.of();
            return new Field(
                    column,
                    type,
                    branches.indexOf(Schema.create(Schema.Type.NULL)),
                    branches.indexOf(type),
                    calendar.rebaseOf(column.type(), false));
        }
    }

    /** A table from Avro keeps the record that it declared. Other columns get the nearest Avro types. */
    public AvroOutput(
            dev.pqlab.core.schema.Schema schema, Map<String, String> metadata, Codec codec, int level, OutputStream out)
            throws IOException {
        Schema like =
                AvroSchema.recordOf(metadata).orElseGet(() -> Schema.createRecord("row", null, null, false, List.of()));
        Schema declared = AvroSchema.withFields(
                like,
                schema.columns().stream().map(column -> fieldOf(column, like)).toList());
        schema.columns()
                .forEach(column -> fields.add(Field.of(
                        column, declared.getFields().get(fields.size()).schema(), SparkCalendar.of(metadata))));
        metadata.forEach((key, value) -> {
            if (!DataFileWriter.isReservedMeta(key) && FileMetadata.suits(key, FileFormat.AVRO)) {
                file.setMeta(key, requireNonNullElse(value, ""));
            }
        });
        file.setCodec(codecOf(codec, level)).create(declared, out, SYNC_MARKER);
    }

    @Override
    public void accept(Batch batch) {
        batch.strips().forEach(strip -> append(strip.get()));
    }

    private void append(Batch flat) {
        FlatVector[] columns = new FlatVector[fields.size()];
        Arrays.setAll(columns, index -> {
            Rebase rebase = fields.get(index).rebase();
            return rebase == null
                    ? flat.column(index).flat()
                    : rebase.write(flat.column(index).flat());
        });
        try {
            for (int row = 0; row < flat.size(); row++) {
                for (int index = 0; index < columns.length; index++) {
                    encode(fields.get(index), columns[index], row, encoder);
                }
                encoder.flush();
                file.appendEncoded(ByteBuffer.wrap(record.toByteArray()));
                record.reset();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() throws IOException {
        file.flush();
    }

    private static void encode(Field field, FlatVector values, int row, BinaryEncoder out) throws IOException {
        Column column = field.column();
        Schema.Type type = field.type().getType();
        int branch = values.isNull(row) ? field.nullBranch() : field.valueBranch();
        if (branch >= 0) {
            out.writeIndex(branch);
        }
        if (values.isNull(row)) {
            Storable.requireNullable(column);
        } else if (values instanceof BytesVector symbols && type == Schema.Type.ENUM) {
            out.writeEnum(field.type().getEnumOrdinal(symbols.text(row)));
        } else if (values instanceof BytesVector bytes && type == Schema.Type.FIXED) {
            out.writeFixed(bytes.data(), bytes.start(row), bytes.length(row));
        } else if (values instanceof BytesVector bytes) {
            out.writeBytes(bytes.data(), bytes.start(row), bytes.length(row));
        } else {
            switch (type) {
                case FLOAT -> out.writeFloat((float) ((DoubleVector) values).values()[row]);
                case DOUBLE -> out.writeDouble(((DoubleVector) values).values()[row]);
                case BOOLEAN -> out.writeBoolean(((LongVector) values).values()[row] != 0);
                case BYTES -> out.writeBytes(((LongVector) values).big(row).toByteArray());
                case FIXED ->
                    out.writeFixed(Storable.asFixed(
                            column, (LongVector) values, row, field.type().getFixedSize()));
                default -> out.writeLong(Storable.asLong(column, (LongVector) values, row));
            }
        }
    }

    private static Schema.Field fieldOf(Column column, Schema like) {
        Schema nearest = typeOf(column);
        Schema.Field declared = like.getField(column.name());
        try {
            return declared != null
                    ? new Schema.Field(declared, declared.schema())
                    : new Schema.Field(
                            column.name(),
                            column.nullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), nearest) : nearest);
        } catch (SchemaParseException e) {
            throw new UnsupportedDataException(
                    "column " + column.name(), "Avro names hold only letters, digits and underscores", e);
        }
    }

    private static Schema typeOf(Column column) {
        ColumnType type = column.type();
        int signedBits = type.unsigned() ? type.width() + 1 : type.width();
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INTEGER ->
                signedBits > Long.SIZE
                        ? logical(LogicalTypes.decimal(ColumnType.WIDEST_DECIMAL, 0), Schema.Type.BYTES)
                        : Schema.create(signedBits > Integer.SIZE ? Schema.Type.LONG : Schema.Type.INT);
            case DECIMAL -> logical(LogicalTypes.decimal(type.width(), type.scale()), Schema.Type.BYTES);
            case FLOAT -> Schema.create(type.width() < Double.SIZE ? Schema.Type.FLOAT : Schema.Type.DOUBLE);
            case TEXT -> Schema.create(Schema.Type.STRING);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case UUID -> LogicalTypes.uuid().addToSchema(Schema.createFixed("uuid", null, null, UUID_BYTES));
            case NESTED -> throw Storable.noSuchType(column, "Avro");
            case DATE -> logical(LogicalTypes.date(), Schema.Type.INT);
            case TIME ->
                switch (type.scale()) {
                    case 3 -> logical(LogicalTypes.timeMillis(), Schema.Type.INT);
                    case 6 -> logical(LogicalTypes.timeMicros(), Schema.Type.LONG);
                    default -> throw Storable.noSuchType(column, "Avro");
                };
            case TIMESTAMP ->
                logical(
                        switch (type.scale()) {
                            case 3 -> type.utc() ? LogicalTypes.timestampMillis() : LogicalTypes.localTimestampMillis();
                            case 6 -> type.utc() ? LogicalTypes.timestampMicros() : LogicalTypes.localTimestampMicros();
                            case 9 -> type.utc() ? LogicalTypes.timestampNanos() : LogicalTypes.localTimestampNanos();
                            default -> throw Storable.noSuchType(column, "Avro");
                        },
                        Schema.Type.LONG);
        };
    }

    private static Schema logical(LogicalType meaning, Schema.Type storage) {
        return meaning.addToSchema(Schema.create(storage));
    }

    private static CodecFactory codecOf(Codec codec, int level) {
        return switch (codec) {
            case UNCOMPRESSED -> CodecFactory.nullCodec();
            case SNAPPY -> CodecFactory.snappyCodec();
            case GZIP -> CodecFactory.deflateCodec(level);
            case ZSTD -> CodecFactory.zstandardCodec(level);
            case LZ4_RAW -> throw new IllegalArgumentException("layouts refuse this codec for Avro");
        };
    }
}
