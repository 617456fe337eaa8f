package dev.pqlab.reader;

import dev.pqlab.reader.csv.CsvOptions;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Where a table is, and how to read it if it is CSV.
 *
 * @param notes takes each decision about a file that the options did not make, in one line
 */
public record TableSource(Path path, CsvOptions csv, Consumer<String> notes) {
    public static TableSource of(Path path) {
        return new TableSource(path, CsvOptions.DEFAULT, note -> {});
    }

    /** The name of the file or folder, without the path to it. */
    public String name() {
        return String.valueOf(path.toAbsolutePath().normalize().getFileName());
    }
}
