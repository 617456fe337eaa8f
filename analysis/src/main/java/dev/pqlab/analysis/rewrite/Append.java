package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.convention.RowLabels;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.VersionedTables;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.core.store.FileInfo;
import dev.pqlab.core.store.Staging;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.Optional;

/** Adds rows to a folder as one more Parquet file. It is there whole or not at all, and two at once both land. */
public record Append(Rewrite rewrite) {
    /** Returns the new file. */
    public Path run(Snapshot input, Layout layout, Path folder) {
        input.destinationApart(folder);
        VersionedTables.requirePlain(folder);
        Optional<Schema> held = formOf(folder).map(form -> form.file().schema());
        CsvOptions csv = input.source().csv().withTypes(BatchTypes.of(rewrite.tables(), input, held));
        WholeTable rows = rewrite.tables()
                .rows(input.readAs(csv), rewrite.progress())
                // In a folder, pandas reads only an index that is stored.
                .storingLabels(labels -> labels.named()
                        || held.filter(schema -> schema.names().contains(labels.name()))
                                .isPresent());
        rows.losses().forEach(input.source().notes());
        return run(rows, layout, folder);
    }

    public Path run(BatchSource batch, Layout layout, Path folder) {
        if (layout.format() != FileFormat.PARQUET
                || layout.fileRows() != null
                || !layout.companions().isEmpty()) {
            throw new BadRequestException("a batch is appended as one Parquet file, with no index, cube or copies");
        }
        BatchSource rows = formOf(folder).map(form -> form.imposedOn(batch)).orElse(batch);
        return new Destination(folder)
                .append(
                        staging -> rewrite.run(rows, layout.asFolder(), staging.content()),
                        () -> formOf(folder).ifPresent(form -> form.unitedWith(rows.schema())));
    }

    /** Empty if the folder has no file yet. */
    private Optional<FolderForm> formOf(Path folder) {
        FileInfo found = FileCalls.info(folder);
        if (found.exists() && !found.isFolder()) {
            throw new StorageException(folder, "is a file, and batches are appended to a folder");
        }
        if (FileCalls.entriesOf(folder).stream()
                .allMatch(entry -> FileCalls.isHidden(entry) && !entry.endsWith(Staging.UNFINISHED))) {
            return Optional.empty();
        }
        Path first = Snapshot.of(folder).files().get(0).path();
        if (!folder.equals(first.getParent())
                || !FileFormat.ofName(first.toString()).equals(Optional.of(FileFormat.PARQUET))) {
            throw new StorageException(
                    folder,
                    "holds " + folder.relativize(first)
                            + "; batches are appended only to a folder of Parquet files with no folders in it");
        }
        WholeTable rows = rewrite.tables().rows(Snapshot.of(first)).storingLabels(RowLabels::named);
        return Optional.of(new FolderForm(folder, String.valueOf(first.getFileName()), rows));
    }
}
