package dev.pqlab.core.io;

import dev.pqlab.core.error.Labelled;
import dev.pqlab.core.store.StagedNames;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The formats that a table is stored in. */
public enum FileFormat implements Labelled {
    PARQUET("Parquet"),
    CSV("CSV"),
    AVRO("Avro");

    private static final Pattern GZIPPED_TEXT = Pattern.compile("(\\.csv|\\.tsv|\\.txt)\\.gz$");

    private final String title;

    FileFormat(String title) {
        this.title = title;
    }

    /** The name in sentences. */
    public String title() {
        return title;
    }

    /** The format that a file's extension promises. */
    public static Optional<FileFormat> ofName(String fileName) {
        String name = GZIPPED_TEXT
                .matcher(StagedNames.published(fileName).toLowerCase(Locale.ROOT))
                .replaceFirst("$1");
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "parquet", "parq", "pq" -> Optional.of(PARQUET);
            case "csv", "tsv", "txt" -> Optional.of(CSV);
            case "avro" -> Optional.of(AVRO);
            default -> Optional.empty();
        };
    }
}
