package dev.pqlab.analysis.inspect;

import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.core.error.FailedCheckException;
import dev.pqlab.reader.format.parquet.FileAudit;
import dev.pqlab.reader.scan.Scan;
import dev.pqlab.reader.scan.Table;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.reader.table.TableOpener;
import java.util.ArrayList;
import java.util.List;

/** Decodes all of a table, and checks each Parquet file's metadata against its values. */
public final class Verification {
    private static final int MOST_LISTED = 20;

    private final List<String> listed = new ArrayList<>();
    private long problems;

    private Verification() {}

    /** Throws with a line for each problem, if there are any. */
    public static void run(TableOpener tables, Snapshot snapshot) {
        Verification found = new Verification();
        tables.forEachFile(snapshot, open -> {
            Table table = open.table();
            if (open.parquet().isPresent()) {
                FileAudit.run(open.parquet().get(), tables.workers(), found::add);
            } else {
                Scan.ofAll(table.schema(), tables.workers()).drain(table);
            }
        });
        if (found.problems > 0) {
            found.listed.add("verification found " + counted(found.problems, "problem")
                    + (found.problems > MOST_LISTED ? ", of which these are the first" : ""));
            throw new FailedCheckException(String.join("\n", found.listed));
        }
    }

    private void add(String problem) {
        if (problems++ < MOST_LISTED) {
            listed.add(problem);
        }
    }
}
