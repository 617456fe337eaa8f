package dev.pqlab.core.convention;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.text.TemporalText;
import dev.pqlab.core.vector.FlatVector;
import dev.pqlab.core.vector.LongVector;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.LongUnaryOperator;

/**
 * Moves a column's values between Spark's legacy calendar and the modern one. A value keeps the day and time that it
 * shows in the writer's zone, and so changes its distance from 1970.
 */
public record Rebase(ColumnType type, String zone) {
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final long FIRST_SECOND_OF_1900 =
            LocalDate.of(1900, 1, 1).toEpochDay() * TemporalText.SECONDS_PER_DAY;
    /** A Julian leap day joins the day after it, so timestamps can change order by as much. */
    private static final long MOST_SECONDS_OUT_OF_ORDER = 2L * TemporalText.SECONDS_PER_DAY;

    private boolean isDate() {
        return type.kind() == ColumnType.Kind.DATE;
    }

    private BigInteger unitsPerSecond() {
        return BigInteger.TEN.pow(type.scale());
    }

    /** The least value that is the same in both calendars. */
    private long firstUnmoved() {
        return isDate()
                ? FIRST_GREGORIAN_DAY
                : FIRST_SECOND_OF_1900 * unitsPerSecond().longValueExact();
    }

    /** Whether a value may have been stored as another. */
    public boolean mayMove(Value value) {
        return value.compareTo(bound(Value.of(firstUnmoved() - 1), 1)) <= 0;
    }

    /** The modern value of a stored minimum (direction -1) or maximum (1), moved outward so that it stays a bound. */
    public Value bound(Value stored, int direction) {
        BigInteger units = ((Value.Exact) stored).units();
        BigInteger margin =
                isDate() ? BigInteger.ZERO : unitsPerSecond().multiply(BigInteger.valueOf(MOST_SECONDS_OUT_OF_ORDER));
        BigInteger first = BigInteger.valueOf(firstUnmoved());
        if (units.compareTo(first.add(margin)) >= 0) {
            return stored;
        }
        BigInteger modern = units.compareTo(first) < 0 ? moved(units, this::toModern) : units;
        return new Value.Exact(modern.add(margin.multiply(BigInteger.valueOf(direction))));
    }

    /** Stored values as modern ones; the same vector if none is old enough to move. */
    public FlatVector read(FlatVector stored) {
        return moved((LongVector) stored, this::toModern);
    }

    /** Modern values as they are stored. */
    public FlatVector write(FlatVector modern) {
        return moved((LongVector) modern, this::toLegacy);
    }

    private FlatVector moved(LongVector values, LongUnaryOperator move) {
        long first = firstUnmoved();
        if (!values.hasWide()
                && Arrays.stream(values.values(), 0, values.size()).allMatch(units -> units >= first)) {
            return values;
        }
        LongVector out = new LongVector(values.size());
        for (int row = 0; row < values.size(); row++) {
            if (values.isWide(row) ? values.big(row).signum() < 0 : values.values()[row] < first) {
                out.append(moved(values.big(row), move));
            } else {
                out.append(values, row, 1);
            }
        }
        return out;
    }

    /** The move is of whole seconds. */
    private BigInteger moved(BigInteger units, LongUnaryOperator move) {
        if (isDate()) {
            return BigInteger.valueOf(
                    move.applyAsLong(units.longValue() * TemporalText.SECONDS_PER_DAY) / TemporalText.SECONDS_PER_DAY);
        }
        BigInteger fraction = units.mod(unitsPerSecond());
        long seconds = units.subtract(fraction).divide(unitsPerSecond()).longValue();
        return BigInteger.valueOf(move.applyAsLong(seconds))
                .multiply(unitsPerSecond())
                .add(fraction);
    }

    private Calendar legacyCalendar() {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(isDate() ? "UTC" : zone), Locale.ROOT);
        calendar.clear();
        return calendar;
    }

    private long toModern(long seconds) {
        Calendar legacy = legacyCalendar();
        legacy.setTimeInMillis(seconds * 1000);
        int year = legacy.get(Calendar.ERA) == GregorianCalendar.AD
                ? legacy.get(Calendar.YEAR)
                : 1 - legacy.get(Calendar.YEAR);
        // Counting from the first of the month turns a Julian 29 February into 1 March.
        return LocalDate.of(year, legacy.get(Calendar.MONTH) + 1, 1)
                .plusDays(legacy.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(legacy.get(Calendar.HOUR_OF_DAY), legacy.get(Calendar.MINUTE), legacy.get(Calendar.SECOND))
                .atZone(legacy.getTimeZone().toZoneId())
                .withLaterOffsetAtOverlap()
                .toEpochSecond();
    }

    private long toLegacy(long seconds) {
        Calendar legacy = legacyCalendar();
        ZonedDateTime shown =
                Instant.ofEpochSecond(seconds).atZone(legacy.getTimeZone().toZoneId());
        legacy.set(Calendar.ERA, shown.getYear() > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
        legacy.set(
                shown.getYear() > 0 ? shown.getYear() : 1 - shown.getYear(),
                shown.getMonthValue() - 1,
                shown.getDayOfMonth(),
                shown.getHour(),
                shown.getMinute(),
                shown.getSecond());
        return legacy.getTimeInMillis() / 1000;
    }
}
