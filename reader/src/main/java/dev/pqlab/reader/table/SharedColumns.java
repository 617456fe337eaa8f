package dev.pqlab.reader.table;

import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.snapshot.DataFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Refuses a folder whose files have so few columns in common that they are different tables. */
final class SharedColumns {
    private final Path folder;
    /** The first file with each set of columns. */
    private final Map<Set<String>, DataFile> seen = new LinkedHashMap<>();

    private final Consumer<String> notes;
    private boolean noted;

    SharedColumns(Path folder, Consumer<String> notes) {
        this.notes = notes;
        this.folder = folder;
    }

    /** A table drifts step by step, so a file need resemble only one of those before it. */
    void add(DataFile file, Schema schema) {
        Set<String> names = schema.names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (!seen.isEmpty()
                && !seen.containsKey(names)
                && seen.entrySet().stream()
                        .noneMatch(other -> resemble(names, other.getKey(), arePartitions(file, other.getValue())))) {
            Map.Entry<Set<String>, DataFile> nearest =
                    Collections.max(seen.entrySet(), Comparator.comparingLong(other -> shared(names, other.getKey())));
            long shared = shared(names, nearest.getKey());
            throw new UnsupportedDataException(
                    folder.toString(),
                    "it seems to hold different tables: %s has %s in common with %s; name one table's file or folder, or %s"
                            .formatted(
                                    file.name(),
                                    shared == 0
                                            ? "no column"
                                            : "only " + shared + " of its " + names.size() + " columns",
                                    nearest.getValue().name(),
                                    // Any text can be read as CSV, so a note or a file without its header would pass
                                    // for rows.
                                    file.isCsv()
                                            ? "move what is not data, and pass --no-header if the files have none"
                                            : shared == 0
                                                    ? "move the others out"
                                                    : "unite them on purpose by putting each in a folder named like source=1"));
        }
        if (seen.putIfAbsent(names, file) == null && !noted) {
            seen.entrySet().stream()
                    .filter(other -> !names.containsAll(other.getKey())
                            && !other.getKey().containsAll(names)
                            && !arePartitions(file, other.getValue()))
                    .findFirst()
                    .ifPresent(other -> {
                        noted = true;
                        notes.accept("%s: %s and %s are read as one table, though each has columns that the other lacks"
                                .formatted(folder, other.getValue().name(), file.name()));
                    });
        }
    }

    /** Whether two files lie in {@code key=value} folders of one and the same folder. */
    private static boolean arePartitions(DataFile one, DataFile other) {
        UnaryOperator<String> above = name -> name.replaceFirst("(?s)[^/]*=.*", "");
        return !one.partitionNames().isEmpty() && above.apply(one.name()).equals(above.apply(other.name()));
    }

    private static long shared(Set<String> one, Set<String> other) {
        return one.stream().filter(other::contains).count();
    }

    /** Partition folders say that their files are one table. Others must share more than a key or two. */
    private static boolean resemble(Set<String> one, Set<String> other, boolean partitions) {
        long shared = shared(one, other);
        return (shared > 0 && partitions)
                || 2 * shared > Math.min(one.size(), other.size())
                || 3 * shared >= one.size() + other.size() - shared;
    }
}
