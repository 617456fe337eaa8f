package dev.pqlab.core.function;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Value;
import dev.pqlab.core.text.TemporalText;
import dev.pqlab.core.vector.LongVector;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.stream.LongStream;

/** Moves between stored dates or timestamps and the calendar. Timestamps are taken as written; UTC ones in UTC. */
final class Calendar {
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private Calendar() {}

    /** Whole seconds since 1970 of a date or timestamp argument, or since midnight of a time. */
    static long seconds(ColumnType type, Call.Row row, int argument) {
        LongVector values = (LongVector) row.vector(argument);
        if (values.isWide(row.index()) || type.scale() >= POWERS_OF_TEN.length) {
            return seconds(type, new Value.Exact(row.big(argument)));
        }
        long units = values.values()[row.index()];
        return type.kind() == ColumnType.Kind.DATE
                ? Math.multiplyExact(units, TemporalText.SECONDS_PER_DAY)
                : Math.floorDiv(units, POWERS_OF_TEN[type.scale()]);
    }

    static long seconds(ColumnType type, Value value) {
        return Types.magnitude(type, ((Value.Exact) value).units())
                .setScale(0, RoundingMode.FLOOR)
                .longValueExact();
    }

    static LocalDate day(long seconds) {
        return LocalDate.ofEpochDay(Math.floorDiv(seconds, TemporalText.SECONDS_PER_DAY));
    }

    static long midnight(LocalDate day) {
        return day.toEpochDay() * TemporalText.SECONDS_PER_DAY;
    }
}
