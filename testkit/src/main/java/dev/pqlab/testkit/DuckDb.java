package dev.pqlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The independent engine that answers and files are checked against. */
public final class DuckDb implements AutoCloseable {
    private final Connection connection;

    public DuckDb() throws SQLException {
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        connection = DriverManager.getConnection("jdbc:duckdb:", offline);
    }

    public void execute(String sql) throws SQLException {
        firstColumn(sql);
    }

    public static String quoted(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    /** Every value of the first column, from a session of its own. The arguments fill the statement's {@code %s}. */
    public static List<String> run(String sql, Object... arguments) throws SQLException {
        try (DuckDb duck = new DuckDb()) {
            return duck.firstColumn(arguments.length == 0 ? sql : sql.formatted(arguments));
        }
    }

    /** As text. Empty for a statement that has no result. */
    public List<String> firstColumn(String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }

    public static void assertSameValues(Path copy, Path original) throws SQLException {
        String rows = "SELECT t::VARCHAR v FROM read_parquet('%s') t ORDER BY v";
        assertThat(run(rows, copy)).isNotEmpty().isEqualTo(run(rows, original));
    }

    /** Queries of a loaded table skip nothing in the file, so its statistics cannot mislead them. */
    public void load(String table, Path file) throws SQLException {
        execute("CREATE OR REPLACE TABLE " + table + " AS FROM " + quoted(file));
    }

    public List<List<Object>> rows(String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    Object value = result.getObject(column);
                    row.add(
                            value instanceof Timestamp
                                    ? result.getObject(column, LocalDateTime.class)
                                    : comparable(value));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static Object comparable(Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue();
        }
        if (value instanceof Number number) {
            return new BigDecimal(number.toString());
        }
        if (value instanceof LocalDate day) {
            return day.atStartOfDay();
        }
        if (value instanceof Instant moment) {
            return LocalDateTime.ofInstant(moment, ZoneOffset.UTC);
        }
        return value == null || value instanceof LocalDateTime ? value : value.toString();
    }

    /** Exact numbers must be equal, and floats within one part in a billion. */
    public static void assertSameRows(
            List<List<Object>> actual, List<List<Object>> expected, boolean ordered, String description) {
        List<List<Object>> values = actual.stream()
                .map(row -> row.stream().map(DuckDb::comparable).toList())
                .toList();
        List<List<Object>> found = ordered ? values : sorted(values);
        List<List<Object>> wanted = ordered ? expected : sorted(expected);
        assertThat(found.size()).as("rows of %s", description).isEqualTo(wanted.size());
        for (int row = 0; row < found.size(); row++) {
            List<Object> mine = found.get(row);
            List<Object> theirs = wanted.get(row);
            boolean same = mine.size() == theirs.size()
                    && IntStream.range(0, mine.size()).allMatch(column -> isSame(mine.get(column), theirs.get(column)));
            assertThat(same)
                    .as("row %d of %s%n  is       %s%n  expected %s", row, description, mine, theirs)
                    .isTrue();
        }
    }

    private static boolean isSame(Object mine, Object theirs) {
        if (mine instanceof BigDecimal exact && theirs instanceof BigDecimal other) {
            return exact.compareTo(other) == 0;
        }
        if (mine instanceof Number number && theirs instanceof Number other) {
            double a = number.doubleValue();
            double b = other.doubleValue();
            return Double.compare(a, b) == 0
                    || (Double.isFinite(b) && Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b)));
        }
        return Objects.equals(mine, theirs);
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        Function<Object, String> key = value -> value instanceof BigDecimal exact
                ? exact.stripTrailingZeros().toPlainString()
                : value instanceof Double real && Double.isFinite(real)
                        ? new BigDecimal(real)
                                .round(new MathContext(7))
                                .stripTrailingZeros()
                                .toPlainString()
                        : String.valueOf(value);
        return rows.stream()
                .map(row -> Map.entry(row.stream().map(key).collect(Collectors.joining("\0")), row))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
