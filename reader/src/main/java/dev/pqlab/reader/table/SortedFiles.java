package dev.pqlab.reader.table;

import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.sql.ScanSpec;
import dev.pqlab.core.vector.Batch;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Iterators;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The Parquet files of a folder, open together and each read as it is asked for, to be merged. */
final class SortedFiles implements AutoCloseable {
    private static final int MOST_OPEN = 500;

    /** A file holds about this much for each value of the morsel that it has decoded. */
    private static final int BYTES_PER_VALUE = 16;

    private static final int MOST_VALUES_DECODED = 1 << 21;

    private final TableOpener tables;
    private final List<Table> open = new ArrayList<>();

    SortedFiles(TableOpener tables) {
        this.tables = tables;
    }

    /**
     * Empty unless every file has the folder's columns and says that it is sorted so, and they fit the memory together.
     */
    Optional<List<Iterator<Batch>>> runs(Snapshot folder, Schema schema, String orderBy, long memoryBytes) {
        List<DataFile> files = folder.files();
        long held = 0;
        for (DataFile file : files.size() > MOST_OPEN ? List.<DataFile>of() : files) {
            OpenFile next = tables.openFile(folder, file);
            Table table = next.table();
            open.add(table);
            if (next.parquet().isEmpty()
                    || !orderBy.equals(table.metadata().get(BatchSource.SORTED_BY_KEY))
                    || !table.schema().names().equals(schema.names())
                    || !table.schema().types().equals(schema.types())) {
                return Optional.empty();
            }
            Footer footer = next.parquet().get().footer();
            held += IntStream.range(0, footer.rowGroups())
                            .mapToLong(group -> footer.rowGroup(group).getTotal_byte_size())
                            .max()
                            .orElse(0)
                    + BYTES_PER_VALUE * Math.min(MOST_VALUES_DECODED, footer.rows() * schema.size());
        }
        return open.isEmpty() || held > memoryBytes
                ? Optional.empty()
                : Optional.of(open.stream().map(this::batchesOf).toList());
    }

    private Iterator<Batch> batchesOf(Table table) {
        // A scan that may stop at any time reads nothing ahead.
        Scan scan = new Scan(
                ScanSpec.everything(table.schema()),
                ReaderProfile.FULL.engine(),
                tables.workers(),
                () -> Long.MAX_VALUE,
                new Ledger());
        return Iterators.flatten(Iterators.map(table.scan(scan), morsel -> {
            List<Batch> batches = new ArrayList<>();
            morsel.read(batch -> batches.add(batch.copy()));
            return Iterators.<Batch>draining(batches);
        }));
    }

    @Override
    public void close() {
        open.forEach(Table::close);
    }
}
