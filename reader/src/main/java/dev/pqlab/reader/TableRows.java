package dev.pqlab.reader;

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
import dev.pqlab.reader.avro.AvroTable;
import dev.pqlab.reader.folder.FolderTable;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.parquet.ParquetTable;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All of a table's rows, read afresh each time they are streamed. Each pass also takes their digest. */
public final class TableRows implements BatchSource {
    /** Keys that spell out the columns, which are false once a folder has added or widened any. */
    private static final Set<String> SCHEMA_KEYS = Set.of(
            "ARROW:schema",
            "pandas",
            "org.apache.spark.sql.parquet.row.metadata",
            "parquet.avro.schema",
            "avro.schema",
            "iceberg.schema");
    /** Keys that writers use to describe how they laid out, or which rows they put into, one file. */
    private static final Pattern LAYOUT_KEYS = Pattern.compile(
            "content_defined_chunking|writer\\.model\\.name|parquet\\.(block|page|bloom|dictionary)\\..*|org\\.apache\\.hudi\\.bloomfilter|hoodie_.*|original\\.created\\.by|duckdb\\..*bloom_filter");

    /** How the keys start in which pqlab itself describes a file. */
    private static final String OWN_KEYS = "pqlab.";

    private final Tables tables;
    private final TableSource source;
    private final Progress progress;
    private final Schema schema;
    private final Map<String, String> metadata = new TreeMap<>();
    private final List<String> losses = new ArrayList<>();
    private long knownRows;
    private boolean anyFile;
    private RowDigest lastDigest = new RowDigest();

    TableRows(Tables tables, TableSource source, Progress progress) {
        this.tables = tables;
        this.source = source;
        this.progress = progress;
        try (Table table = open(new Ledger())) {
            schema = table.schema();
            if (table instanceof FolderTable) {
                tables.forEachFile(source, (file, name) -> describe(file));
            } else {
                describe(table);
            }
        }
    }

    private Table open(Ledger ledger) {
        return tables.open(source, column -> true, ReaderProfile.FULL, ledger);
    }

    private void describe(Table file) {
        knownRows = file instanceof AvroTable || knownRows == Progress.UNKNOWN
                ? Progress.UNKNOWN
                : knownRows + file.rows(new Ledger());
        Map<String, String> own = new LinkedHashMap<>(file.metadata());
        own.keySet().removeIf(key -> key.startsWith(OWN_KEYS));
        if (!anyFile) {
            metadata.putAll(own);
        }
        anyFile = true;
        boolean sameColumns = file.schema().names().equals(schema.names())
                && file.schema().types().equals(schema.types());
        for (String key : Stream.concat(own.keySet().stream(), metadata.keySet().stream())
                .distinct()
                .toList()) {
            String reason = LAYOUT_KEYS.matcher(key).matches()
                    ? "it describes the old layout"
                    : SCHEMA_KEYS.contains(key) && !sameColumns
                            ? "it describes other columns than the folder's"
                            : Objects.equals(own.get(key), metadata.get(key))
                                            && own.containsKey(key) == metadata.containsKey(key)
                                    ? null
                                    : "the files disagree on it";
            if (reason != null) {
                metadata.remove(key);
                losses.add("the metadata key " + key + " is dropped: " + reason);
            }
        }
        if (file instanceof ParquetTable parquet) {
            parquet.footer()
                    .unknownLogicalTypes()
                    .forEach(name -> losses.add("column " + name
                            + " has a logical type that is unknown here, and keeps only its stored values"));
        }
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
        return losses.stream().distinct().toList();
    }

    @Override
    public void forEach(Consumer<Batch> consumer) {
        read("Reading", ScanSpec.everything(schema), true, consumer);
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
            Optional<List<Iterator<Batch>>> runs = Files.isDirectory(source.path())
                    ? files.runs(source, schema, orderBy, memoryBytes)
                    : Optional.empty();
            if (runs.isPresent()) {
                source.notes().accept("merging " + runs.get().size() + " sorted file(s) in a stream");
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
        read("Checking", ScanSpec.everything(schema), false, batch -> {});
        return lastDigest;
    }

    private void read(String stage, ScanSpec spec, boolean keep, Consumer<Batch> consumer) {
        RowDigest digest = new RowDigest();
        Ledger ledger = new Ledger();
        progress.begin(stage, knownRows);
        try (Table table = open(ledger)) {
            Scan scan = new Scan(spec, ReaderProfile.FULL, tables.workers(), null, ledger);
            tables.workers()
                    .map(table.scan(scan), scan.window(), morsel -> {
                        List<Batch> kept = new ArrayList<>();
                        scan.read(morsel, slots -> {
                            Batch batch = slots.firstColumns(schema.size());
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
