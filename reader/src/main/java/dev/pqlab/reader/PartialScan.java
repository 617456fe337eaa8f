package dev.pqlab.reader;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.folder.FolderTable;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The scan of a statement on one table, for its costs alone. The table's companions are not used. */
public record PartialScan(Tables tables, SqlStatement statement, TableSource source, ReaderProfile reader) {
    /**
     * The most that the statement could fetch, from the footers and indexes of Parquet files. It is what a read would
     * fetch if no probe excluded anything, every row that is left matched, and there were no LIMIT.
     */
    public Trace plan() {
        if (statement.tables().size() > 1) {
            throw new BadRequestException(
                    "a join cannot be planned from footers, since what it reads depends on its keys; plan each table's own query");
        }
        if (reader.stock()) {
            throw new BadRequestException("the stock reader cannot plan without reading; spark fetches as it does");
        }
        FolderTable.files(source.path()).stream()
                .filter(file ->
                        FileFormat.ofName(String.valueOf(file.getFileName())).orElse(FileFormat.PARQUET)
                                != FileFormat.PARQUET)
                .findFirst()
                .ifPresent(file -> {
                    throw notParquet(file);
                });
        Ledger ledger = new Ledger();
        if (Files.isDirectory(CompanionFiles.of(source.path()).folder())) {
            ledger.note("the plan is of the file itself; a read may use its indexes, cube or copies instead");
        }
        try (Table table = open(ledger)) {
            table.scan(scanOf(table, ledger)).forEachRemaining(rows -> {
                throw notParquet(source.path());
            });
        }
        Stream.of(Counter.VALUES_READ, Counter.ACCESSES, Counter.VALUES_DECODED, Counter.SEEKS, Counter.ROWS_MATCHED)
                .forEach(counter -> ledger.unobservable(null, counter));
        Trace trace = ledger.close();
        Map<String, Cost> columns = new LinkedHashMap<>();
        trace.columns()
                .forEach((name, cost) ->
                        columns.put(name, cost.without(Counter.VALUES_READ, Counter.ACCESSES, Counter.VALUES_DECODED)));
        return new Trace(
                trace.requests(), trace.skips(), List.of(), columns, trace.total(), trace.setup(), trace.notes());
    }

    private static UnsupportedDataException notParquet(Path file) {
        return new UnsupportedDataException(file.toString(), "only Parquet can be planned without reading it");
    }

    /** Opens the table, as a run of the statement does. */
    public Table open(Ledger ledger) {
        Table table = tables.open(source, statement.mayUse(), reader, ledger);
        ledger.add(null, Counter.TABLE_BYTES, table.bytes());
        return table;
    }

    private Scan scanOf(Table table, Ledger ledger) {
        return new Scan(
                statement.bind(table.schema()).scan(),
                reader,
                tables.workers(),
                null,
                ledger,
                (file, rowGroup, section) -> Scan.Visit.PLAN);
    }
}
