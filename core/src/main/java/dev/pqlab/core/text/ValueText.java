package dev.pqlab.core.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.core.vector.RunVector;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The one spelling of each value, in results and in CSV files. It is the same on every JDK and in every locale. */
public final class ValueText {
    private ValueText() {}

    /** The text of a row that is not null. */
    public static String of(ColumnType type, FlatVector values, int row) {
        return switch (type.kind()) {
            case BOOLEAN -> ((LongVector) values).values()[row] != 0 ? "true" : "false";
            case INTEGER, DECIMAL -> number((LongVector) values, row, type.scale());
            case FLOAT -> floating(((DoubleVector) values).values()[row], type.width());
            case TEXT -> ((BytesVector) values).text(row);
            case BINARY -> escaped(((BytesVector) values).bytes(row));
            case UUID -> {
                ByteBuffer bits = ByteBuffer.wrap(((BytesVector) values).bytes(row));
                yield new UUID(bits.getLong(), bits.getLong()).toString();
            }
            case NESTED -> ValueJson.text(type, values, row);
            case DATE, TIME, TIMESTAMP -> TemporalText.format(type, ((LongVector) values).big(row));
        };
    }

    public static String of(ColumnType type, @Nullable Value value) {
        return value == null ? "NULL" : of(type, RunVector.of(type, value, 1).single(), 0);
    }

    private static String number(LongVector values, int row, int scale) {
        if (values.isWide(row)) {
            return new BigDecimal(values.big(row), scale).toPlainString();
        }
        long units = values.values()[row];
        return scale == 0
                ? Long.toString(units)
                : BigDecimal.valueOf(units, scale).toPlainString();
    }

    private static String floating(double number, int bits) {
        String shortest =
                bits == Double.SIZE ? NumberOutput.toString(number, true) : NumberOutput.toString((float) number, true);
        int mark = shortest.indexOf('E');
        if (mark < 0) {
            return shortest;
        }
        int exponent = Integer.parseInt(shortest.substring(mark + 1));
        if (exponent < -4 || exponent > 15) {
            return String.format(
                    Locale.ROOT, "%se%+03d", shortest.substring(0, mark).replaceFirst("\\.0$", ""), exponent);
        }
        BigDecimal plain = new BigDecimal(shortest).stripTrailingZeros();
        return plain.setScale(Math.max(1, plain.scale())).toPlainString();
    }

    /** Printable ASCII as it is, and every other byte as {@code \xNN}. */
    private static String escaped(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte value : bytes) {
            if (value >= ' ' && value <= '~' && value != '\\') {
                text.append((char) value);
            } else {
                text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(value));
            }
        }
        return text.toString();
    }

    /** The binary value that a text spells: {@code \xNN} is one byte, and the rest is its own UTF-8. */
    public static byte[] unescaped(byte[] text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length);
        for (int at = 0; at < text.length; ) {
            boolean escape = at + 3 < text.length
                    && text[at] == '\\'
                    && text[at + 1] == 'x'
                    && HexFormat.isHexDigit(text[at + 2])
                    && HexFormat.isHexDigit(text[at + 3]);
            bytes.write(
                    escape
                            ? HexFormat.fromHexDigit(text[at + 2]) << 4 | HexFormat.fromHexDigit(text[at + 3])
                            : text[at]);
            at += escape ? 4 : 1;
        }
        return bytes.toByteArray();
    }
}
