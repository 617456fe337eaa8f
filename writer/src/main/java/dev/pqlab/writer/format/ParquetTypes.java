package dev.pqlab.writer.format;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import java.math.BigInteger;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The Parquet type that stores each column type. */
final class ParquetTypes {
    private static final int DIGITS_IN_INT32 = 9;
    private static final int DIGITS_IN_INT64 = 18;

    private ParquetTypes() {}

    static MessageType of(Schema schema) {
        return new MessageType(
                "schema", schema.columns().stream().<Type>map(ParquetTypes::of).toList());
    }

    private static PrimitiveType of(Column column) {
        ColumnType type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> primitive(column, PrimitiveTypeName.BOOLEAN, null, 0);
            case INTEGER -> integer(column);
            case DECIMAL -> decimal(column, type.width());
            case FLOAT ->
                primitive(
                        column,
                        type.width() < Double.SIZE ? PrimitiveTypeName.FLOAT : PrimitiveTypeName.DOUBLE,
                        null,
                        0);
            case TEXT -> primitive(column, PrimitiveTypeName.BINARY, LogicalTypeAnnotation.stringType(), 0);
            case BINARY -> primitive(column, PrimitiveTypeName.BINARY, null, 0);
            case UUID, NESTED -> throw Storable.noSuchType(column, "Parquet");
            case DATE -> primitive(column, PrimitiveTypeName.INT32, LogicalTypeAnnotation.dateType(), 0);
            case TIME ->
                primitive(
                        column,
                        unit(column) == TimeUnit.MILLIS ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64,
                        LogicalTypeAnnotation.timeType(type.utc(), unit(column)),
                        0);
            case TIMESTAMP ->
                primitive(
                        column,
                        PrimitiveTypeName.INT64,
                        LogicalTypeAnnotation.timestampType(type.utc(), unit(column)),
                        0);
        };
    }

    private static PrimitiveType integer(Column column) {
        ColumnType type = column.type();
        if (type.width() > Long.SIZE) {
            return decimal(column, ColumnType.WIDEST_DECIMAL);
        }
        boolean plain = !type.unsigned() && type.width() >= Integer.SIZE;
        return primitive(
                column,
                type.width() > Integer.SIZE ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32,
                plain ? null : LogicalTypeAnnotation.intType(type.width(), !type.unsigned()),
                0);
    }

    private static PrimitiveType decimal(Column column, int digits) {
        LogicalTypeAnnotation meaning =
                LogicalTypeAnnotation.decimalType(column.type().scale(), digits);
        if (digits <= DIGITS_IN_INT64) {
            return primitive(
                    column, digits <= DIGITS_IN_INT32 ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64, meaning, 0);
        }
        return primitive(
                column,
                PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY,
                meaning,
                BigInteger.TEN.pow(digits).bitLength() / Byte.SIZE + 1);
    }

    private static TimeUnit unit(Column column) {
        return switch (column.type().scale()) {
            case 3 -> TimeUnit.MILLIS;
            case 6 -> TimeUnit.MICROS;
            case 9 -> TimeUnit.NANOS;
            default -> throw Storable.noSuchType(column, "Parquet");
        };
    }

    /** Declares the type-defined order: readers older than the library's default for floats would see no min or max. */
    private static PrimitiveType primitive(
            Column column, PrimitiveTypeName storage, @Nullable LogicalTypeAnnotation meaning, int length) {
        return Types.primitive(storage, column.nullable() ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED)
                .as(meaning)
                .length(length)
                .columnOrder(ColumnOrder.typeDefined())
                .named(column.name());
    }
}
