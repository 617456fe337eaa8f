package dev.pqlab.reader;

import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.sql.Query;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.sql.TableName;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.reader.companion.CompanionShelf;
import dev.pqlab.reader.companion.IndexedTable;
import dev.pqlab.reader.companion.RollUp;
import dev.pqlab.reader.companion.Routing;
import dev.pqlab.reader.exec.QueryExecution;
import dev.pqlab.reader.join.Join;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Determinacy;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Trace;
import dev.pqlab.reader.parquet.ParquetTable;
import dev.pqlab.reader.scan.Morsel;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs statements. Each run starts from unopened tables, and nothing is kept from one to the next. */
public record QueryRunner(Tables tables) {
    /**
     * What a run cost, and how far its answer could be compared with another's.
     *
     * @param scans what was asked of each of the statement's tables
     */
    public record Outcome(Query query, Trace trace, Determinacy determinacy, Map<Integer, ScanSpec> scans) {}

    /** Takes the rows of an answer, on the thread that started the run. */
    @FunctionalInterface
    public interface Results {
        /** Called once the statement has been bound, before any row. */
        Consumer<Batch> open(Query query);
    }

    public Outcome run(SqlStatement statement, TableSource source, ReaderProfile reader, Results results) {
        return run(statement, List.of(source), reader, results);
    }

    /** Takes a source for each of the statement's tables. */
    public Outcome run(SqlStatement statement, List<TableSource> sources, ReaderProfile reader, Results results) {
        Ledger ledger = new Ledger();
        List<Table> open = new ArrayList<>();
        try {
            sources.forEach(source -> open.add(tables.open(source, statement.mayUse(), reader, ledger)));
            Query query = statement.bind(open.stream().map(Table::schema).toList());
            open.forEach(table -> ledger.add(null, Counter.TABLE_BYTES, table.bytes()));
            Run run = new Run(reader, ledger, results.open(query), open);
            return sources.size() == 1 ? alone(query, sources.get(0), run) : joined(query, statement, sources, run);
        } finally {
            open.forEach(Table::close);
        }
    }

    /** What one run has at hand. The open tables start with the statement's own, and are all closed when it ends. */
    private record Run(ReaderProfile reader, Ledger ledger, Consumer<Batch> results, List<Table> open) {
        boolean uses(Technique technique) {
            return reader.uses(technique);
        }
    }

    private Optional<CompanionShelf> shelfOf(Table table, TableSource source, Run run) {
        CompanionFiles files = CompanionFiles.of(source.path());
        return table instanceof ParquetTable parquet && Files.isDirectory(files.folder())
                ? Optional.of(new CompanionShelf(tables.storage(), files, parquet, run.reader(), run.ledger()))
                : Optional.empty();
    }

    private Table indexed(Table table, TableSource source, Run run) {
        return shelfOf(table, source, run)
                .filter(shelf -> run.uses(Technique.BITMAP_INDEX))
                .<Table>map(IndexedTable::new)
                .orElse(table);
    }

    private Outcome alone(Query query, TableSource source, Run run) {
        Table own = run.open().get(0);
        Optional<CompanionShelf> shelf = shelfOf(own, source, run);
        Optional<RollUp.Rolled> rolled = shelf.filter(unused -> run.uses(Technique.CUBE))
                .flatMap(beside -> RollUp.of(query, beside, run.ledger()));
        Optional<Table> other = rolled.map(RollUp.Rolled::cube)
                .or(() -> shelf.filter(unused -> run.uses(Technique.REPLICAS))
                        .flatMap(beside -> Routing.cheapestCopy(
                                query,
                                beside,
                                new Scan(query.scan(), run.reader(), tables.workers(), null, run.ledger()))));
        other.ifPresent(run.open()::add);
        Table table = other.orElseGet(() -> indexed(own, source, run));
        Determinacy determinacy = execute(rolled.map(RollUp.Rolled::query).orElse(query), table::scan, run);
        return new Outcome(query, run.ledger().close(), determinacy, Map.of(0, query.scan()));
    }

    private Outcome joined(Query query, SqlStatement statement, List<TableSource> sources, Run run) {
        List<Join.Member> members = new ArrayList<>();
        List<Integer> tableOfSlot =
                new ArrayList<>(Collections.nCopies(query.scan().width(), 0));
        List<Integer> ownSources = new ArrayList<>(query.scan().sources());
        for (int index = 0, first = 0;
                index < sources.size();
                first += run.open().get(index++).schema().sources()) {
            TableName name = statement.tables().get(index);
            boolean aliased = !name.qualifier().equals(name.name());
            members.add(new Join.Member(
                    name.isPath() && !aliased ? sources.get(index).name() : name.qualifier(),
                    indexed(run.open().get(index), sources.get(index), run)));
            for (int slot = 0; slot < ownSources.size(); slot++) {
                if (query.scan().sources().get(slot) >= first) {
                    tableOfSlot.set(slot, index);
                    ownSources.set(slot, query.scan().sources().get(slot) - first);
                }
            }
        }
        Map<Integer, ScanSpec> scans = new TreeMap<>();
        ScanSpec spec = new ScanSpec(
                query.scan().columns(),
                ownSources,
                query.scan().filter(),
                query.scan().outputs());
        Determinacy determinacy =
                execute(query, scan -> new Join(members, scan.of(spec), tableOfSlot, scans).morsels(), run);
        return new Outcome(query, run.ledger().close(), determinacy, scans);
    }

    private Determinacy execute(Query query, Function<Scan, Iterator<Morsel>> rows, Run run) {
        return QueryExecution.run(query, rows, run.reader(), tables.workers(), run.ledger(), run.results());
    }
}
