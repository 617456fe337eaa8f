package dev.pqlab.advisor.draw;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.text.TemporalText;
import java.math.BigInteger;
import java.time.LocalDate;

/** Counts the calendar months of a date or timestamp type from the start of year 0. */
public record Months(ColumnType type) {
    private static final long LAST_DAY = LocalDate.of(9999, 1, 1).toEpochDay();
    private static final long FIRST_DAY = LocalDate.of(2, 1, 1).toEpochDay();

    /** The type's units in one day. */
    public BigInteger day() {
        return type.kind() == ColumnType.Kind.DATE
                ? BigInteger.ONE
                : BigInteger.TEN.pow(type.scale()).multiply(BigInteger.valueOf(TemporalText.SECONDS_PER_DAY));
    }

    /** The month that holds a moment, or the nearest in the years of four digits. */
    public long of(BigInteger units) {
        BigInteger days = units.subtract(units.mod(day())).divide(day());
        LocalDate date = LocalDate.ofEpochDay(days.max(BigInteger.valueOf(FIRST_DAY))
                .min(BigInteger.valueOf(LAST_DAY))
                .longValue());
        return date.getYear() * 12L + date.getMonthValue() - 1;
    }

    public BigInteger start(long month) {
        return day().multiply(BigInteger.valueOf(
                LocalDate.of(0, 1, 1).plusMonths(month).toEpochDay()));
    }
}
