package dev.pqlab.core.convention;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which of a file's values Spark wrote in its legacy calendar. That one is Julian before October 1582, and knows no zone
 * offsets before 1900. Old versions always used it, and newer ones mark a file that does.
 *
 * @param zone where the writer was; UTC if it did not say, and if nothing is legacy
 */
public record SparkCalendar(boolean legacyDates, boolean legacyInt96, String zone) {
    public static final SparkCalendar MODERN = new SparkCalendar(false, false, "UTC");

    private static final String VERSION = "org.apache.spark.version";
    private static final String LEGACY_DATES = "org.apache.spark.legacyDateTime";
    private static final String LEGACY_INT96 = "org.apache.spark.legacyINT96";
    private static final String ZONE = "org.apache.spark.timeZone";
    /** The keys that tell the calendar. */
    public static final Set<String> KEYS = Set.of(VERSION, LEGACY_DATES, LEGACY_INT96, ZONE);

    private static final String FIRST_WITH_MODERN_DATES = "3.0.0";
    private static final String FIRST_WITH_MODERN_INT96 = "3.1.0";

    /** Versions compare as text, as they do in Spark. */
    public static SparkCalendar of(Map<String, String> keys) {
        String version = keys.get(VERSION);
        if (version == null) {
            return MODERN;
        }
        boolean dates = version.compareTo(FIRST_WITH_MODERN_DATES) < 0 || keys.get(LEGACY_DATES) != null;
        boolean int96 = version.compareTo(FIRST_WITH_MODERN_INT96) < 0 || keys.get(LEGACY_INT96) != null;
        return dates || int96 ? new SparkCalendar(dates, int96, requireNonNullElse(keys.get(ZONE), "UTC")) : MODERN;
    }

    /** Whether Spark wrote a file. Its INT96 timestamps are then in UTC, which that type cannot say. */
    public static boolean isSparks(Map<String, String> keys) {
        return keys.containsKey(VERSION) || keys.containsKey(TableMetadata.SPARK);
    }

    public static Map<String, String> keysAmong(Map<String, String> keys) {
        Map<String, String> own = new TreeMap<>(keys);
        own.keySet().retainAll(KEYS);
        return own;
    }

    /** Null if a column's values are stored as they are. */
    public @Nullable Rebase rebaseOf(ColumnType type, boolean int96) {
        boolean dated = type.kind() == ColumnType.Kind.DATE
                || (type.kind() == ColumnType.Kind.TIMESTAMP && type.utc() && type.scale() <= 6);
        return (int96 ? legacyInt96 : legacyDates && dated) ? new Rebase(type, zone) : null;
    }

    /** A copy stays in its files' calendar, which old versions of Spark need. If they differ, it is in the modern one. */
    static final class Merger implements Convention {
        private final Set<SparkCalendar> calendars = new HashSet<>();
        private Map<String, String> first = Map.of();
        private String newest = FIRST_WITH_MODERN_INT96;

        @Override
        public boolean owns(String key) {
            return KEYS.contains(key);
        }

        @Override
        public boolean add(TableMetadata.File file) {
            calendars.add(of(file.keys()));
            first = first.isEmpty() ? keysAmong(file.keys()) : first;
            String version = requireNonNullElse(file.keys().get(VERSION), newest);
            newest = version.compareTo(newest) > 0 ? version : newest;
            return true;
        }

        @Override
        public Map<String, String> merged(Schema table) {
            return calendars.size() > 1 ? Map.of(VERSION, newest) : first;
        }
    }
}
