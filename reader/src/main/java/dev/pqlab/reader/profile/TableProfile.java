package dev.pqlab.reader.profile;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.format.parquet.ChunkFacts;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Deletes;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.TableLog;
import dev.pqlab.reader.table.OpenFile;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a table is stored, from its footers and indexes. Only CSV and Avro files are read through, to count their rows.
 */
public final class TableProfile {
    private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
    private final Set<FileFormat> formats = new TreeSet<>(Comparator.comparing(FileFormat::title));
    private final Set<String> writers = new TreeSet<>();
    private final List<FileProfile> files = new ArrayList<>();
    private long bytes;
    private long rows;
    private long rowGroups;

    private @Nullable Logged logged;

    /**
     * What is particular to a table with a log.
     *
     * @param version empty if nothing was ever committed
     * @param deletedRows those that the data files still hold
     */
    public record Logged(TableFormat format, String version, long partitions, long deleteFiles, long deletedRows) {}

    private TableProfile() {}

    /** Profiles the stored columns whose names pass a test. */
    public static TableProfile of(TableOpener tables, Snapshot snapshot, Predicate<String> wanted) {
        TableProfile profile = new TableProfile();
        tables.forEachFile(snapshot, open -> profile.add(open, wanted));
        if (snapshot.kind() != Snapshot.Kind.ONE_FILE) {
            try (Table whole = tables.open(snapshot)) {
                profile.addFolder(snapshot.kind(), whole, wanted);
            }
        }
        TableLog log = snapshot.log();
        if (log != null) {
            profile.logged = new Logged(
                    log.format(),
                    log.version(),
                    snapshot.files().stream()
                            .map(file -> file.logEntry().partition())
                            .filter(name -> !name.isEmpty())
                            .distinct()
                            .count(),
                    snapshot.files().stream()
                            .flatMap(file -> file.deletes().stream())
                            .map(Deletes::name)
                            .distinct()
                            .count(),
                    deletedRows(tables, snapshot));
        }
        return profile;
    }

    /** Deletes may repeat each other, or match no row, so the rows are counted. */
    private static long deletedRows(TableOpener tables, Snapshot snapshot) {
        Ledger ledger = new Ledger();
        try (Table table = tables.open(snapshot.withFiles(snapshot.files().stream()
                .filter(file -> !file.deletes().isEmpty())
                .toList()))) {
            ScanSpec nothing = new ScanSpec(List.of(), List.of(), List.of(), Set.of());
            new Scan(nothing, ReaderProfile.FULL.engine(), tables.workers(), null, ledger).drain(table);
            return table.rows(new Ledger()) - ledger.close().total().known(Counter.ROWS_MATCHED);
        }
    }

    /** Null for plain files. */
    public @Nullable Logged logged() {
        return logged;
    }

    /** Without those that have been deleted. */
    public long liveRows() {
        return rows - (logged == null ? 0 : logged.deletedRows());
    }

    /** Adds what no one file shows: the partition columns, or that the files are families of the same rows. */
    private void addFolder(Snapshot.Kind kind, Table whole, Predicate<String> wanted) {
        if (kind == Snapshot.Kind.COLUMN_FAMILIES) {
            rows = whole.rows(new Ledger());
            columns.clear();
        }
        whole.schema().columns().stream()
                .filter(column -> wanted.test(column.name()) && column.type().kind() != ColumnType.Kind.NESTED)
                .forEach(this::profileOf);
    }

    private void add(OpenFile open, Predicate<String> wanted) {
        Table table = open.table();
        formats.add(open.format());
        FileProfile file = FileProfile.of(open);
        files.add(file);
        bytes += table.bytes();
        rows += file.rows();
        rowGroups += file.rowGroups();
        if (open.parquet().isPresent()) {
            ParquetTable parquet = open.parquet().get();
            writers.add(requireNonNullElse(parquet.footer().createdBy(), "an unnamed writer")
                    .replaceFirst(" *\\(build.*", ""));

            parquet.footer().columns().leaves().stream()
                    .filter(leaf -> wanted.test(leaf.name()))
                    .forEach(leaf -> profileOf(new Column(
                            leaf.name(), leaf.stored().type(), leaf.maxDefinition() > 0, leaf.primitive(), null)));
            String partition = file.partition(Integer.MAX_VALUE);
            ChunkFacts.forEach(
                    parquet,
                    leaf -> wanted.test(leaf.name()),
                    chunk -> profileOf(chunk.leaf().asColumn()).add(chunk, partition));
        } else {

            table.schema().columns().stream()
                    .filter(column -> wanted.test(column.name()))
                    .forEach(this::profileOf);
        }
    }

    private ColumnProfile profileOf(Column column) {
        return columns.computeIfAbsent(column.name(), unused -> new ColumnProfile(column));
    }

    public Collection<ColumnProfile> columns() {
        return columns.values();
    }

    public Optional<ColumnProfile> column(String name) {
        return Optional.ofNullable(columns.get(name));
    }

    /** The titles of its files' formats. */
    public List<String> formatTitles() {
        return formats.stream().map(FileFormat::title).toList();
    }

    public boolean isAllParquet() {
        return formats.equals(Set.of(FileFormat.PARQUET));
    }

    public boolean hasParquet() {
        return formats.contains(FileFormat.PARQUET);
    }

    public Set<String> writers() {
        return writers;
    }

    public long files() {
        return files.size();
    }

    public List<FileProfile> eachFile() {
        return files;
    }

    public long bytes() {
        return bytes;
    }

    /** All that the files hold. */
    public long rows() {
        return rows;
    }

    public long rowGroups() {
        return rowGroups;
    }
}
