package dev.pqlab.reader.format.csv;

import static dev.pqlab.core.text.TemporalText.NANOS_PER_DAY;

import dev.pqlab.core.function.Casts;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.ColumnType.Kind;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.vector.BytesVector;
import dev.pqlab.core.vector.DoubleVector;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import dev.pqlab.reader.csv.CsvOptions;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.math.BigInteger;
import java.util.Set;

/** Appends one column's fields to a vector. One thread's own. */
final class FieldReader {
    /** Nanoseconds this many days from 1970 still fit a long. */
    private static final long DAYS_IN_LONG_NANOS = 100_000;

    private final ColumnFormat format;
    private final ColumnType type;
    private final Set<String> nullWords;
    private final boolean nullWordsCanParse;
    private final boolean hasEmptyText;
    private final long nanosPerUnit;
    private final NumberCell number = new NumberCell(true);
    private final MomentCell moment = new MomentCell();
    private byte[] ascii = {};

    /** Unless the file has empty text, {@code ""} is null just as an empty field is. */
    FieldReader(ColumnFormat format, CsvOptions options, boolean hasEmptyText) {
        this.format = format;
        this.type = format.type();
        this.nullWords = options.nullWords();
        this.hasEmptyText = hasEmptyText;
        nullWordsCanParse = options.hasOwnNullWords();
        nanosPerUnit = (long) Math.pow(10, 9 - type.scale());
    }

    /** Returns false if the field is no value of the column's type. */
    boolean append(Cell cell, FlatVector out) {
        if (!type.isBytes()) {
            cell.trim();
        }
        if (cell.isEmpty() && !(type.isBytes() && cell.quoted && hasEmptyText)) {
            out.appendNull();
        } else if (type.kind() == Kind.BINARY) {
            out.append(Casts.parse(cell.toString(), type));
        } else if (type.isBytes()) {
            appendText(cell, (BytesVector) out);
        } else if (nullWordsCanParse && nullWords.contains(cell.toString())) {
            out.appendNull();
        } else if (!(type.isNumber() ? appendNumber(cell, out) : appendMoment(cell, out))) {
            return appendSlowly(cell, out);
        }
        return true;
    }

    private void appendText(Cell cell, BytesVector out) {
        int length = cell.end - cell.start;
        if (ascii.length < length + Long.BYTES) {
            ascii = ByteArrays.grow(ascii, length + Long.BYTES, 0);
        }
        int all = 0;
        for (int i = 0; i < length; i++) {
            char letter = cell.chars[cell.start + i];
            ascii[i] = (byte) letter;
            all |= letter;
        }
        if (all < 0x80) {
            out.append(ascii, 0, length);
        } else {
            out.append(cell.toString());
        }
    }

    private boolean appendNumber(Cell cell, FlatVector out) {
        if (!number.parse(cell, format.decimalMark())) {
            return false;
        }
        if (type.kind() == Kind.FLOAT && type.width() == Double.SIZE) {
            ((DoubleVector) out).append(number.toDouble(cell, format.decimalMark()));
            return true;
        }
        int digits = type.kind() == Kind.DECIMAL ? type.width() : type.unsigned() ? 0 : (type.width() - 1) * 3 / 10;
        if (type.kind() == Kind.FLOAT
                || !number.fitsLong(type.scale())
                || number.wholeDigits + number.decimals > digits) {
            return false;
        }
        ((LongVector) out).append(number.units());
        return true;
    }

    private boolean appendMoment(Cell cell, FlatVector out) {
        boolean parsed = type.isDated() ? moment.parse(cell) : type.kind() == Kind.TIME && moment.parseTime(cell);
        long day = !parsed || nanosPerUnit == 0
                ? MomentCell.NO_DAY
                : type.isDated() ? moment.epochDay(format.dayFirst()) : 0;
        if (day == MomentCell.NO_DAY) {
            return false;
        }
        LongVector longs = (LongVector) out;
        if (type.kind() == Kind.DATE) {
            longs.append(day + Math.floorDiv(moment.nanoOfDay, NANOS_PER_DAY));
        } else if (Math.abs(day) < DAYS_IN_LONG_NANOS) {
            longs.append(Math.floorDiv(day * NANOS_PER_DAY + moment.nanoOfDay, nanosPerUnit));
        } else {
            longs.append(BigInteger.valueOf(day)
                    .multiply(BigInteger.valueOf(NANOS_PER_DAY / nanosPerUnit))
                    .add(BigInteger.valueOf(Math.floorDiv(moment.nanoOfDay, nanosPerUnit))));
        }
        return true;
    }

    private boolean appendSlowly(Cell cell, FlatVector out) {
        String text = cell.toString();
        if (nullWords.contains(text)) {
            out.appendNull();
            return true;
        }
        if (type.isNumber() && number.parse(cell, format.decimalMark())) {
            text = NumberCell.plain(cell, format.decimalMark());
        } else if (type.isNumber() && format.decimalMark() == ',' && text.contains(".")) {
            return false;
        }
        Value value = Casts.parse(text, type);
        out.append(value);
        return value != null;
    }
}
