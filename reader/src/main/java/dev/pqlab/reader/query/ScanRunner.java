package dev.pqlab.reader.query;

import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.plan.FilePlan;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.scan.TopScan;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs one scan from an unopened table, only for what it costs.
 *
 * @param used the columns of a CSV file that get their types worked out
 */
public record ScanRunner(TableOpener tables, Snapshot snapshot, Predicate<String> used, Engine engine) {
    /** How far a scan goes. */
    public enum Depth {
        /** The most that it could fetch is logged, and no data is read. */
        PLAN,
        /**
         * Its requests are logged. Rows are decoded only where they decide what else is fetched. CSV and Avro need
         * MATCH.
         */
        FETCH,
        MATCH
    }

    public ScanRunner(TableOpener tables, Snapshot snapshot, Engine engine) {
        this(tables, snapshot, column -> true, engine);
    }

    /** The plan of each file may be changed before it is followed. Without a change, it also finds rows that an engine would miss. */
    public Trace run(ScanSpec spec, Depth depth, @Nullable UnaryOperator<FilePlan> change) {
        Ledger ledger = new Ledger();
        ledger.add(null, Counter.TABLE_BYTES, snapshot.bytes());
        Scan scan = new Scan(spec, engine, tables.workers(), null, ledger);
        Supplier<Table> open = () -> tables.open(snapshot, used, engine, ledger);
        UnaryOperator<FilePlan> changed = change == null ? plan -> plan : change;
        ScanSpec.TopRows top = spec.top();
        if (top != null && depth != Depth.PLAN) {
            new TopScan(scan, top).run(open, changed);
            return ledger.close();
        }
        try (Table table = open.get()) {
            if (change == null && depth == Depth.MATCH) {
                scan.drain(table);
            } else {
                table.files(scan).forEachRemaining(file -> {
                    FilePlan plan = changed.apply(file.plan());
                    switch (depth) {
                        case PLAN -> file.logMost(plan);
                        case FETCH -> file.logRequestsOf(plan);
                        case MATCH -> scan.drain(file.read(plan));
                    }
                });
            }
        }
        return ledger.close();
    }
}
