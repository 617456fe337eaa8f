package dev.pqlab.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** DuckDB, as an independent reader and writer. */
public final class Duck {
    private Duck() {}

    /** Every value of the first column. */
    public static List<String> run(String sql, Object... arguments) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            if (statement.execute(arguments.length == 0 ? sql : sql.formatted(arguments))) {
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
}
