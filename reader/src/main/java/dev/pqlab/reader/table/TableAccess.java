package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.Names;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.reader.Technique;
import dev.pqlab.reader.format.csv.Inference;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.join.FamilyTable;
import dev.pqlab.reader.join.Join;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens one snapshot for one read: whole, or only as far as a filter on its partitions needs. */
public final class TableAccess {
    private final Snapshot snapshot;
    private final FileOpener opener;
    private final Ledger ledger;
    private @Nullable SchemaSurvey survey;
    private @Nullable OpenFile onlyFile;

    TableAccess(Snapshot snapshot, FileOpener opener, Ledger ledger) {
        this.snapshot = snapshot;
        this.opener = opener;
        this.ledger = ledger;
        if (snapshot.log() != null) {
            snapshot.log().reads().forEach(ledger.setup("read_table_log")::request);
        }
    }

    private SchemaSurvey survey() {
        if (survey == null) {
            survey = new SchemaSurvey(snapshot, opener, ledger);
        }
        return survey;
    }

    /** The snapshot with its schema, for which every file of a folder is looked at. */
    Snapshot described() {
        return snapshot.kind() != Snapshot.Kind.MANY_FILES || snapshot.schema() != null
                ? snapshot
                : survey().unite(snapshot.files(), snapshot.source().notes());
    }

    public Table openWhole() {
        return switch (snapshot.kind()) {
            case ONE_FILE -> {
                OpenFile file = opener.open(snapshot.files().get(0), ledger);
                onlyFile = file;
                yield snapshot.isCsv() ? withTypedColumns(file.table()) : file.table();
            }
            case MANY_FILES -> withTypedColumns(new SnapshotTable(described(), survey(), Set.of()));
            case COLUMN_FAMILIES -> openFamilies();
        };
    }

    /** The open table, if it is one Parquet file that pqlab's own scan reads. */
    public Optional<ParquetTable> parquet() {
        return Optional.ofNullable(onlyFile).flatMap(OpenFile::parquet);
    }

    /** How a column of the open table came by its type. Only one CSV file alone has more to say than that it was declared. */
    public Inference inference(int column) {
        return onlyFile == null || onlyFile.inferences().isEmpty()
                ? Inference.DECLARED
                : onlyFile.inferences().get(column);
    }

    /**
     * A table that has the columns of only those files whose partition values may match. It holds no file open yet. Empty if no file is ruled out, or if other files could change what the filter means.
     *
     * @param filterOn gives the conditions that a statement puts on some columns alone
     */
    public Optional<Table> openMatching(Function<Schema, ScanSpec> filterOn) {
        // The types of CSV columns rest on the values of all the files.
        if (snapshot.kind() != Snapshot.Kind.MANY_FILES
                || snapshot.schema() != null
                || snapshot.isCsv()
                || !snapshot.source().csv().types().isEmpty()
                || !opener.engine().uses(Technique.PARTITIONS)) {
            return Optional.empty();
        }
        List<DataFile> files = survey().files();
        TableSchema partitions = TableSchema.declared(new Schema(PartitionColumns.of(files)));
        ScanSpec filter = filterOn.apply(partitions.schema());
        DataFile.Contents nothingStored = new DataFile.Contents(new Schema(List.of()), null, null);
        Set<String> ruledOut = files.stream()
                .filter(file -> FileFilter.excludesByPath(filter, partitions, file.with(nothingStored)))
                .map(DataFile::name)
                .collect(Collectors.toSet());
        if (ruledOut.isEmpty()) {
            return Optional.empty();
        }
        List<DataFile> kept =
                files.stream().filter(file -> !ruledOut.contains(file.name())).toList();
        Snapshot narrowed;
        try {
            narrowed = survey().unite(
                            kept.isEmpty() ? files.subList(0, 1) : kept,
                            snapshot.source().notes());
        } catch (UnsupportedDataException unlike) {
            // Files that seem to be of different tables may be linked by those between them.
            return Optional.empty();
        }
        Schema stored = requireNonNull(narrowed.schema()).stored();
        // A stored column takes the place of a partition of its name, and then the path proves nothing.
        boolean overruled = filter.filterSlots().stream()
                .mapToObj(slot -> filter.columns().get(slot).name())
                .anyMatch(name -> stored.names().stream().anyMatch(name::equalsIgnoreCase));
        return overruled ? Optional.empty() : Optional.of(new SnapshotTable(narrowed, survey(), ruledOut));
    }

    /** Throws if a type was given for a column that the table lacks. */
    private Table withTypedColumns(Table table) {
        for (String typed : snapshot.source().csv().types().keySet()) {
            if (!table.schema().names().contains(typed)) {
                table.close();
                throw Names.unknown(
                        "column in --column-type", typed, table.schema().names());
            }
        }
        return table;
    }

    private Table openFamilies() {
        List<Join.Member> families = new ArrayList<>();
        try {
            snapshot.files()
                    .forEach(file -> families.add(new Join.Member(
                            file.name(),
                            opener.open(file, ledger.setup("open_families")).table())));
            return new FamilyTable(families);
        } catch (RuntimeException e) {
            families.forEach(family -> family.table().close());
            throw e;
        }
    }
}
