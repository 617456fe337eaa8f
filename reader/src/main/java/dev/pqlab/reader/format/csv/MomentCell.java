package dev.pqlab.reader.format.csv;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.format.TextStyle;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads a field as a date with an optional time: 2024-03-31, 2024/3/31, 31.03.2024, 3/31/2024, 31-Mar-2024 or
 * March 31, 2024. Reused from field to field.
 */
final class MomentCell {
    /** What {@link #epochDay} gives for a day that does not exist. */
    static final long NO_DAY = Long.MIN_VALUE;

    /** Two-digit years below this are in the 2000s, as in POSIX. */
    private static final int FIRST_YEAR_OF_1900S = 69;

    private static final int ISO_DATE_LENGTH = 10;
    private static final int ISO_SECONDS_LENGTH = 19;

    private static final Map<String, Integer> MONTHS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        for (Month month : Month.values()) {
            MONTHS.put(month.getDisplayName(TextStyle.FULL, Locale.ENGLISH), month.getValue());
            MONTHS.put(month.name().substring(0, 3), month.getValue());
        }
        MONTHS.put("Sept", Month.SEPTEMBER.getValue());
    }

    /** Whether the year came last after two plain numbers, either of which could be the day. */
    boolean orderOpen;

    boolean shortYear;
    boolean isoSpelling;
    boolean hasTime;
    boolean zoned;
    int fractionDigits;
    /** In UTC if zoned, so it may lie outside the day. */
    long nanoOfDay;

    private int year;
    /** If the order is open, these two are as written. */
    private int month;

    private int day;
    private char[] chars = {};
    private int at;
    private int end;
    private int lastDigits;
    /** Neighbouring rows often share their day. */
    private int lastWritten = -1;

    private long lastEpochDay;

    boolean parse(Cell cell) {
        begin(cell);
        if (isPlainIso()) {
            return true;
        }
        nanoOfDay = 0;
        if (!date()) {
            return false;
        }
        hasTime = at < end;
        return !hasTime || ((take('T') || separator()) && time());
    }

    /** Takes the commonest spellings at once: 2024-03-31 and 2024-03-31 23:59:59. Whatever else there is, it leaves unread. */
    private boolean isPlainIso() {
        hasTime = end - at == ISO_SECONDS_LENGTH;
        if ((end - at != ISO_DATE_LENGTH && !hasTime) || chars[at + 4] != '-' || chars[at + 7] != '-') {
            return false;
        }
        int century = pairAt(0);
        int ofCentury = pairAt(2);
        month = pairAt(5);
        day = pairAt(8);
        if ((century | ofCentury | month | (day - 1)) < 0 || (hasTime && !isPlainTime())) {
            return false;
        }
        year = century * 100 + ofCentury;
        isoSpelling = true;
        return true;
    }

    private boolean isPlainTime() {
        int hour = pairAt(11);
        int minute = pairAt(14);
        int second = pairAt(17);
        nanoOfDay = (hour * 3600L + minute * 60L + second) * 1_000_000_000L;
        return (hour | minute | second | (23 - hour) | (59 - minute) | (59 - second)) >= 0
                && (chars[at + 10] == ' ' || chars[at + 10] == 'T')
                && chars[at + 13] == ':'
                && chars[at + 16] == ':';
    }

    /** The two digits at an offset in the field, or -1. */
    private int pairAt(int offset) {
        int tens = chars[at + offset] - '0';
        int ones = chars[at + offset + 1] - '0';
        return (tens * 10 + ones) | (tens | ones | (9 - tens) | (9 - ones)) >> 31;
    }

    /** A time of day alone, with its seconds. */
    boolean parseTime(Cell cell) {
        begin(cell);
        return end - at >= "0:00:00".length() && time() && !zoned;
    }

    long epochDay(boolean dayFirst) {
        boolean swap = orderOpen && dayFirst;
        int actualMonth = swap ? day : month;
        int actualDay = swap ? month : day;
        int written = (year * 100 + actualMonth) * 100 + actualDay;
        if (written != lastWritten) {
            lastWritten = written;
            boolean exists = actualMonth >= 1
                    && actualMonth <= 12
                    && actualDay >= 1
                    && actualDay <= Month.of(actualMonth).length(Year.isLeap(year));
            lastEpochDay = exists ? LocalDate.of(year, actualMonth, actualDay).toEpochDay() : NO_DAY;
        }
        return lastEpochDay;
    }

    private void begin(Cell cell) {
        chars = cell.chars;
        at = cell.start;
        end = cell.end;
        nanoOfDay = 0;
        fractionDigits = 0;
        zoned = false;
        orderOpen = false;
        shortYear = false;
        isoSpelling = false;
    }

    private boolean date() {
        int first = number(4);
        if (lastDigits == 0) {
            month = monthName();
            day = month > 0 && separator() ? number(2) : 0;
            return day > 0 && separator() && lastYear(true);
        }
        char mark = at < end ? chars[at++] : '?';
        if (lastDigits == 3 || (mark != '-' && mark != '/' && mark != '.' && mark != ' ')) {
            return false;
        }
        if (lastDigits == 4) {
            year = first;
            month = number(2);
            day = mark != ' ' && take(mark) ? number(2) : 0;
            isoSpelling = mark == '-';
            return day > 0;
        }
        int second = number(2);
        orderOpen = lastDigits > 0;
        month = orderOpen ? first : monthName();
        day = orderOpen ? second : first;
        // 1.2.24 and 10-11-12 are as likely a version or a code as a date.
        return month > 0 && (!orderOpen || mark != ' ') && take(mark) && lastYear(!orderOpen || mark == '/');
    }

    private boolean lastYear(boolean mayBeShort) {
        year = number(4);
        shortYear = lastDigits == 2;
        year += !shortYear ? 0 : year < FIRST_YEAR_OF_1900S ? 2000 : 1900;
        return lastDigits == 4 || (shortYear && mayBeShort);
    }

    private int monthName() {
        int from = at;
        while (at < end && Character.isLetter(chars[at])) {
            at++;
        }
        return at == from ? 0 : MONTHS.getOrDefault(new String(chars, from, at - from), 0);
    }

    private boolean time() {
        int hour = number(2);
        int minute = lastDigits > 0 && take(':') ? twoDigits() : -1;
        int second = take(':') ? twoDigits() : 0;
        long nanos = 0;
        if (take('.') || take(',')) {
            nanos = number(9);
            fractionDigits = lastDigits;
            for (int digits = lastDigits; digits < 9; digits++) {
                nanos *= 10;
            }
        }
        int offsetMinutes = 0;
        if (at < end) {
            take(' ');
            boolean afternoon = word("PM");
            if (afternoon || word("AM")) {
                hour = hour >= 1 && hour <= 12 ? hour % 12 + (afternoon ? 12 : 0) : -1;
                take(' ');
            }
            offsetMinutes = zone();
        }
        nanoOfDay = (hour * 3600L + (minute - offsetMinutes) * 60L + second) * 1_000_000_000L + nanos;
        return at == end && hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
    }

    private int zone() {
        zoned = word("Z") || word("UTC");
        int from = at;
        int sign = take('+') ? 1 : take('-') ? -1 : 0;
        if (sign == 0) {
            return 0;
        }
        zoned = true;
        int hours = twoDigits();
        int minutes = take(':') || at < end ? twoDigits() : 0;
        at = hours < 0 || hours > 18 || minutes < 0 || minutes > 59 ? from : at;
        return sign * (hours * 60 + minutes);
    }

    private int twoDigits() {
        int value = number(2);
        return lastDigits == 2 ? value : -1;
    }

    private int number(int mostDigits) {
        int value = 0;
        int next = at;
        for (int limit = Math.min(end, at + mostDigits);
                next < limit && chars[next] >= '0' && chars[next] <= '9';
                next++) {
            value = value * 10 + (chars[next] - '0');
        }
        lastDigits = next - at;
        at = next;
        return value;
    }

    private boolean separator() {
        boolean comma = take(',');
        return take(' ') || comma;
    }

    private boolean take(char expected) {
        boolean found = at < end && chars[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean word(String expected) {
        boolean found =
                end - at >= expected.length() && expected.equalsIgnoreCase(new String(chars, at, expected.length()));
        at += found ? expected.length() : 0;
        return found;
    }
}
