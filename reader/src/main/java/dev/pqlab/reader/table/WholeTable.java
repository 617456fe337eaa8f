package dev.pqlab.reader.table;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.core.convention.RowLabels;
import dev.pqlab.core.expression.ColumnRef;
import dev.pqlab.core.expression.Condition;
import dev.pqlab.core.expression.InSet;
import dev.pqlab.core.expression.ValueSet;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.vector.RowDigest;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All of a table's rows, read afresh each time they are streamed. Each pass also takes their digest. */
public final class WholeTable implements BatchSource {
    /** The rows of one take up to about 16 MB, and all of them together may take an eighth of the heap. */
    private static final int MOST_MORSELS_KEPT =
            (int) Math.max(1, Runtime.getRuntime().maxMemory() / 8 / (16 << 20));

    private final TableOpener tables;
    private final Snapshot snapshot;
    private final Progress progress;
    private final TableDescription description;
    private final @Nullable RowLabels labels;
    private final Schema schema;
    private final Map<String, String> metadata;
    private final long knownRows;
    private RowDigest lastDigest = new RowDigest();

    WholeTable(TableOpener tables, Snapshot snapshot, Progress progress) {
        this(tables, snapshot, progress, new TableDescription(tables, snapshot), null);
    }

    private WholeTable(
            TableOpener tables,
            Snapshot snapshot,
            Progress progress,
            TableDescription description,
            @Nullable RowLabels labels) {
        this.tables = tables;
        this.snapshot = snapshot;
        this.progress = progress;
        this.description = description;
        this.labels = labels;
        schema = labels == null ? description.schema() : labels.addedTo(description.schema());
        metadata = description.metadata().keys(schema, labels);
        knownRows = description.rows();
    }

    /** Empty unless the table labels some rows by their positions alone, so that a copy could lose those labels. */
    public Optional<RowLabels> labelsByPosition() {
        return labels == null ? description.metadata().labels() : Optional.empty();
    }

    /** The same rows, with those labels in a column if a test of them says so. */
    public WholeTable storingLabels(Predicate<RowLabels> wanted) {
        return labelsByPosition()
                .filter(wanted)
                .map(stored -> {
                    snapshot.source()
                            .notes()
                            .accept("the pandas index is stored as column " + stored.name()
                                    + ", so that each row keeps its label");
                    return new WholeTable(tables, snapshot, progress, description, stored);
                })
                .orElse(this);
    }

    /** Null unless {@link #storingLabels} has put labels in a column. */
    public @Nullable RowLabels storedLabels() {
        return labels;
    }

    /** With any that have been deleted. {@link Progress#UNKNOWN} if counting them would take a pass. */
    public long knownRows() {
        return knownRows;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    private Table open(Ledger ledger) {
        return tables.open(snapshot, column -> true, ReaderProfile.FULL.engine(), ledger);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    /** The keys and values that hold for the whole table in any layout. */
    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    /** What a copy of these rows will lack, a line each. */
    public List<String> losses() {
        return description.metadata().losses();
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        read("Reading", everything(), true, consumer);
    }

    /** Hands over only the rows with some numbers, and fetches as little else as the files allow. */
    public void forEachAt(ValueSet rowNumbers, Consumer<Batch> consumer) {
        ScanSpec all = ScanSpec.everything(schema).withSlot(ScanSpec.ROW_COLUMN, ScanSpec.ROW_NUMBER);
        Condition chosen = new InSet(new ColumnRef(all.rowNumberSlot(), ColumnType.BIGINT), rowNumbers);
        read(
                "Sampling",
                new ScanSpec(all.columns(), all.sources(), List.of(new ScanSpec.Conjunct(chosen, "")), all.outputs()),
                true,
                consumer);
    }

    @Override
    public boolean withSortedRuns(String orderBy, long memoryBytes, Consumer<List<Iterator<Batch>>> merge) {
        try (SortedFiles files = new SortedFiles(tables)) {
            Optional<List<Iterator<Batch>>> runs =
                    snapshot.kind() != Snapshot.Kind.ONE_FILE && snapshot.log() == null && labels == null
                            ? files.runs(snapshot, schema, orderBy, memoryBytes)
                            : Optional.empty();
            if (runs.isPresent()) {
                snapshot.source()
                        .notes()
                        .accept("merging " + counted(runs.get().size(), "sorted file") + " in a stream");
                progress.begin("Merging", knownRows);
                lastDigest = new RowDigest();
                merge.accept(runs.get().stream()
                        .map(run -> Iterators.map(run, batch -> {
                            lastDigest.accept(batch);
                            return batch;
                        }))
                        .toList());
            }
            return runs.isPresent();
        }
    }

    /** The digest of the latest pass. */
    public RowDigest lastDigest() {
        return lastDigest;
    }

    /** Makes a pass only for its digest. */
    public RowDigest digest() {
        read("Checking", everything(), false, batch -> {});
        return lastDigest;
    }

    private ScanSpec everything() {
        return labels == null ? ScanSpec.everything(schema) : RowLabels.scanOf(description.schema());
    }

    private void read(String stage, ScanSpec spec, boolean keep, Consumer<Batch> consumer) {
        RowDigest digest = new RowDigest();
        Ledger ledger = new Ledger();
        progress.begin(stage, knownRows);
        try (Table table = open(ledger)) {
            Scan scan = new Scan(spec, ReaderProfile.FULL.engine(), tables.workers(), null, ledger);
            tables.workers()
                    .map(
                            table.scan(scan),
                            keep ? Math.min(scan.window(), MOST_MORSELS_KEPT) : scan.window(),
                            morsel -> {
                                List<Batch> kept = new ArrayList<>();
                                scan.read(morsel, slots -> {
                                    Batch batch = labels == null
                                            ? slots.firstColumns(schema.size())
                                            : labels.label(description.schema(), slots);
                                    digest.accept(batch);
                                    progress.advance(batch.size());
                                    if (keep) {
                                        kept.add(batch.copy());
                                    }
                                });
                                return kept;
                            })
                    .forEachRemaining(batches -> batches.forEach(consumer));
        }
        lastDigest = digest;
    }
}
