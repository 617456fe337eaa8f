package dev.pqlab.bench;

import dev.pqlab.analysis.document.NumberText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;

/**
 * Scans an Iceberg table that a stream of updates has written: each commit adds rows, and deletes some earlier ones by their key. DuckDB
 * is given the same files, and an anti join.
 */
final class DeleteSuite {
    private static final int ROWS_PER_COMMIT = 20_000;
    private static final int KEYS_PER_COMMIT = 500;
    private static final String QUERY = "SELECT count(*), sum(amount) FROM t";

    private DeleteSuite() {}

    static void run(DuckDbPeer duck) throws Exception {
        Benchmarks.heading("Files of deletes", "Rows", "`query` (ms)", "Against DuckDB", "In a running JVM");
        for (int commits : List.of(30, 300)) {
            Path table = Benchmarks.DATA.resolve("deletes-" + commits).toAbsolutePath();
            write(PartitionFolders.cleared(table), commits, duck);
            String theirs = QUERY.replace(
                    " FROM t",
                    " FROM %s ANTI JOIN %s USING (id)"
                            .formatted(
                                    DuckDbPeer.quoted(table.resolve("rows-*.parquet")),
                                    DuckDbPeer.quoted(table.resolve("keys-*.parquet"))));
            double[] warm = Race.medians(List.of(() -> Pqlab.rows(table, QUERY), () -> duck.rows(theirs)), 1);
            double[] cold = Processes.medians(
                    3,
                    List.of(
                            new ProcessBuilder("bin/pqlab", "query", DuckDbPeer.on(table, QUERY)),
                            Processes.duckDb(theirs)));
            Benchmarks.row(
                    String.valueOf(commits),
                    NumberText.count((long) commits * ROWS_PER_COMMIT),
                    Benchmarks.millis(cold[0]),
                    Benchmarks.speed(cold[0], cold[1]),
                    Benchmarks.speed(warm[0], warm[1]));
        }
    }

    private static void write(Path folder, int commits, DuckDbPeer duck) throws IOException, SQLException {
        Schema schema = new Schema(
                Types.NestedField.optional(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "amount", Types.LongType.get()));
        PartitionSpec spec = PartitionSpec.unpartitioned();
        Table table = new HadoopTables().create(schema, spec, folder.toString());
        for (int commit = 0; commit < commits; commit++) {
            long first = (long) commit * ROWS_PER_COMMIT;
            Path rows = folder.resolve("rows-" + commit + ".parquet");
            Path keys = folder.resolve("keys-" + commit + ".parquet");
            duck.execute(
                    "COPY (SELECT range id, range %% 997 amount FROM range(%d, %d)) TO %s (FIELD_IDS {id: 1, amount: 2})"
                            .formatted(first, first + ROWS_PER_COMMIT, DuckDbPeer.quoted(rows)));
            duck.execute("COPY (SELECT (hash(range, %d) %% %d)::BIGINT - 1 id FROM range(%d)) TO %s (FIELD_IDS {id: 1})"
                    .formatted(commit, first + 1, KEYS_PER_COMMIT, DuckDbPeer.quoted(keys)));
            table.newRowDelta()
                    .addRows(DataFiles.builder(spec)
                            .withPath(rows.toString())
                            .withFileSizeInBytes(Files.size(rows))
                            .withRecordCount(ROWS_PER_COMMIT)
                            .build())
                    .addDeletes(FileMetadata.deleteFileBuilder(spec)
                            .ofEqualityDeletes(1)
                            .withPath(keys.toString())
                            .withFileSizeInBytes(Files.size(keys))
                            .withRecordCount(KEYS_PER_COMMIT)
                            .build())
                    .commit();
        }
    }
}
