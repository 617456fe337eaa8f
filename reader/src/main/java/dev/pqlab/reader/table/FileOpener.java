package dev.pqlab.reader.table;

import static java.util.Objects.requireNonNull;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.core.store.StagedNames;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.format.avro.AvroTable;
import dev.pqlab.reader.format.csv.CsvTable;
import dev.pqlab.reader.format.parquet.DecodedMetadata;
import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.format.stock.StockTable;
import dev.pqlab.reader.input.ByteView;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Ledger;
import dev.pqlab.reader.log.Part;
import dev.pqlab.reader.log.Purpose;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.DataFile;
import dev.pqlab.reader.snapshot.DeclaredColumns;
import dev.pqlab.reader.snapshot.Snapshot;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Opens the files of one table for one engine.
 *
 * @param used of a CSV file's columns, only those that pass this test get their types worked out; the others are text
 * @param declared the names that the files' columns are given; null to leave them their own
 */
record FileOpener(
        Storage storage,
        Workers workers,
        TableSource source,
        Predicate<String> used,
        Engine engine,
        @Nullable DeclaredColumns declared,
        DecodedMetadata decoded) {
    private static final int MAGIC_BYTES = 4;
    private static final int FEWEST_FILES_AHEAD = 32;

    /** How many files to have under way. CSV files stay in turn, since each is read through and may print notes. */
    int filesAhead(Snapshot table) {
        return table.isCsv() ? 1 : Math.max(FEWEST_FILES_AHEAD, 2 * workers.threads());
    }

    /** For files that do not hold the table's columns. */
    FileOpener keepingNames() {
        return new FileOpener(storage, workers, source, used, engine, null, decoded);
    }

    OpenFile open(DataFile file, Ledger ledger) {
        return open(file, new Schema(List.of()), ledger);
    }

    /** A CSV file takes the types of the given columns instead of inferring them. */
    OpenFile open(DataFile file, Schema types, Ledger ledger) {
        if (declared != null) {
            return openLogged(file, engine.fetching().splitsOf(file.bytes()), ledger);
        }
        return open(file, input -> {
            FileFormat format = file.format().orElseGet(() -> formatByMagic(input, ledger.setup("detect_format")));
            if (format == FileFormat.CSV) {
                CsvTable csv =
                        new CsvTable(input, source.csv().withTypes(types), used, workers, ledger, source.notes());
                return new OpenFile(file, format, csv, Optional.empty(), csv.inferences());
            }
            if (format == FileFormat.PARQUET && engine.decoder() == Engine.Decoder.PQLAB) {
                return OpenFile.of(
                        file,
                        new ParquetTable(
                                input,
                                Footer.read(
                                        input,
                                        engine.fetching(),
                                        engine.fetching().splitsOf(input.length()),
                                        decoded,
                                        ledger)));
            }
            Table table = format == FileFormat.AVRO ? new AvroTable(input, ledger) : new StockTable(input, ledger);
            return new OpenFile(file, format, table, Optional.empty(), List.of());
        });
    }

    /** For a file of a table with a log, whose footer so many tasks read. */
    OpenFile openLogged(DataFile file, long tasks, Ledger ledger) {
        engine.requireOwnDecoder("read Iceberg or Delta");
        return open(file, input -> {
            Footer footer = Footer.read(input, engine.fetching(), tasks, decoded, ledger);
            MessageType names =
                    requireNonNull(declared).renamed(footer.columns().schema(), input.location());
            return OpenFile.of(file, new ParquetTable(input, footer.renamed(names, input.location())));
        });
    }

    /** For a Parquet file whose footer has been read. */
    OpenFile reopen(DataFile file, Footer.Stored footer) {
        return open(
                file, input -> OpenFile.of(file, new ParquetTable(input, footer.decode(input.location(), decoded))));
    }

    private OpenFile open(DataFile file, Function<CountedInput, OpenFile> read) {
        CountedInput input = new CountedInput(storage.open(file.listed()), StagedNames.published(file.name()));
        try {
            if (input.length() == 0) {
                throw new DamagedDataException(input.location(), "the file is empty");
            }
            return read.apply(input);
        } catch (RuntimeException e) {
            input.close();
            throw e;
        }
    }

    private static FileFormat formatByMagic(CountedInput input, Ledger ledger) {
        ByteView start = input.fetch(Part.ofFile(0, Math.min(MAGIC_BYTES, input.length()), Purpose.FOOTER), ledger);
        return switch (StandardCharsets.ISO_8859_1.decode(start.buffer()).toString()) {
            case "PAR1", "PARE" -> FileFormat.PARQUET;
            case "Obj\1" -> FileFormat.AVRO;
            default ->
                throw new UnsupportedDataException(
                        input.location(),
                        "not a Parquet or Avro file; a CSV file's name must end in .csv, .tsv or .txt, with or without .gz");
        };
    }
}
