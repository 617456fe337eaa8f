package dev.pqlab.analysis.inspect;

import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.Tables;
import dev.pqlab.reader.csv.CsvTable;
import dev.pqlab.reader.join.FamilyTable;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.parquet.ChunkFacts;
import dev.pqlab.reader.parquet.ParquetTable;
import dev.pqlab.reader.scan.Table;
import java.nio.file.Files;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * How a table is stored, from its footers and indexes. Only CSV and Avro files are read through, to count their rows.
 */
public final class TableProfile {
    private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
    private final Set<String> formats = new TreeSet<>();
    private final Set<String> writers = new TreeSet<>();
    private long files;
    private long bytes;
    private long rows;
    private long rowGroups;

    private TableProfile() {}

    /** Profiles the stored columns whose names pass a test. */
    public static TableProfile of(Tables tables, TableSource source, Predicate<String> wanted) {
        TableProfile profile = new TableProfile();
        tables.forEachFile(source, (table, name) -> profile.add(table, wanted));
        if (Files.isDirectory(source.path())) {
            try (Table whole = tables.open(source)) {
                profile.addFolder(whole, wanted);
            }
        }
        return profile;
    }

    /** Adds what no one file shows: the partition columns, or that the files are families of the same rows. */
    private void addFolder(Table whole, Predicate<String> wanted) {
        if (whole instanceof FamilyTable) {
            rows = whole.rows(new Ledger());
            columns.clear();
        }
        whole.schema().columns().stream()
                .filter(column -> wanted.test(column.name()) && column.type().kind() != ColumnType.Kind.NESTED)
                .forEach(this::profileOf);
    }

    private void add(Table table, Predicate<String> wanted) {
        files++;
        bytes += table.bytes();
        rows += table.rows(new Ledger());
        if (table instanceof ParquetTable parquet) {
            formats.add("Parquet");
            writers.add(Objects.requireNonNullElse(parquet.footer().createdBy(), "an unnamed writer")
                    .replaceFirst(" *\\(build.*", ""));
            rowGroups += parquet.footer().rowGroups();
            parquet.footer().columns().leaves().stream()
                    .filter(leaf -> wanted.test(leaf.name()))
                    .forEach(leaf -> profileOf(leaf.asColumn()));
            ChunkFacts.forEach(
                    parquet,
                    leaf -> wanted.test(leaf.name()),
                    chunk -> profileOf(chunk.leaf().asColumn()).add(chunk));
        } else {
            formats.add(table instanceof CsvTable ? "CSV" : "Avro");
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

    public Set<String> formats() {
        return formats;
    }

    public boolean hasParquet() {
        return !writers.isEmpty();
    }

    public Set<String> writers() {
        return writers;
    }

    public long files() {
        return files;
    }

    public long bytes() {
        return bytes;
    }

    public long rows() {
        return rows;
    }

    public long rowGroups() {
        return rowGroups;
    }
}
