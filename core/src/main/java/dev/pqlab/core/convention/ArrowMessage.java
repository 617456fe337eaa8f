package dev.pqlab.core.convention;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.vector.NestedEncoding;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Arrow's schema as a file's metadata holds it: a message in Base64. The library's own reading refuses decimals of 32 and
 * 64 bits, which pyarrow writes, so the fields are walked here.
 */
public record ArrowMessage(List<Field> fields, Map<String, String> keys) {
    private static final int CONTINUATION = -1;

    /** Empty unless the text is such a message. Throws if it has a type that is newer than the library. */
    public static Optional<ArrowMessage> decode(@Nullable String text) {
        return read(text, schema -> {
            // A damaged message can point many times at the same field. A sound one has fewer fields than bytes.
            AtomicInteger fieldsLeft = new AtomicInteger(schema.getByteBuffer().limit());
            return new ArrowMessage(
                    IntStream.range(0, schema.fieldsLength())
                            .mapToObj(index -> fieldOf(schema.fields(index), 0, fieldsLeft))
                            .toList(),
                    pairs(schema.customMetadataLength(), schema::customMetadata));
        });
    }

    /** The units of the columns that are durations, as in "seconds". Parquet stores those as plain integers. */
    public static Map<String, String> durationUnits(@Nullable String text) {
        return read(
                        text,
                        schema -> IntStream.range(0, schema.fieldsLength())
                                .mapToObj(schema::fields)
                                .filter(field -> field.typeType() == Type.Duration)
                                .collect(Collectors.toMap(
                                        field -> field.name(),
                                        field -> TimeUnit.name(((Duration) field.type(new Duration())).unit())
                                                        .toLowerCase(Locale.ROOT)
                                                + "s")))
                .orElse(Map.of());
    }

    private static <T> Optional<T> read(@Nullable String text, Function<org.apache.arrow.flatbuf.Schema, T> reader) {
        if (text == null) {
            return Optional.empty();
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text));
            bytes.position(bytes.getInt(0) == CONTINUATION ? Long.BYTES : Integer.BYTES);
            return Optional.of(reader.apply((org.apache.arrow.flatbuf.Schema)
                    Message.getRootAsMessage(bytes).header(new org.apache.arrow.flatbuf.Schema())));
        } catch (UnsupportedDataException newer) {
            throw newer;
        } catch (RuntimeException notAMessage) {
            return Optional.empty();
        }
    }

    private static Field fieldOf(org.apache.arrow.flatbuf.Field field, int depth, AtomicInteger fieldsLeft) {
        if (depth > NestedEncoding.DEEPEST_NESTING || fieldsLeft.decrementAndGet() < 0) {
            throw new IllegalArgumentException("the schema has no end");
        }
        org.apache.arrow.flatbuf.DictionaryEncoding ids = field.dictionary();
        DictionaryEncoding dictionary = ids == null
                ? null
                : new DictionaryEncoding(
                        ids.id(),
                        ids.isOrdered(),
                        ids.indexType() == null
                                ? null
                                : new ArrowType.Int(
                                        ids.indexType().bitWidth(),
                                        ids.indexType().isSigned()));
        return new Field(
                field.name(),
                new FieldType(
                        field.nullable(),
                        typeOf(field),
                        dictionary,
                        pairs(field.customMetadataLength(), field::customMetadata)),
                IntStream.range(0, field.childrenLength())
                        .mapToObj(index -> fieldOf(field.children(index), depth + 1, fieldsLeft))
                        .toList());
    }

    private static ArrowType typeOf(org.apache.arrow.flatbuf.Field field) {
        if (field.typeType() == Type.Decimal) {
            Decimal decimal = (Decimal) field.type(new Decimal());
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
        }
        try {
            return ArrowType.getTypeForField(field);
        } catch (UnsupportedOperationException e) {
            throw new UnsupportedDataException(
                    "column " + field.name(),
                    "its Arrow type is newer than pqlab, and a copy could change it; write the file with pyarrow's store_schema=False",
                    e);
        }
    }

    private static Map<String, String> pairs(int count, IntFunction<KeyValue> pairAt) {
        Map<String, String> pairs = new TreeMap<>();
        IntStream.range(0, count)
                .mapToObj(pairAt)
                .forEach(pair -> pairs.put(pair.key(), requireNonNullElse(pair.value(), "")));
        return pairs;
    }

    String encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Uncheck.run(() ->
                MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), new Schema(fields, keys)));
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
