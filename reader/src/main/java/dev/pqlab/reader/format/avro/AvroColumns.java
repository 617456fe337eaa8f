package dev.pqlab.reader.format.avro;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.convention.AvroSchema;
import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.input.MalformedException;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.BinaryDecoder;
import org.jspecify.annotations.Nullable;

/** The columns of an Avro record, and how to decode one record into them. */
final class AvroColumns {
    private final List<org.apache.avro.Schema.Field> fields;
    private final Schema schema;
    /** For each column and then each field of a struct, the positions that lead to it from the record. */
    private final List<List<Integer>> paths = new ArrayList<>();

    private final BitSet unsupported = new BitSet();

    private final SparkCalendar calendar;

    AvroColumns(org.apache.avro.Schema record, SparkCalendar calendar) {
        this.calendar = calendar;
        fields = record.getFields();
        List<Column> columns = new ArrayList<>();
        List<Shape> shapes = new ArrayList<>();
        for (org.apache.avro.Schema.Field field : fields) {
            Optional<Shape> shape = AvroTypes.shapeOf(field.name(), field.schema(), Set.of(record.getFullName()));
            unsupported.set(field.pos(), shape.isEmpty());
            shapes.add(shape.orElse(Shape.leaf(field.name(), Shape.Repetition.OPTIONAL, ColumnType.TEXT)));
            columns.add(column(field.name(), shapes.get(field.pos()), false));
            paths.add(List.of(field.pos()));
        }
        List<Column> inner = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            addFields(columns.get(index), shapes.get(index), List.of(index), inner);
        }
        schema = new Schema(columns, inner);
    }

    private static Column column(String name, Shape shape, boolean parentNullable) {
        return new Column(
                name,
                shape.type() != null ? shape.type() : ColumnType.nested(shape),
                parentNullable || shape.repetition() == Shape.Repetition.OPTIONAL);
    }

    private void addFields(Column parent, Shape shape, List<Integer> path, List<Column> inner) {
        for (int index = 0;
                shape.role() == Shape.Role.STRUCT && index < shape.children().size();
                index++) {
            Shape child = shape.children().get(index);
            Column column = column(parent.name() + "." + child.name(), child, parent.nullable());
            List<Integer> childPath =
                    Stream.concat(path.stream(), Stream.of(index)).toList();
            inner.add(column);
            paths.add(childPath);
            addFields(column, child, childPath, inner);
        }
    }

    Schema schema() {
        return schema;
    }

    boolean isSupported(int source) {
        return !unsupported.get(source);
    }

    /** Decodes records of at most the given size, on one thread. Fields go where the destination says, if anywhere. */
    final class RecordDecoder {
        private final FieldDecoder[] decoders = new FieldDecoder[fields.size()];
        private final int mostBytes;
        private byte[] bytes = {};

        RecordDecoder(IntFunction<@Nullable FlatVector> destination, int mostBytes) {
            this.mostBytes = mostBytes;
            Arrays.setAll(decoders, index -> decoderOf(index, destination));
        }

        void decode(BinaryDecoder in) throws IOException {
            for (FieldDecoder decoder : decoders) {
                decoder.decode(in);
            }
        }

        private FieldDecoder decoderOf(int index, IntFunction<@Nullable FlatVector> destination) {
            org.apache.avro.Schema declared = fields.get(index).schema();
            ColumnType type = schema.column(index).type();
            FlatVector wanted = destination.apply(index);
            FlatVector out = wanted != null ? wanted : FlatVector.of(type, 1);
            FieldDecoder direct = isSupported(index) && calendar.rebaseOf(type, false) == null
                    ? direct(AvroSchema.withoutNull(declared).getType(), Datums.formatOf(type), out)
                    : null;
            if (direct == null) {
                return generic(index, destination);
            }
            List<Boolean> isNull = declared.isUnion()
                    ? declared.getTypes().stream()
                            .map(org.apache.avro.Schema::isNullable)
                            .toList()
                    : List.of();
            return in -> {
                if (wanted == null) {
                    out.clear();
                }
                if (!isNull.isEmpty() && isNull.get(in.readIndex())) {
                    out.appendNull();
                } else {
                    direct.decode(in);
                }
            };
        }

        /** Decodes the common types without making objects. */
        private @Nullable FieldDecoder direct(org.apache.avro.Schema.Type type, ValueFormat format, FlatVector out) {
            return switch (type) {
                case INT -> in -> ((LongVector) out).append(in.readInt());
                case LONG -> in -> ((LongVector) out).append(in.readLong());
                case FLOAT -> in -> ((DoubleVector) out).append(in.readFloat());
                case DOUBLE -> in -> ((DoubleVector) out).append(in.readDouble());
                case STRING, BYTES ->
                    in -> {
                        long length = in.readLong();
                        if (length < 0 || length > mostBytes) {
                            throw new MalformedException(
                                    "a value claims " + length + " bytes in a block of " + mostBytes);
                        }
                        bytes = ByteArrays.grow(bytes, (int) length + Long.BYTES, 0);
                        in.readFixed(bytes, 0, (int) length);
                        format.append(bytes, 0, (int) length, out);
                    };
                default -> null;
            };
        }

        private FieldDecoder generic(int index, IntFunction<@Nullable FlatVector> destination) {
            org.apache.avro.Schema declared = fields.get(index).schema();
            GenericDatumReader<@Nullable Object> reader =
                    new GenericDatumReader<>(declared, declared, new GenericData().setFastReaderEnabled(false)) {
                        @Override
                        protected Object newMap(@Nullable Object old, int size) {
                            return new LinkedHashMap<>();
                        }
                    };
            int[] sources = IntStream.range(0, paths.size())
                    .filter(source -> paths.get(source).get(0) == index && destination.apply(source) != null)
                    .toArray();
            List<Consumer<@Nullable Object>> appenders = Arrays.stream(sources)
                    .mapToObj(source -> Datums.appender(
                            schema.column(source).type(), calendar, requireNonNull(destination.apply(source))))
                    .toList();
            return in -> {
                Object datum = reader.read(null, in);
                for (int place = 0; place < sources.length; place++) {
                    int source = sources[place];
                    Object value = datum;
                    for (int position :
                            paths.get(source).subList(1, paths.get(source).size())) {
                        value = value == null ? null : ((IndexedRecord) value).get(position);
                    }
                    appenders.get(place).accept(value);
                }
            };
        }
    }

    @FunctionalInterface
    private interface FieldDecoder {
        void decode(BinaryDecoder in) throws IOException;
    }
}
