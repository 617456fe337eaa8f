package dev.pqlab.analysis.rewrite;

import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes the tables of a generated dataset to a folder, a Parquet file for each. */
public record DatasetFiles(Rewrite rewrite, Path folder) {
    /** Marks a file as one that can be made again. A rewrite drops it, as it does all of pqlab's own keys. */
    private static final String GENERATED_KEY = "pqlab.generated";

    private static final Layout LAYOUT = Layout.of(FileFormat.PARQUET);

    /** Unless told to overwrite, writes nothing if that would lose a file's rows. Returns the files. */
    public List<Path> write(Map<String, BatchSource> tables, boolean overwrite) {
        tables.forEach((name, rows) -> new Destination(fileOf(name))
                .requireReplaceable(
                        OutputKind.DATASET,
                        overwrite,
                        () -> isGenerated(fileOf(name)) || rewrite.isCopy(fileOf(name), rows, LAYOUT)));
        Progress progress = rewrite.progress();
        tables.forEach((name, rows) -> {
            progress.begin(name, Progress.UNKNOWN);
            BatchSource marked = BatchSource.of(rows.schema(), Map.of(GENERATED_KEY, name), rows::forEach);
            rewrite.writer().write(marked.peeking(batch -> progress.advance(batch.size())), LAYOUT, fileOf(name));
        });
        return tables.keySet().stream().map(this::fileOf).toList();
    }

    private Path fileOf(String table) {
        return folder.resolve(table + ".parquet");
    }

    private boolean isGenerated(Path file) {
        try (Table table = rewrite.tables().open(Snapshot.of(file))) {
            return table.metadata().containsKey(GENERATED_KEY);
        } catch (PqlabException unreadable) {
            return false;
        }
    }
}
