package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static java.util.Objects.requireNonNull;

import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.experiment.Experiment;
import dev.pqlab.analysis.experiment.Findings;
import dev.pqlab.core.expression.Junction;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.format.RecordFile;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The reads of one view of an experiment: the usual table of their costs, and their page maps. */
final class ViewReads {
    private final Findings findings;
    private final Experiment.View view;
    private final List<ReadLog> logs;

    /** Reads that would have the same labels are shown once. */
    ViewReads(Findings findings, Experiment.View view) {
        this.findings = findings;
        this.view = view;
        Set<List<String>> shown = new HashSet<>();
        logs = view.reads().stream()
                .map(findings::log)
                .filter(log -> shown.add(List.of(log.query(), log.layout(), readerOf(log))))
                .toList();
    }

    Block costs() {
        DataTable<ReadLog> table = new DataTable<>(logs);
        if (varies(ReadLog::query)) {
            boolean byFilter = logs.stream().map(this::filterOf).distinct().count()
                    == logs.stream().map(ReadLog::query).distinct().count();
            table.text(byFilter ? "Filter" : "Query", byFilter ? this::filterOf : ReadLog::query);
            CostText.addColumns(table, List.of(Counter.ROWS_MATCHED));
        }
        if (varies(ReadLog::layout) || !varies(ReadLog::query)) {
            table.text("Layout", ReadLog::layout);
        }
        table.text("Reader", this::readerOf);
        if (view.pageMap()) {
            table.figure("Filter pages skipped", this::filterPagesSkipped);
        }
        CostText.addColumns(table, List.of(Counter.VALUES_READ));
        Integer decimals = view.gainDecimals();
        if (decimals != null) {
            table.figure("Gain", log -> {
                ReadLog baseline = logs.stream()
                        .filter(each -> each.query().equals(log.query()))
                        .findFirst()
                        .orElseThrow();
                return CostText.gain(baseline, log, Counter.VALUES_READ, decimals);
            });
        }
        CostText.addColumns(table, List.of(Counter.ACCESSES));
        CostText.addColumns(table, CostText.PHYSICAL);
        return table;
    }

    private boolean varies(Function<ReadLog, String> part) {
        return logs.stream().map(part).distinct().count() > 1;
    }

    /** A statement that was only scanned has no one filter. */
    private ScanSpec scanOf(ReadLog log) {
        return findings.answers().containsKey(log.query())
                ? findings.answer(log.query()).query().scan()
                : new ScanSpec(
                        List.of(), List.of(), List.of(new ScanSpec.Conjunct(Junction.TRUE, log.query())), Set.of());
    }

    private String filterOf(ReadLog log) {
        return scanOf(log).filter().isEmpty()
                ? "(none)"
                : ScanSpec.sqlOf(scanOf(log).filter());
    }

    /** Every reader scans a row file in the same way, unless it fetches rows by their offsets. */
    private String readerOf(ReadLog log) {
        boolean rowFile = requireNonNull(findings.experiment().layouts().get(log.layout()))
                        .layout()
                        .format()
                != FileFormat.PARQUET;
        return rowFile
                        && findings.experiment().readers().size() > 1
                        && !log.trace().setup().containsKey(RecordFile.OFFSETS_STEP)
                ? "row scan"
                : log.reader();
    }

    private String filterPagesSkipped(ReadLog log) {
        long read = 0;
        long total = 0;
        for (int slot : scanOf(log).filterSlots().stream().toArray()) {
            Cost cost = log.trace()
                    .columns()
                    .getOrDefault(scanOf(log).columns().get(slot).name(), new Cost(Map.of()));
            Long pagesRead = cost.get(Counter.PAGES_READ);
            Long pages = cost.get(Counter.PAGES_TOTAL);
            if (pagesRead == null || pages == null) {
                return count(null);
            }
            read += pagesRead;
            total += pages;
        }
        return count(total - read) + " of " + count(total);
    }

    Block pageMaps() {
        return new Block.PageMaps(logs.stream()
                .map(log -> PageMapText.of(
                        (varies(ReadLog::query) ? log.query() + ", " : "") + log.layout() + ", " + log.reader(),
                        log.trace(),
                        PageMapText.Medium.TERMINAL))
                .toList());
    }
}
