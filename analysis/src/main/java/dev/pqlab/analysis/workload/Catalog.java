package dev.pqlab.analysis.workload;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.Names;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.Locations;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.sql.TableName;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the tables that a statement reads: each one that was given a name, or else a path. */
public record Catalog(Map<String, Path> named, CsvOptions csv, Consumer<String> notes) {
    public List<TableSource> sourcesOf(SqlStatement statement) {
        return statement.tables().stream().map(this::sourceOf).toList();
    }

    private TableSource sourceOf(TableName written) {
        String table = written.name();
        Optional<Path> path = Optional.ofNullable(named.get(table))
                .or(() -> named.entrySet().stream()
                        .filter(entry -> entry.getKey().equalsIgnoreCase(table))
                        .map(Map.Entry::getValue)
                        .findFirst());
        if (path.isEmpty()
                && !written.isPath()
                && FileFormat.ofName(table)
                        .filter(format -> table.contains("."))
                        .isEmpty()) {
            throw named.isEmpty()
                    ? new BadRequestException(
                            "unknown table \"%s\"; pass --table %s=PATH, or write FROM 'path/to/file.parquet'"
                                    .formatted(table, table))
                    : Names.unknown("table", table, named.keySet());
        }
        return new TableSource(path.orElseGet(() -> Locations.of(table)), csv, notes);
    }
}
