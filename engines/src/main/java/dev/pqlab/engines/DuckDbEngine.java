package dev.pqlab.engines;

import java.lang.management.ManagementFactory;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** DuckDB in this process. Its bytes are those in its own log of file reads. */
public final class DuckDbEngine implements RealEngine {
    private final Connection connection;

    public DuckDbEngine() {
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        Stream.of(
                        "autoinstall_known_extensions = false",
                        "threads = 1",
                        "enable_external_file_cache = false",
                        "TimeZone = 'UTC'")
                .forEach(setting -> ask("SET " + setting));
    }

    /**
     * Fixes the largest gap across which two reads become one. DuckDB otherwise adapts it to how long its reads take,
     * so its bytes vary from run to run.
     */
    public void fixGap(long bytes) {
        ask("SET parquet_prefetch_column_gap = " + bytes);
    }

    /** Trino's files have no extension, so a folder that has no other is read whole. */
    static String filesOf(Path location) {
        if (!Files.isDirectory(location)) {
            return location.toAbsolutePath().toString();
        }
        try (Stream<Path> paths = Uncheck.get(() -> Files.walk(location, FileVisitOption.FOLLOW_LINKS))) {
            boolean named = paths.anyMatch(path -> path.toString().endsWith(".parquet") && Files.isRegularFile(path));
            return location.toAbsolutePath() + (named ? "/**/*.parquet" : "/**/[!._]*");
        }
    }

    @Override
    public void define(String table, Path location) {
        ask("CREATE OR REPLACE VIEW %s AS FROM read_parquet('%s', hive_types_autocast = false)"
                .formatted(table, filesOf(location)));
    }

    @Override
    public Reading read(String sql) {
        ask("CALL enable_logging('FileSystem')");
        List<String> values = ask(sql);
        ask("CALL disable_logging()");
        String bytes = ask("SELECT coalesce(sum(bytes), 0) FROM duckdb_logs_parsed('FileSystem') WHERE op = 'READ'")
                .get(0);
        ask("CALL truncate_duckdb_logs()");
        return new Reading(Long.parseLong(bytes), values);
    }

    /** What some statements together read of each file. */
    public Map<Path, Long> bytesByFile(List<String> statements) {
        ask("CALL enable_logging('FileSystem')");
        statements.forEach(this::ask);
        ask("CALL disable_logging()");
        List<String> files = ask(
                "SELECT sum(bytes) || ' ' || path FROM duckdb_logs_parsed('FileSystem') WHERE op = 'READ' GROUP BY path");
        ask("CALL truncate_duckdb_logs()");
        return files.stream()
                .map(file -> file.split(" ", 2))
                .collect(Collectors.toMap(file -> Path.of(file[1]), file -> Long.valueOf(file[0])));
    }

    @Override
    public List<String> ask(String sql) {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
        return values;
    }

    @Override
    public List<String> wholeRows(String query) {
        return ask("SELECT answer::VARCHAR FROM (" + query + ") answer");
    }

    /** With one thread, DuckDB works on the caller's. */
    @Override
    public double workSeconds(String sql) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        ask(sql);
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 1e9;
    }

    @Override
    public Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
