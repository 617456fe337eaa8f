package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.Locations;
import dev.pqlab.core.io.Staging;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableRows;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.folder.FolderTable;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.TableWriter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds rows to a folder as one more Parquet file. The file is written and checked beside the folder, and then linked in
 * under the next free number. So it is there whole or not at all, and two at once both land. A remote folder has it
 * uploaded instead.
 */
public record Append(Rewrite rewrite) {
    private static final int DIGITS_IN_A_LONG = 18;
    private static final Pattern PART = Pattern.compile("part-(\\d{5,9})(?:-\\p{XDigit}{16})?\\.parquet");

    /** Returns the new file. */
    public Path run(TableSource input, Layout layout, Path folder) {
        Rewrite.requireApart(input.path(), folder);
        CsvOptions csv = input.csv().withTypes(csvTypes(input, schemaOf(folder)));
        TableRows rows = rewrite.tables().rows(new TableSource(input.path(), csv, input.notes()), rewrite.progress());
        rows.losses().forEach(input.notes());
        return run(rows, layout, folder);
    }

    /**
     * The types to read a CSV file's columns as: the folder's where that loses nothing or, for a new folder, numbers
     * with room for larger ones to come.
     */
    private Schema csvTypes(TableSource input, Optional<Schema> folder) {
        List<Column> typed = new ArrayList<>();
        try (Table batch = rewrite.tables().open(input, column -> true, ReaderProfile.FULL, new Ledger())) {
            for (int index = 0; index < batch.schema().size(); index++) {
                Column own = batch.schema().column(index);
                boolean empty = batch.inference(index) == Table.Inference.NO_VALUES;
                if (batch.inference(index) == Table.Inference.DECLARED) {
                    continue;
                }
                if (folder.isPresent()) {
                    folder.get().columns().stream()
                            .filter(held -> held.name().equals(own.name()) && (empty || holds(held.type(), own.type())))
                            .forEach(typed::add);
                } else if (empty) {
                    input.notes()
                            .accept("column " + own.name()
                                    + " is empty, so the folder keeps it as text; --column-type gives it another type");
                } else if (own.type().isExactNumber()) {
                    typed.add(new Column(own.name(), roomier(own.type()), true));
                }
            }
        }
        return new Schema(typed);
    }

    private static ColumnType roomier(ColumnType number) {
        if (number.kind() == ColumnType.Kind.DECIMAL) {
            return ColumnType.decimal(Math.max(number.width(), DIGITS_IN_A_LONG), number.scale());
        }
        return number.width() < Long.SIZE ? ColumnType.BIGINT : number;
    }

    /** Whether text of one type reads as another with no digit lost. A number that is too large is refused then. */
    private static boolean holds(ColumnType held, ColumnType read) {
        boolean alike = (held.isExactNumber() && read.isExactNumber())
                || (held.kind() == read.kind() && held.utc() == read.utc() && !held.isNumber());
        return held.equals(ColumnType.TEXT)
                || (held.equals(ColumnType.DOUBLE) && read.isNumber())
                || (held.isDated() && read.equals(ColumnType.DATE))
                || (alike && held.scale() >= read.scale());
    }

    public Path run(BatchSource rows, Layout layout, Path folder) {
        if (layout.format() != FileFormat.PARQUET
                || layout.fileRows() != null
                || !layout.companions().isEmpty()) {
            throw new BadRequestException("a batch is appended as one Parquet file, with no index, cube or copies");
        }
        requireAlike(rows.schema(), folder);
        if (Locations.isRemote(folder)) {
            return upload(rows, layout, folder);
        }
        try (Staging staging = new Staging(Files.exists(folder) ? folder.toRealPath() : folder)) {
            rewrite.run(rows, layout.asFolder(), staging.content());
            Path batch = staging.content().resolve(TableWriter.partName(0, FileFormat.PARQUET));
            try (FileChannel written = FileChannel.open(batch, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            return link(batch, rows.schema(), folder);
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
            int next = nextNumber(folder);
            requireAlike(schema, folder);
            Path part = folder.resolve(TableWriter.partName(next, FileFormat.PARQUET));
            try {
                return Files.createLink(part, batch);
            } catch (FileAlreadyExistsException taken) {
                Thread.onSpinWait();
            }
        }
    }

    /** Not every store can refuse to replace a file, so a random ending keeps two batches of one number apart. */
    private Path upload(BatchSource rows, Layout layout, Path folder) {
        String name = TableWriter.partName(nextNumber(folder), FileFormat.PARQUET);
        Path part = folder.resolve(name.replace(
                ".", "-" + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits()) + "."));
        AtomicFile.replace(part, staging -> {
            Path whole = staging.scratch();
            rewrite.run(rows, layout.asFolder(), whole);
            Files.move(whole.resolve(TableWriter.partName(0, FileFormat.PARQUET)), staging.content());
            requireAlike(rows.schema(), folder);
        });
        return part;
    }

    private static int nextNumber(Path folder) {
        return namesIn(folder)
                .map(PART::matcher)
                .filter(Matcher::matches)
                .mapToInt(name -> Integer.parseInt(name.group(1)) + 1)
                .max()
                .orElse(0);
    }

    private static Stream<String> namesIn(Path folder) {
        return Locations.entriesOf(folder).stream().map(entry -> String.valueOf(entry.getFileName()));
    }

    /** That of the folder's first file; empty if it has none. */
    private Optional<Schema> schemaOf(Path folder) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new StorageException(folder, "is a file, and batches are appended to a folder");
        }
        if (namesIn(folder)
                .allMatch(name -> name.startsWith(".") || (name.startsWith("_") && !name.equals(Staging.UNFINISHED)))) {
            return Optional.empty();
        }
        Path first = FolderTable.files(folder).get(0);
        if (!folder.equals(first.getParent())
                || !FileFormat.ofName(first.toString()).equals(Optional.of(FileFormat.PARQUET))) {
            throw new StorageException(
                    folder,
                    "holds " + folder.relativize(first)
                            + "; batches are appended only to a folder of Parquet files with no folders in it");
        }
        return Optional.of(rewrite.tables().rows(TableSource.of(first)).schema());
    }

    private void requireAlike(Schema batch, Path folder) {
        Function<Schema, Set<String>> described = schema -> schema.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.toCollection(TreeSet::new));
        schemaOf(folder)
                .map(described)
                .filter(held -> !held.equals(described.apply(batch)))
                .ifPresent(held -> {
                    Set<String> added = described.apply(batch);
                    Set<String> lacking = new TreeSet<>(held);
                    lacking.removeAll(added);
                    added.removeAll(held);
                    throw new UnsupportedDataException(
                            folder.toString(),
                            "the batch was not appended, since its columns differ: only the folder has " + lacking
                                    + ", and only the batch " + added
                                    + "; a folder keeps the types of its first batch, which --column-type can set");
                });
    }
}
