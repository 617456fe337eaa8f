package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.convention.RowLabels;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.io.FileCalls;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.Locations;
import dev.pqlab.core.io.Staging;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.snapshot.VersionedTables;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.PartFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Adds rows to a folder as one more Parquet file. The file is written and checked in a hidden folder, and then linked in
 * under the next free number. So it is there whole or not at all, and two at once both land. A remote folder has it
 * uploaded instead.
 */
public record Append(Rewrite rewrite) {
    /** Returns the new file. */
    public Path run(Snapshot input, Layout layout, Path folder) {
        OutputGuards.requireApart(input, folder);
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
        if (Locations.isRemote(folder)) {
            return upload(rows, layout, folder);
        }
        try (Staging staging = Staging.forAddingTo(folder)) {
            rewrite.run(rows, layout.asFolder(), staging.content());
            Path file = staging.content().resolve(PartFiles.stagedName(0, FileFormat.PARQUET));
            try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            return link(file, rows.schema(), folder);
        } catch (IOException e) {
            throw new StorageException(folder, e);
        }
    }

    /** Taking the next number also proves that no batch has landed since the columns were compared. */
    private Path link(Path batch, Schema schema, Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        while (true) {
            int next = PartFiles.nextNumber(folder);
            requireAlike(schema, folder);
            Path part = folder.resolve(PartFiles.name(next, FileFormat.PARQUET));
            try {
                return Files.createLink(part, batch);
            } catch (FileAlreadyExistsException taken) {
                Thread.onSpinWait();
            }
        }
    }

    /** Not every store can refuse to replace a file, so a random ending keeps two batches of one number apart. */
    private Path upload(BatchSource rows, Layout layout, Path folder) {
        Path part = folder.resolve(PartFiles.uniqueName(PartFiles.nextNumber(folder), FileFormat.PARQUET));
        AtomicFile.replace(part, staging -> {
            Path whole = staging.scratch();
            rewrite.run(rows, layout.asFolder(), whole);
            Files.move(whole.resolve(PartFiles.stagedName(0, FileFormat.PARQUET)), staging.content());
            requireAlike(rows.schema(), folder);
        });
        return part;
    }

    /** Empty if the folder has no file yet. */
    private Optional<FolderForm> formOf(Path folder) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new StorageException(folder, "is a file, and batches are appended to a folder");
        }
        if (FileCalls.entriesOf(folder).stream()
                .map(entry -> String.valueOf(entry.getFileName()))
                .allMatch(name -> name.startsWith(".") || (name.startsWith("_") && !name.equals(Staging.UNFINISHED)))) {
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

    private void requireAlike(Schema batch, Path folder) {
        formOf(folder).ifPresent(form -> form.unitedWith(batch));
    }
}
