package dev.pqlab.reader.profile;

import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.LogEntry;
import dev.pqlab.reader.table.OpenFile;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;

/**
 * How one file of a table is stored. A CSV or Avro file has no row groups and no footer.
 *
 * @param rows with those that have been deleted
 */
public record FileProfile(
        DataFile file, long rows, long rowGroups, long footerBytes, long largestGroupRows, long largestGroupBytes) {
    static FileProfile of(OpenFile open) {
        long rows = open.table().rows(new Ledger());
        if (open.parquet().isEmpty()) {
            return new FileProfile(open.file(), rows, 0, 0, 0, 0);
        }
        Footer footer = open.parquet().get().footer();
        long mostRows = 0;
        long mostBytes = 0;
        for (int index = 0; index < footer.rowGroups(); index++) {
            RowGroup group = footer.rowGroup(index);
            mostRows = Math.max(mostRows, group.getNum_rows());
            mostBytes = Math.max(
                    mostBytes,
                    group.getColumns().stream()
                            .filter(ColumnChunk::isSetMeta_data)
                            .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
                            .sum());
        }
        return new FileProfile(
                open.file(), rows, footer.rowGroups(), open.table().bytes() - footer.offset(), mostRows, mostBytes);
    }

    public long bytes() {
        return file.bytes();
    }

    /** Its partition, as the first so many of its {@code key=value} levels. Empty if it is in none. */
    public String partition(int levels) {
        LogEntry entry = file.contents().entry();
        return entry != null
                ? entry.partition()
                : file.partitionNames().stream()
                        .limit(levels)
                        .map(key -> key + "=" + file.partitions().getOrDefault(key, DataFile.NULL_NAME))
                        .collect(Collectors.joining("/"));
    }
}
