package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.text.ShellWords;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.writer.PartitionKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The command line that rewrites a table, for a user to copy. */
public final class RewriteCommand {
    /** The size of a folder's files, unless the options give their rows. */
    public static final long FILE_BYTES = 512_000_000;

    private RewriteCommand() {}

    /** The keys of a plain folder's partitions; none unless all its files have the same. */
    public static List<String> partitionKeysOf(Snapshot table) {
        List<String> first = table.files().get(0).partitionNames();
        return table.files().stream()
                        .allMatch(file ->
                                String.join("/", file.partitionNames()).equalsIgnoreCase(String.join("/", first)))
                ? first
                : List.of();
    }

    /** For plain files, or an Iceberg table. Each option is a name and its value. */
    public static String of(Snapshot table, List<String> partitionKeys, List<Map.Entry<String, String>> options) {
        List<Map.Entry<String, String>> all = new ArrayList<>();
        if (!partitionKeys.isEmpty()) {
            all.add(Map.entry(
                    "partition-by",
                    partitionKeys.stream()
                            .map(key -> PartitionKey.of(key).spelling())
                            .collect(Collectors.joining(","))));
        }
        if (table.log() == null
                && table.kind() != Snapshot.Kind.ONE_FILE
                && options.stream().noneMatch(option -> option.getKey().equals("file-rows"))) {
            all.add(Map.entry("file-size", FILE_BYTES / 1_000_000 + "MB"));
        }
        all.addAll(options);
        String start = table.log() == null
                ? "pqlab write " + ShellWords.of(table.path()) + " " + ShellWords.of(outputOf(table))
                : "pqlab optimize " + ShellWords.of(table.path());
        return start
                + all.stream()
                        .map(option -> " --" + option.getKey() + " " + ShellWords.of(option.getValue()))
                        .collect(Collectors.joining());
    }

    /** It lies in the working folder. Beside the input, it could become a part of the same table. */
    private static Path outputOf(Snapshot table) {
        String name = String.valueOf(table.path().toAbsolutePath().normalize().getFileName())
                .replaceFirst("(?<=.)\\..*", "")
                .replace('=', '-');
        return Path.of(name + (table.kind() == Snapshot.Kind.ONE_FILE ? "-new.parquet" : "-new"));
    }
}
