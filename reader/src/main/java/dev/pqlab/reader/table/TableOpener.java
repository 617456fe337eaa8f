package dev.pqlab.reader.table;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.RememberingStorage;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.format.parquet.DecodedMetadata;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.TableLog;
import dev.pqlab.reader.snapshot.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens snapshots as tables.
 *
 * @param decoded shared by all its reads; null if each starts afresh
 */
public record TableOpener(
        Storage storage, Workers workers, @Nullable DecodedMetadata decoded) {
    public TableOpener(Storage storage, Workers workers) {
        this(storage, workers, null);
    }
    /** Files anywhere, read on all this machine's cores. */
    public static TableOpener local() {
        return new TableOpener(Storage.ANYWHERE, Workers.allCores());
    }

    /** The same, keeping in memory what is read from stores, for work that reads the same bytes again and again. */
    public TableOpener remembering() {
        return new TableOpener(
                new RememberingStorage(storage, Runtime.getRuntime().maxMemory() / 8), workers);
    }

    /** The same, decoding the footer and the indexes of each file only once. The files must not change meanwhile. */
    public TableOpener decodingOnce() {
        return new TableOpener(storage, workers, DecodedMetadata.ofManyReads());
    }

    /** Of a CSV file's columns, only those that pass the test get their types worked out; the others are text. */
    public TableAccess access(Snapshot table, Predicate<String> used, Engine engine, Ledger ledger) {
        return new TableAccess(table, openerOf(table, used, engine), ledger);
    }

    private FileOpener openerOf(Snapshot table, Predicate<String> used, Engine engine) {
        TableLog log = table.log();
        return new FileOpener(
                storage,
                workers,
                table.source(),
                used,
                engine.on(table.format()),
                log == null ? null : log.columns(),
                decoded != null
                        ? decoded
                        : table.files().size() > 1 ? DecodedMetadata.ofOneRead() : DecodedMetadata.none());
    }

    public Table open(Snapshot table, Predicate<String> used, Engine engine, Ledger ledger) {
        return access(table, used, engine, ledger).openWhole();
    }

    /** For a table to look at: every column is typed, and nothing is counted. */
    public TableAccess access(Snapshot table) {
        return access(table, column -> true, ReaderProfile.FULL.engine(), new Ledger());
    }

    public Table open(Snapshot table) {
        return access(table).openWhole();
    }

    /** The snapshot with a folder's columns worked out, so that many scans need not each look at every file. */
    public Snapshot described(Snapshot table, Predicate<String> used) {
        return access(table, used, ReaderProfile.FULL.engine(), new Ledger()).described();
    }

    /** Opens one file of a folder, by its name within it, with the columns that the whole is known to have. Nothing is counted. */
    public Table openMember(TableSource folder, String name, Schema schema, Engine engine) {
        DataFile file = DataFile.of(FileCalls.info(folder.path().resolve(name)), Path.of(name));
        return new MemberTable(
                TableSchema.declared(schema),
                new FileOpener(storage, workers, folder, column -> true, engine, null, DecodedMetadata.none())
                        .open(file, schema, new Ledger()));
    }

    /** Opens one file of a table with its own columns. Nothing is counted. */
    public OpenFile openFile(Snapshot table, DataFile file) {
        return openerOf(table, column -> true, ReaderProfile.FULL.engine()).open(file, new Ledger());
    }

    /** Visits the files in order. Several are opened at once, since a store answers slowly. */
    public void forEachFile(Snapshot table, Consumer<OpenFile> visit) {
        FileOpener opener = openerOf(table, column -> true, ReaderProfile.FULL.engine());
        List<DataFile> files = table.files();
        int together = opener.filesAhead(table);
        for (int from = 0; from < files.size(); from += together) {
            List<DataFile> some = files.subList(from, Math.min(files.size(), from + together));
            Map<Integer, OpenFile> open = new ConcurrentSkipListMap<>();
            try {
                workers.forEach(
                        IntStream.range(0, some.size()).boxed().toList(),
                        index -> open.put(index, opener.open(some.get(index), new Ledger())));
                open.values().forEach(visit);
            } finally {
                open.values().forEach(OpenFile::close);
            }
        }
    }

    public WholeTable rows(Snapshot table) {
        return rows(table, Progress.NONE);
    }

    public WholeTable rows(Snapshot table, Progress progress) {
        return new WholeTable(this, described(table, column -> true), progress);
    }
}
