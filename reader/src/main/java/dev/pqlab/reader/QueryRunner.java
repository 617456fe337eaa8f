package dev.pqlab.reader;

import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.exec.QueryExecution;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.scan.Table;
import java.util.function.Consumer;

/** Runs statements. Each run starts from an unopened table, and nothing is kept from one to the next. */
public record QueryRunner(Tables tables) {
    /** What a run cost, and how far its answer could be compared with another's. */
    public record Outcome(Trace trace, Determinacy determinacy) {}

    /** Takes the rows of an answer, on the thread that started the run. */
    @FunctionalInterface
    public interface Results {
        /** Called once the statement has been bound, before any row. */
        Consumer<Batch> open(Query query);
    }

    public Outcome run(SqlStatement statement, TableSource source, ReaderProfile reader, Results results) {
        Ledger ledger = new Ledger();
        try (Table table = tables.open(source, statement.mayUse(), reader, ledger)) {
            Query query = statement.bind(table.schema());
            ledger.add(null, Counter.TABLE_BYTES, table.bytes());
            Determinacy determinacy =
                    QueryExecution.run(query, table, reader, tables.workers(), ledger, results.open(query));
            return new Outcome(ledger.close(), determinacy);
        }
    }
}
