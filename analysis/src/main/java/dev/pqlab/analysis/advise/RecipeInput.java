package dev.pqlab.analysis.advise;

import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.ColumnType;
import dev.pqlab.core.schema.Schema;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.Tables;
import dev.pqlab.reader.folder.FolderTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a recipe reads. Each engine has its own rules for CSV, Avro and irregular folders, and would find other rows in
 * them than pqlab does. So only plain Parquet and plain CSV are read where they lie, and the rest from a copy that
 * pqlab writes.
 *
 * @param partitions the keys of a folder's {@code key=value} levels, outermost first
 * @param nullWords those that occur in a CSV file
 */
public record RecipeInput(Kind kind, List<String> partitions, Set<String> nullWords) {
    private static final RecipeInput COPY = new RecipeInput(Kind.COPY, List.of(), Set.of());

    /** Engines differ on the word null, and on escapes beyond ASCII. */
    private static final Pattern PARTITION = Pattern.compile("(\\w+)=(?!(?i:null)$)(?:[^=%?\\\\]|%[2-7]\\p{XDigit})+");

    private static final Pattern DATA_FILE = Pattern.compile("[^._].*\\.parquet");

    /** One Parquet file, a folder of them, one CSV file, or the copy. */
    public enum Kind {
        FILE,
        FOLDER,
        CSV,
        COPY
    }

    static RecipeInput of(Tables tables, TableSource source, Schema schema) {
        if (!Files.isDirectory(source.path())) {
            Optional<FileFormat> format = FileFormat.ofName(source.name());
            if (format.equals(Optional.of(FileFormat.CSV))) {
                return PlainCsv.nullWordsOf(source, schema)
                        .map(words -> new RecipeInput(Kind.CSV, List.of(), words))
                        .orElse(COPY);
            }
            return format.equals(Optional.of(FileFormat.PARQUET))
                    ? new RecipeInput(Kind.FILE, List.of(), Set.of())
                    : COPY;
        }
        List<Optional<List<String>>> levels = FolderTable.files(source.path()).stream()
                .map(file -> partitionsOf(source.path().relativize(file)))
                .distinct()
                .toList();
        // DuckDB also takes the folders above the table for partitions.
        boolean withinPartition = source.path().toAbsolutePath().toString().contains("=");
        return levels.get(0)
                .filter(keys -> levels.size() == 1 && (keys.isEmpty() || !withinPartition))
                .filter(keys -> unitesPlainly(tables, source, schema, keys))
                .map(keys -> new RecipeInput(Kind.FOLDER, keys, Set.of()))
                .orElse(COPY);
    }

    /** Empty unless the path is some partitions and then a Parquet file. */
    private static Optional<List<String>> partitionsOf(Path member) {
        List<String> keys = new ArrayList<>();
        for (int level = 0; level < member.getNameCount() - 1; level++) {
            Matcher partition = PARTITION.matcher(member.getName(level).toString());
            if (!partition.matches()) {
                return Optional.empty();
            }
            keys.add(partition.group(1));
        }
        return DATA_FILE.matcher(String.valueOf(member.getFileName())).matches() ? Optional.of(keys) : Optional.empty();
    }

    /** Whether no column is widened, spelled in two ways, or both stored and a partition. */
    private static boolean unitesPlainly(Tables tables, TableSource source, Schema schema, List<String> partitions) {
        Set<Map.Entry<String, ColumnType>> stored = new HashSet<>();
        tables.forEachFile(
                source, (file, name) -> file.schema().columns().forEach(column -> stored.add(namedType(column))));
        return stored.size() + partitions.size() == schema.size()
                && stored.equals(schema.columns().stream()
                        .filter(column -> !partitions.contains(column.name()))
                        .map(RecipeInput::namedType)
                        .collect(Collectors.toSet()));
    }

    private static Map.Entry<String, ColumnType> namedType(Column column) {
        return Map.entry(column.name(), column.type());
    }
}
