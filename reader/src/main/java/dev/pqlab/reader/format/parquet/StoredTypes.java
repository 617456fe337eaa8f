package dev.pqlab.reader.format.parquet;

import dev.pqlab.core.convention.SparkCalendar;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.decode.StoredType;
import dev.pqlab.reader.decode.ValueFormat;
import dev.pqlab.reader.input.MalformedException;
import java.util.Map;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** What each Parquet primitive means. One whose meaning is unknown is read as it is stored. */
final class StoredTypes {
    private static final int INT96_BYTES = 12;
    private static final int NANOSECOND_DIGITS = 9;
    private static final int MOST_DECIMAL_DIGITS = 1000;

    private StoredTypes() {}

    /** The keys are the file's. They tell whether Spark wrote it, and in which calendar. */
    static StoredType of(PrimitiveType primitive, Map<String, String> keys) {
        StoredType stored = of(primitive);
        boolean int96 = stored.format() == ValueFormat.INT96;
        ColumnType type =
                int96 && SparkCalendar.isSparks(keys) ? ColumnType.timestamp(NANOSECOND_DIGITS, true) : stored.type();
        return new StoredType(
                type, stored.format(), stored.width(), SparkCalendar.of(keys).rebaseOf(type, int96));
    }

    private static StoredType of(PrimitiveType primitive) {
        LogicalTypeAnnotation meaning = primitive.getLogicalTypeAnnotation();
        return switch (primitive.getPrimitiveTypeName()) {
            case BOOLEAN -> new StoredType(ColumnType.BOOLEAN, ValueFormat.BOOLEAN, 1);
            case INT32 -> integer(meaning, ColumnType.INT, ValueFormat.INT32, ValueFormat.UINT32);
            case INT64 -> integer(meaning, ColumnType.BIGINT, ValueFormat.INT64, ValueFormat.UINT64);
            case INT96 ->
                new StoredType(ColumnType.timestamp(NANOSECOND_DIGITS, false), ValueFormat.INT96, INT96_BYTES);
            case FLOAT -> new StoredType(ColumnType.FLOAT, ValueFormat.FLOAT, Float.BYTES);
            case DOUBLE -> new StoredType(ColumnType.DOUBLE, ValueFormat.DOUBLE, Double.BYTES);
            case BINARY -> bytes(meaning, StoredType.VARIABLE);
            case FIXED_LEN_BYTE_ARRAY -> bytes(meaning, primitive.getTypeLength());
        };
    }

    private static StoredType integer(
            @Nullable LogicalTypeAnnotation meaning, ColumnType plain, ValueFormat signed, ValueFormat unsigned) {
        ColumnType type = plain;
        if (meaning instanceof IntLogicalTypeAnnotation integer) {
            type = ColumnType.integer(integer.getBitWidth(), !integer.isSigned());
        } else if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            type = decimal(decimal);
        } else if (meaning instanceof DateLogicalTypeAnnotation) {
            type = ColumnType.DATE;
        } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
            type = ColumnType.time(digits(time.getUnit()), time.isAdjustedToUTC());
        } else if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            type = ColumnType.timestamp(digits(timestamp.getUnit()), timestamp.isAdjustedToUTC());
        }
        return new StoredType(type, type.unsigned() ? unsigned : signed, plain.width() / Byte.SIZE);
    }

    private static StoredType bytes(@Nullable LogicalTypeAnnotation meaning, int width) {
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return new StoredType(decimal(decimal), ValueFormat.DECIMAL_BYTES, width);
        }
        if (meaning instanceof Float16LogicalTypeAnnotation) {
            return new StoredType(ColumnType.floating(Short.SIZE), ValueFormat.FLOAT16, width);
        }
        boolean text = meaning instanceof StringLogicalTypeAnnotation
                || meaning instanceof EnumLogicalTypeAnnotation
                || meaning instanceof JsonLogicalTypeAnnotation;
        return new StoredType(
                text
                        ? ColumnType.TEXT
                        : meaning instanceof UUIDLogicalTypeAnnotation ? ColumnType.UUID : ColumnType.BINARY,
                ValueFormat.BYTES,
                width);
    }

    private static ColumnType decimal(DecimalLogicalTypeAnnotation decimal) {
        if (decimal.getPrecision() > MOST_DECIMAL_DIGITS) {
            throw new MalformedException(
                    "a decimal claims " + decimal.getPrecision() + " digits; the limit is " + MOST_DECIMAL_DIGITS);
        }
        return ColumnType.decimal(decimal.getPrecision(), decimal.getScale());
    }

    private static int digits(TimeUnit unit) {
        return unit == TimeUnit.MILLIS ? 3 : unit == TimeUnit.MICROS ? 6 : NANOSECOND_DIGITS;
    }
}
