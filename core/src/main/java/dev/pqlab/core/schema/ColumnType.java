package dev.pqlab.core.schema;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a column's values mean.
 *
 * @param width bits of an integer or float; digits of a decimal
 * @param scale digits after the point, of a decimal or of the seconds of a time or timestamp
 * @param unsigned whether an integer is never negative
 * @param utc whether a time or timestamp is in UTC rather than in no zone
 * @param shape the fields of a nested type
 */
public record ColumnType(
        Kind kind,
        int width,
        int scale,
        boolean unsigned,
        boolean utc,
        @Nullable Shape shape) implements Serializable {
    /** Digits that a computed decimal declares. Its values are exact even beyond that. */
    public static final int WIDEST_DECIMAL = 38;

    public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);
    public static final ColumnType INT = integer(32, false);
    public static final ColumnType BIGINT = integer(64, false);
    /** The type of computed integers, which never overflow. */
    public static final ColumnType HUGEINT = integer(128, false);

    public static final ColumnType FLOAT = floating(32);
    public static final ColumnType DOUBLE = floating(64);
    public static final ColumnType TEXT = plain(Kind.TEXT);
    public static final ColumnType BINARY = plain(Kind.BINARY);
    public static final ColumnType UUID = plain(Kind.UUID);
    public static final ColumnType DATE = plain(Kind.DATE);

    /**
     * Floats are held as doubles; text, binary, UUIDs and nested values as bytes; the rest as exact counts of a unit.
     */
    public enum Kind {
        BOOLEAN,
        INTEGER,
        DECIMAL,
        FLOAT,
        TEXT,
        BINARY,
        /** Days since 1970-01-01. */
        DATE,
        /** Fractions of a second since midnight. */
        TIME,
        /** Fractions of a second since 1970-01-01 00:00:00. */
        TIMESTAMP,
        UUID,
        /** A struct, list or map, held as bytes that encode the whole value. */
        NESTED
    }

    public static ColumnType integer(int bits, boolean unsigned) {
        return new ColumnType(Kind.INTEGER, bits, 0, unsigned, false, null);
    }

    public static ColumnType decimal(int digits, int scale) {
        return new ColumnType(Kind.DECIMAL, digits, scale, false, false, null);
    }

    public static ColumnType floating(int bits) {
        return new ColumnType(Kind.FLOAT, bits, 0, false, false, null);
    }

    public static ColumnType time(int scale, boolean utc) {
        return new ColumnType(Kind.TIME, 0, scale, false, utc, null);
    }

    public static ColumnType timestamp(int scale, boolean utc) {
        return new ColumnType(Kind.TIMESTAMP, 0, scale, false, utc, null);
    }

    public static ColumnType nested(Shape shape) {
        return new ColumnType(Kind.NESTED, 0, 0, false, false, shape);
    }

    private static ColumnType plain(Kind kind) {
        return new ColumnType(kind, 0, 0, false, false, null);
    }

    public boolean isExactNumber() {
        return kind == Kind.INTEGER || kind == Kind.DECIMAL;
    }

    public boolean isNumber() {
        return isExactNumber() || kind == Kind.FLOAT;
    }

    public boolean isBytes() {
        return kind == Kind.TEXT || kind == Kind.BINARY;
    }

    public boolean isHeldAsBytes() {
        return isBytes() || kind == Kind.UUID || kind == Kind.NESTED;
    }

    /** Whether values are points on the calendar. */
    public boolean isDated() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    /** The type's name in SQL. */
    @Override
    public String toString() {
        return switch (kind) {
            case INTEGER -> (unsigned ? "UINT" : "INT") + width;
            case DECIMAL -> "DECIMAL(" + width + "," + scale + ")";
            case FLOAT -> width == 64 ? "DOUBLE" : width == 32 ? "FLOAT" : "FLOAT16";
            case TIME, TIMESTAMP -> kind + "(" + scale + ")" + (utc ? " UTC" : "");
            case BOOLEAN, TEXT, BINARY, DATE, UUID -> kind.toString();
            case NESTED -> requireNonNull(shape).meaning().name();
        };
    }
}
