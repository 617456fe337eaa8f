package dev.pqlab.reader.companion;

import dev.pqlab.core.error.DamagedDataException;
import dev.pqlab.core.io.CompanionFiles;
import dev.pqlab.core.io.Storage;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.format.parquet.Footer;
import dev.pqlab.reader.format.parquet.ParquetTable;
import dev.pqlab.reader.input.CountedInput;
import dev.pqlab.reader.log.Ledger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Opens the companions of one file, and only those that were built from the very data that it now holds. */
public final class FreshCompanions {
    private final Storage storage;
    private final CompanionFiles files;
    private final ParquetTable table;
    private final Engine engine;
    private final Ledger notes;

    public FreshCompanions(Storage storage, CompanionFiles files, ParquetTable table, Engine engine, Ledger notes) {
        this.storage = storage;
        this.files = files;
        this.table = table;
        this.engine = engine;
        this.notes = notes;
    }

    CompanionFiles files() {
        return files;
    }

    ParquetTable table() {
        return table;
    }

    void note(String what, String text) {
        notes.note(what + " of " + table.input().name() + " " + text);
    }

    /** Empty if there is none or, with a note of why, if it cannot be trusted. */
    Optional<ParquetTable> open(Path path, String what, Ledger ledger) {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        CountedInput input = new CountedInput(
                CompanionFiles.withoutTrailer(storage.open(path)),
                files.folder().getFileName() + "/" + path.getFileName());
        String fault;
        try {
            ParquetTable companion = new ParquetTable(
                    input, Footer.read(input, engine.footerGuess(), ledger).builtFrom(table.footer()));
            if (!CompanionFiles.VERSION.equals(companion.metadata().get(CompanionFiles.VERSION_KEY))) {
                fault = "this pqlab reads only version " + CompanionFiles.VERSION;
            } else if (!table.footer().fingerprint().equals(companion.metadata().get(CompanionFiles.SOURCE_KEY))) {
                fault = "it is stale, since the data has changed";
            } else {
                return Optional.of(companion);
            }
        } catch (DamagedDataException damaged) {
            fault = "it is damaged";
        }
        input.close();
        note(what, "was not used: " + fault);
        return Optional.empty();
    }
}
