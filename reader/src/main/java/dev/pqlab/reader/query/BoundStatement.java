package dev.pqlab.reader.query;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.schema.Shape;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableAccess;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A statement with its tables open. Of a partitioned folder, only the files that may match are looked at, unless the
 * statement needs what the others know.
 */
public final class BoundStatement implements AutoCloseable {
    private final List<TableAccess> accesses = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final Query query;

    /** Takes a snapshot for each of the statement's tables. */
    public BoundStatement(
            TableOpener opener, SqlStatement statement, List<Snapshot> snapshots, Engine engine, Ledger ledger) {
        try {
            BitSet narrowed = new BitSet();
            for (Snapshot snapshot : snapshots) {
                int index = tables.size();
                // Only CSV files ask which columns are used.
                Predicate<String> used = snapshot.isCsv() ? statement.mayUse() : column -> true;
                TableAccess access = opener.access(snapshot, used, engine, ledger);
                Optional<Table> matching = access.openMatching(partitions -> statement.filterOn(index, partitions));
                narrowed.set(index, matching.isPresent());
                accesses.add(access);
                tables.add(matching.orElseGet(access::openWhole));
            }
            Optional<Query> early = narrowed.isEmpty()
                    ? Optional.empty()
                    : statement.bindToSome(schemas()).filter(bound -> !needsAllFiles(bound.scan()));
            if (early.isEmpty()) {
                narrowed.stream()
                        .forEach(index -> tables.set(index, accesses.get(index).openWhole()));
            }
            query = early.orElseGet(() -> statement.bind(schemas()));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        tables.forEach(table -> ledger.add(null, Counter.TABLE_BYTES, table.bytes()));
    }

    private List<Schema> schemas() {
        return tables.stream().map(Table::schema).toList();
    }

    /** Other files decide where {@code _row} starts, which fields a struct has, and the type of a column of only nulls. */
    private static boolean needsAllFiles(ScanSpec scan) {
        return scan.rowNumberSlot() >= 0 || scan.columns().stream().anyMatch(BoundStatement::mayGrow);
    }

    private static boolean mayGrow(Column column) {
        return column.isAlwaysNull()
                || column.shape().meaning() == Shape.Role.STRUCT
                || column.parts().stream().anyMatch(BoundStatement::mayGrow);
    }

    public Query query() {
        return query;
    }

    public Table table(int index) {
        return tables.get(index);
    }

    /** The table, if it is one Parquet file that pqlab's own scan reads. Only such a table has companions. */
    Optional<ParquetTable> parquet(int index) {
        return accesses.get(index).parquet();
    }

    @Override
    public void close() {
        tables.forEach(Table::close);
    }
}
