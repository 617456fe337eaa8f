package dev.pqlab.writer;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.text.ValueText;
import dev.pqlab.core.vector.LongVector;

/** Refusals of values and types that a format would otherwise store as something else. */
final class Storable {
    private Storable() {}

    static void requireNullable(Column column) {
        if (!column.nullable()) {
            throw new UnsupportedDataException("column " + column.name(), "it is declared required, but holds a null");
        }
    }

    /** The value's 64 bits. */
    static long asLong(Column column, LongVector values, int row) {
        if (values.isWide(row) && !column.type().unsigned()) {
            throw tooLarge(column, values, row);
        }
        return values.values()[row];
    }

    /** The value in two's complement, high byte first. */
    static byte[] asFixed(Column column, LongVector values, int row, int length) {
        byte[] digits = new byte[length];
        putFixed(column, values, row, digits, 0, length);
        return digits;
    }

    static void putFixed(Column column, LongVector values, int row, byte[] into, int from, int length) {
        if (values.byteLength(row) > length) {
            throw tooLarge(column, values, row);
        }
        values.putBytes(row, into, from, length);
    }

    private static UnsupportedDataException tooLarge(Column column, LongVector values, int row) {
        return new UnsupportedDataException(
                "column " + column.name(), ValueText.of(column.type(), values, row) + " does not fit " + column.type());
    }

    static UnsupportedDataException noSuchType(Column column, String format) {
        return new UnsupportedDataException(
                "column " + column.name(), "writing " + column.type() + " as " + format + " is not supported");
    }
}
