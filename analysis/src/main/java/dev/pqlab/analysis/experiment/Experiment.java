package dev.pqlab.analysis.experiment;

import dev.pqlab.analysis.config.LayoutEntry;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An experiment whose names have all been checked. Maps keep the order of the file.
 *
 * @param name the experiment file's name without its extension
 * @param table what the queries call the table
 * @param repeats how often to time each read; 0 for not at all
 * @param views empty for a summary
 * @param input the table's file or folder; null if it is generated
 */
public record Experiment(
        String name,
        String title,
        String table,
        @Nullable Path input,
        Function<Progress, BatchSource> rows,
        Map<String, Target> layouts,
        Map<String, SqlStatement> queries,
        Map<String, Double> weights,
        List<ReaderProfile> readers,
        int repeats,
        List<View> views) {
    public double weight(String query) {
        return weights.getOrDefault(query, 1.0);
    }

    /** A layout, and the name of the file or folder that it is written to. */
    public record Target(String file, Layout layout) {
        private static final Pattern FILE_NAME =
                Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,199}\\.(parquet|csv|avro)");

        static Target of(String name, LayoutEntry entry) {
            Optional<FileFormat> format = entry.namedFormat();
            String file = Objects.requireNonNullElse(
                    entry.file(), name + "." + format.orElse(FileFormat.PARQUET).label());
            if (!FILE_NAME.matcher(file).matches() || (format.isPresent() && !format.equals(FileFormat.ofName(file)))) {
                throw new BadRequestException(
                        "\"file\" must be a plain name that ends in its format: .parquet, .csv or .avro");
            }
            return new Target(file, entry.layout(FileFormat.ofName(file).orElseThrow()));
        }
    }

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
