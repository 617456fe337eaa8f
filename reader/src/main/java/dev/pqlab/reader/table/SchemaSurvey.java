package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.convention.ArrowMessage;
import dev.pqlab.core.convention.TableMetadata;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.format.csv.Inference;
import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Looks into the files of a folder for the table's columns. It keeps the footers for the scan that follows, which then pays
 * for them. What no scan takes over is logged as the setup step {@code unite_schemas}.
 */
final class SchemaSurvey {

    /** Footers beyond these bytes are read again. The limit is fixed, so that logs do not depend on the heap. */
    private static final long MOST_FOOTER_BYTES = 64 << 20;

    private final Snapshot snapshot;
    private final FileOpener opener;
    private final Map<String, Seen> seen = new HashMap<>();
    private final Map<String, Footer.Stored> footers = new ConcurrentHashMap<>();
    private final Set<String> takenOver = ConcurrentHashMap.newKeySet();

    /** Files with the same columns share one schema. */
    private final Map<Schema, Schema> schemas = new ConcurrentHashMap<>();

    private long footerBytes;

    /** What a look at one file showed, and what it read. */
    private record Seen(DataFile file, List<Inference> inferences, Map<String, String> durationUnits, Ledger reads) {}

    private record Look(Seen seen, Optional<Footer.Stored> footer) {}

    SchemaSurvey(Snapshot snapshot, FileOpener opener, Ledger ledger) {
        this.snapshot = snapshot;
        this.opener = opener;
        ledger.setup("unite_schemas")
                .atClose(setup -> snapshot.files().stream()
                        .map(DataFile::name)
                        .filter(name -> !takenOver.contains(name))
                        .map(seen::get)
                        .filter(Objects::nonNull)
                        .forEach(each -> setup.attach(each.reads())));
    }

    /** All the files, with what has been seen of them. Those whose partition values are in doubt are looked at. */
    List<DataFile> files() {
        look(snapshot.files().stream().filter(DataFile::hasDoubtfulPartition).toList(), each -> {});
        return snapshot.files().stream()
                .map(file -> Optional.ofNullable(seen.get(file.name()))
                        .map(Seen::file)
                        .orElse(file))
                .toList();
    }

    /** The snapshot with the columns of some of its files, and of all its partitions. */
    Snapshot unite(List<DataFile> chosen, Consumer<String> notes) {
        SharedColumns oneTable = new SharedColumns(snapshot.path(), notes);
        SchemaUnion union = new SchemaUnion();
        look(chosen, each -> {
            Schema columns = requireNonNull(each.file().contents().columns());
            oneTable.add(each.file(), columns);
            union.add(each.file().name(), columns, each.inferences(), each.durationUnits());
        });
        List<DataFile> files = files();
        return new Snapshot(
                snapshot.source(), snapshot.kind(), files, union.withPartitions(PartitionColumns.of(files)));
    }

    /** Hands over what each file shows, in order. No file is looked at twice. */
    private void look(List<DataFile> files, Consumer<Seen> visit) {

        Iterator<Look> looks = opener.workers()
                .map(
                        files.stream()
                                .filter(file -> !seen.containsKey(file.name()))
                                .toList()
                                .iterator(),
                        filesAhead(),
                        this::look);
        files.forEach(file -> visit.accept(seen.computeIfAbsent(file.name(), unused -> keep(looks.next()))));
    }

    private Look look(DataFile file) {
        Ledger reads = new Ledger();
        try (OpenFile open = opener.open(file, reads)) {
            Map<String, String> keys = open.table().metadata();
            DataFile.Contents contents = new DataFile.Contents(
                    schemas.computeIfAbsent(open.table().schema(), same -> same),
                    open.parquet().map(parquet -> parquet.footer().rows()).orElse(null),
                    null);
            return new Look(
                    new Seen(
                            file.asWrittenWith(keys).with(contents),
                            open.inferences(),
                            ArrowMessage.durationUnits(keys.get(TableMetadata.ARROW)),
                            reads),
                    open.parquet().map(parquet -> parquet.footer().stored()));
        }
    }

    private Seen keep(Look look) {
        look.footer()
                .filter(footer -> footerBytes + footer.heldBytes() <= MOST_FOOTER_BYTES)
                .ifPresent(footer -> {
                    footerBytes += footer.heldBytes();
                    footers.put(look.seen().file().name(), footer);
                });
        return look.seen();
    }

    int filesAhead() {
        return opener.filesAhead(snapshot);
    }

    FileOpener opener() {
        return opener;
    }

    /** Opens a file for the scan. If its footer was kept, the reading of it moves to the given ledger. Threads may share it. */
    OpenFile open(DataFile file, Schema types, Ledger ledger) {
        Footer.Stored footer = footers.remove(file.name());
        if (footer == null) {
            return opener.open(file, types, ledger);
        }
        takenOver.add(file.name());
        ledger.attach(requireNonNull(seen.get(file.name())).reads());

        return opener.reopen(file, footer);
    }
}
