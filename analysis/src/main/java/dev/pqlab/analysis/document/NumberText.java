package dev.pqlab.analysis.document;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them. */
public final class NumberText {
    private NumberText() {}

    /** One that is not known is a dash. */
    public static String count(@Nullable Long count) {
        return count == null ? "-" : String.format(Locale.ROOT, "%,d", count);
    }

    /** With two significant digits, so that a small share does not show as none. */
    public static String percent(long part, long whole) {
        BigDecimal share = whole == 0
                ? BigDecimal.ZERO
                : BigDecimal.valueOf(part).movePointRight(2).divide(BigDecimal.valueOf(whole), new MathContext(2));
        return part < whole && share.intValue() == 100
                ? "over 99%"
                : share.stripTrailingZeros().toPlainString() + "%";
    }

    /** Bytes in decimal units, to three digits. */
    public static String size(long bytes) {
        BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
        int unit = Math.min(4, (rounded.precision() - rounded.scale() - 1) / 3);
        return rounded.movePointLeft(3 * unit).toPlainString() + " "
                + List.of("bytes", "kB", "MB", "GB", "TB").get(unit);
    }

    /** An estimate, or a weighted sum. */
    public static String size(double bytes) {
        return size(Math.round(bytes));
    }

    /** How many times smaller a cost has become. */
    public static String times(double before, double after) {
        return String.format(Locale.ROOT, "%.2fx", before / after);
    }

    public static String millis(double millis) {
        return String.format(Locale.ROOT, "%,.1f", millis);
    }

    /** An estimate, to two digits. One that is not known is a dash. */
    public static String seconds(@Nullable Double seconds) {
        if (seconds == null) {
            return "-";
        }
        return seconds < 0.995 ? twoDigits(seconds * 1000) + " ms" : twoDigits(seconds) + " s";
    }

    public static String dollars(double dollars) {
        return "$" + twoDigits(dollars);
    }

    private static String twoDigits(double number) {
        return new DecimalFormat("#,##0.############", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(number).round(new MathContext(2)));
    }
}
