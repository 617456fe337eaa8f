package dev.pqlab.analysis.experiment;

import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An experiment whose names have all been checked. Maps keep the order of the file.
 *
 * @param name the experiment file's name without its extension
 * @param table what the queries call the table
 * @param input the table's file or folder; null if it is generated
 */
public record Experiment(
        String name,
        String title,
        String table,
        @Nullable Path input,
        Supplier<BatchSource> rows,
        Map<String, Target> layouts,
        Map<String, SqlStatement> queries,
        List<ReaderProfile> readers,
        List<View> views) {
    /** A layout, and the name of the file that it is written to. */
    public record Target(String file, Layout layout) {}

    /** One query on one layout with one reader, by their names. */
    public record Read(String query, String layout, String reader) {}

    /**
     * One section of the printed result.
     *
     * @param answer a query whose answer to show
     * @param gainDecimals null to show no gain
     */
    public record View(
            String title,
            @Nullable String answer,
            List<Read> reads,
            @Nullable Integer gainDecimals,
            boolean pageMap) {}
}
