package dev.pqlab.reader.format.csv;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.IntStream;

/** Reads field after field as a number, with a given decimal mark and the other mark between thousands. */
final class NumberCell {
    static final int DIGITS_IN_LONG = 18;
    static final int DIGITS_EXACT_IN_DOUBLE = 15;

    private static final int SHORTEST_PHONE_NUMBER = 8;
    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, DIGITS_IN_LONG)
            .mapToDouble(power -> Math.pow(10, power))
            .toArray();

    private static final char MINUS_SIGN = (char) 0x2212;
    /**
     * No-break spaces and the typographic apostrophe, which locales put between thousands. A plain space is as likely
     * in a phone number.
     */
    private static final String THOUSANDS_SPACES = new String(new char[] {0xA0, 0x202F, 0x2019});

    int wholeDigits;
    int decimals;
    boolean grouped;
    boolean exponent;
    /** All the digits as one integer, if they fit. */
    private long units;

    private boolean negative;

    private final boolean takesCodes;

    /** Codes, such as 00501 and +4915112345, are numbers only in a column that is known to hold numbers. */
    NumberCell(boolean takesCodes) {
        this.takesCodes = takesCodes;
    }

    /** Whether the field is a number. */
    boolean parse(Cell cell, char mark) {
        char[] chars = cell.chars;
        int end = cell.end;
        int at = cell.start;
        negative = chars[at] == '-' || chars[at] == MINUS_SIGN;
        at += negative || chars[at] == '+' ? 1 : 0;
        int first = at;
        units = 0;
        at = digits(chars, at, end);
        wholeDigits = at - first;
        grouped = false;
        while (at < end
                && (chars[at] == (mark == '.' ? ',' : '.')
                        || (chars[at] > '~' && THOUSANDS_SPACES.indexOf(chars[at]) >= 0))) {
            int groupEnd = digits(chars, at + 1, end);
            if (groupEnd - at != 4 || wholeDigits == 0 || (!grouped && wholeDigits > 3)) {
                return false;
            }
            grouped = true;
            wholeDigits += 3;
            at = groupEnd;
        }
        decimals = 0;
        if (at < end && chars[at] == mark) {
            int afterMark = at + 1;
            at = digits(chars, afterMark, end);
            decimals = at - afterMark;
        }
        exponent = at < end;
        boolean phoneNumber =
                chars[cell.start] == '+' && wholeDigits >= SHORTEST_PHONE_NUMBER && first + wholeDigits == end;
        boolean code = phoneNumber || (wholeDigits > 1 && chars[first] == '0');
        return wholeDigits + decimals > 0
                && (!code || (takesCodes && !grouped))
                && (!exponent || isExponent(chars, at, end));
    }

    private int digits(char[] chars, int from, int end) {
        int at = from;
        long value = units;
        for (; at < end && chars[at] >= '0' && chars[at] <= '9'; at++) {
            value = value * 10 + (chars[at] - '0');
        }
        units = value;
        return at;
    }

    private static boolean isExponent(char[] chars, int from, int end) {
        int at = from + (from + 1 < end && (chars[from + 1] == '-' || chars[from + 1] == '+') ? 2 : 1);
        boolean valid = (chars[from] == 'e' || chars[from] == 'E') && at < end && end - at <= 3;
        for (; valid && at < end; at++) {
            valid = chars[at] >= '0' && chars[at] <= '9';
        }
        return valid;
    }

    /** Whether {@link #units} is the field just parsed, in units of this scale. */
    boolean fitsLong(int scale) {
        return !exponent && decimals == scale && wholeDigits + decimals <= DIGITS_IN_LONG;
    }

    long units() {
        return negative ? -units : units;
    }

    /** The double nearest to the field just parsed. */
    double toDouble(Cell cell, char mark) {
        if (exponent || wholeDigits + decimals > DIGITS_EXACT_IN_DOUBLE) {
            return Double.parseDouble(plain(cell, mark));
        }
        double size = (double) units / POWERS_OF_TEN[decimals];
        return negative ? -size : size;
    }

    /**
     * Whether the field just parsed keeps every digit as a DOUBLE: the nearest one, printed in its shortest form or to
     * as many digits, is the same number. Long integers never count, since sums of them would not be exact.
     */
    boolean fitsDouble(Cell cell, char mark) {
        int digits = wholeDigits + decimals;
        if (!exponent && (digits <= DIGITS_EXACT_IN_DOUBLE || decimals == 0)) {
            return digits <= DIGITS_EXACT_IN_DOUBLE;
        }
        if (fitsLong(decimals)) {
            // The common case without BigDecimal: a double lies within half of the last digit.
            double near = units / POWERS_OF_TEN[decimals];
            double miss = Math.fma(-near, POWERS_OF_TEN[decimals], (double) units) + (units - (long) (double) units);
            double spacing = Math.ulp(near) * POWERS_OF_TEN[decimals];
            if (Math.abs(Math.IEEEremainder(miss, spacing)) < 0.499 && Math.ulp(near * 1.001) == Math.ulp(near)) {
                return true;
            }
        }
        BigDecimal written = new BigDecimal(plain(cell, mark));
        double nearest = toDouble(cell, mark);
        return Double.isFinite(nearest)
                && (written.compareTo(new BigDecimal(NumberOutput.toString(nearest, true))) == 0
                        || written.compareTo(new BigDecimal(nearest, new MathContext(written.precision()))) == 0);
    }

    /** The field as SQL spells a number. */
    static String plain(Cell cell, char mark) {
        StringBuilder plain = new StringBuilder();
        for (int at = cell.start; at < cell.end; at++) {
            char letter = cell.chars[at] == MINUS_SIGN ? '-' : cell.chars[at];
            if (letter == mark || (letter <= '~' && letter != '.' && letter != ',')) {
                plain.append(letter == mark ? '.' : letter);
            }
        }
        return plain.toString();
    }
}
