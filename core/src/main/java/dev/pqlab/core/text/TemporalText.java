package dev.pqlab.core.text;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates, times and timestamps in their ISO 8601 spelling, with a space for the T. */
public final class TemporalText {
    public static final int SECONDS_PER_DAY = 86_400;
    public static final long NANOS_PER_DAY = SECONDS_PER_DAY * 1_000_000_000L;

    /** INT96 counts its days from the start of the Julian period. */
    public static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private static final String TIME = "(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:\\.\\d+)?))?";
    private static final String ZONE = " ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?";
    private static final Pattern TIME_OF_DAY = Pattern.compile(TIME + "(?:Z|\\+00)?");
    private static final Pattern MOMENT =
            Pattern.compile("([+-]?\\d{4,9})[-/](\\d{1,2})[-/](\\d{1,2})(?:[ T]" + TIME + ZONE + ")?");

    private TemporalText() {}

    static String format(ColumnType type, BigInteger units) {
        if (type.kind() == ColumnType.Kind.DATE) {
            return LocalDate.ofEpochDay(units.longValue()).toString();
        }
        BigDecimal seconds = new BigDecimal(units, type.scale());
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        long second = whole.longValue();
        StringBuilder text = new StringBuilder();
        if (type.kind() == ColumnType.Kind.TIMESTAMP) {
            text.append(LocalDate.ofEpochDay(Math.floorDiv(second, SECONDS_PER_DAY)))
                    .append(' ');
            second = Math.floorMod(second, SECONDS_PER_DAY);
        }
        twoDigits(text, second / 3600).append(':');
        twoDigits(text, second / 60 % 60).append(':');
        twoDigits(text, second % 60);
        text.append(seconds.subtract(whole).stripTrailingZeros().toPlainString().substring(1));
        return text.append(type.utc() ? "+00" : "").toString();
    }

    private static StringBuilder twoDigits(StringBuilder text, long number) {
        return text.append(number < 10 ? "0" : "").append(number);
    }

    /** Seconds since 1970 of a date or timestamp, with every digit written, or null if it is neither. */
    public static @Nullable BigDecimal parseMoment(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        try {
            long seconds = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
                            .toEpochDay()
                    * SECONDS_PER_DAY;
            String zone = parts.group(7);
            if (zone != null && !zone.equals("UTC")) {
                seconds -= ZoneOffset.of(zone).getTotalSeconds();
            }
            BigDecimal time = parts.group(4) == null ? BigDecimal.ZERO : secondsOfDay(parts, 4);
            return time == null ? null : time.add(BigDecimal.valueOf(seconds));
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    /** Seconds since midnight, or null if the text is not a time of day. */
    public static @Nullable BigDecimal parseTime(String text) {
        Matcher parts = TIME_OF_DAY.matcher(text);
        return parts.matches() ? secondsOfDay(parts, 1) : null;
    }

    private static @Nullable BigDecimal secondsOfDay(Matcher parts, int hourGroup) {
        int hour = number(parts, hourGroup);
        int minute = number(parts, hourGroup + 1);
        BigDecimal second = new BigDecimal(requireNonNullElse(parts.group(hourGroup + 2), "0"));
        boolean valid = hour < 24 && minute < 60 && second.intValue() < 60;
        return valid ? second.add(BigDecimal.valueOf(hour * 3600L + minute * 60L)) : null;
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }
}
