package dev.pqlab.advisor.recipe;

import dev.pqlab.core.convention.ArrowMessage;
import dev.pqlab.core.convention.TableMetadata;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.avro.util.Utf8;
import org.apache.parquet.io.api.Binary;

/** What Arrow's schema in a footer says beyond the Parquet types. */
final class ArrowKey {
    private static final int USUAL_DECIMAL_BITS = 128;

    private ArrowKey() {}

    /**
     * Empty if Arrow reads the same types without the key. Large and view types count as their plain kinds, from which
     * they differ only in memory.
     *
     * @param inner judges the names and values of the footer keys that the schema holds in its turn
     */
    static Optional<FooterKey> of(String value, BiFunction<String, String, Optional<FooterKey>> inner) {
        return ArrowMessage.decode(value)
                .map(schema -> FooterKey.hardest(Stream.concat(
                        schema.fields().stream().flatMap(field -> meanings(field, field.getName())),
                        schema.keys().entrySet().stream()
                                .flatMap(pair -> inner.apply(pair.getKey(), pair.getValue()).stream())
                                .map(held -> key(held.meaning(), held.portable())))))
                .orElse(Optional.of(FooterKey.unknown(TableMetadata.ARROW, false)));
    }

    private static FooterKey key(String meaning, boolean portable) {
        return new FooterKey(TableMetadata.ARROW, meaning, portable);
    }

    private static Stream<FooterKey> meanings(org.apache.arrow.vector.types.pojo.Field field, String column) {
        List<FooterKey> found = new ArrayList<>();
        if (field.getDictionary() != null) {
            // The categories and their order are those of the dictionary pages, which each engine builds anew.
            found.add(key("the categories of column " + column, false));
        }
        if (!field.getMetadata().isEmpty()) {
            found.add(key("the Arrow extension type or metadata of column " + column, true));
        }
        ArrowType type = field.getType();
        if (type instanceof ArrowType.Timestamp moment
                && moment.getTimezone() != null
                && !moment.getTimezone().matches("(UTC)?")) {
            found.add(key("the time zone of column " + column, true));
        }
        if (!isDefault(type)) {
            boolean portable = switch (type.getTypeID()) {
                case Date, Time, Timestamp, Duration, Decimal, Map, FixedSizeList -> true;
                default -> false;
            };
            found.add(key("the Arrow type of column " + column, portable));
        }
        return Stream.concat(found.stream(), field.getChildren().stream().flatMap(child -> meanings(child, column)));
    }

    private static boolean isDefault(ArrowType type) {
        return switch (type.getTypeID()) {
            case Null, Int, FloatingPoint, Bool, Struct, FixedSizeBinary, List, LargeList -> true;
            case Binary, LargeBinary, BinaryView, Utf8, LargeUtf8, Utf8View -> true;
            // Parquet has no dates in milliseconds and no unit of seconds, so some writers store bare integers.
            case Date -> ((ArrowType.Date) type).getUnit() != DateUnit.MILLISECOND;
            case Time -> ((ArrowType.Time) type).getUnit() != TimeUnit.SECOND;
            case Timestamp -> ((ArrowType.Timestamp) type).getUnit() != TimeUnit.SECOND;
            case Decimal -> ((ArrowType.Decimal) type).getBitWidth() == USUAL_DECIMAL_BITS;
            case Map -> !((ArrowType.Map) type).getKeysSorted();
            default -> false;
        };
    }
}
