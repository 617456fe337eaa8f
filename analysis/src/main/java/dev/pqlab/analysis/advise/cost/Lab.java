package dev.pqlab.analysis.advise.cost;

import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.Tables;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.scan.Planner;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What every estimate and trial shares.
 *
 * @param base the format and codec of every candidate
 * @param columns those that the workload reads, the most read first
 * @param scratch gives the name of a file that is free to write
 */
public record Lab(
        Tables tables,
        ReaderProfile reader,
        Pricing pricing,
        Layout base,
        List<Integer> columns,
        Supplier<Path> scratch) {
    public Workers workers() {
        return tables.workers();
    }

    /** Whether the reader skips single pages. */
    public boolean skipsPages() {
        return reader.uses(Technique.PAGE_INDEX);
    }

    /** A planner that judges min and max as the reader does, if it does. */
    public Planner plannerFor(ScanSpec spec) {
        return new Planner(
                spec, skipsPages() || reader.uses(Technique.ROW_GROUP_STATISTICS) ? reader : ReaderProfile.EARLY);
    }

    /** The same lab for files that have no page index. */
    public Lab withoutPageIndex() {

        return new Lab(
                tables, reader.without(Technique.PAGE_INDEX, Technique.OFFSET_INDEX), pricing, base, columns, scratch);
    }

    public Arrangement arrange(CodedSample sample, RowOrder order) {
        return new Arrangement(sample, order, columns, workers());
    }

    /** How far a scan goes. */
    public enum Depth {
        /** Rows are decoded only as far as that decides what is fetched. Row files need more. */
        FETCH,
        MATCH
    }

    /** Runs a scan from an unopened table. */
    public Trace trace(TableSource source, ScanSpec spec, Depth depth, Scan.Admission admission) {
        Ledger ledger = new Ledger();
        try (Table table = tables.open(source, column -> true, reader, ledger)) {
            Scan scan = new Scan(spec, reader, workers(), null, ledger, admission);
            if (depth == Depth.MATCH) {
                scan.drain(table);
            } else {
                table.scan(scan).forEachRemaining(fetched -> {});
            }
        }
        return ledger.close();
    }

    /** A result for each scan, worked out on all the workers. */
    public <T> List<T> forEachScan(Workload workload, Function<ScanSpec, T> work) {
        List<T> results = new ArrayList<>();
        workers()
                .map(workload.scans().iterator(), workers().threads(), scan -> work.apply(scan.spec()))
                .forEachRemaining(results::add);
        return results;
    }
}
