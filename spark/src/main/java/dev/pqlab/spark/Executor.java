package dev.pqlab.spark;

import dev.pqlab.analysis.rewrite.Rewrite;
import dev.pqlab.core.store.Storage;
import dev.pqlab.core.work.Progress;
import dev.pqlab.core.work.Workers;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.writer.TableWriter;
import org.apache.spark.SparkEnv;

/** What the tasks in one executor share. */
final class Executor {
    /** Spark runs as many tasks as it has cores, so the workers are as many as those. */
    private static final int CORES = SparkEnv.get()
            .conf()
            .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());

    static final TableOpener TABLES = new TableOpener(Storage.ANYWHERE, new Workers(CORES));

    /** Each task sorts within its share of a quarter of the heap, since Spark holds much of the rest. */
    static final Rewrite REWRITE = new Rewrite(
            TABLES, new TableWriter(TABLES.workers(), Runtime.getRuntime().maxMemory() / 4 / CORES), Progress.NONE);

    private Executor() {}
}
