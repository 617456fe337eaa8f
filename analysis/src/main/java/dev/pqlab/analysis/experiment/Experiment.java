package dev.pqlab.analysis.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.analysis.config.LayoutEntry;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.io.FileFormat;
import dev.pqlab.core.sql.SqlStatement;
import dev.pqlab.core.vector.BatchSource;
import dev.pqlab.core.work.Progress;
import dev.pqlab.reader.ReaderProfile;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.join.FamilyTable;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.snapshot.Snapshots;
import dev.pqlab.reader.workload.WorkloadStatement;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An experiment whose names have all been checked. Maps keep the order of the file.
 *
 * @param name the experiment file's name without its extension
 * @param about what it shows, in a few sentences
 * @param table the one that is written in each layout
 * @param joined the others, which are read as they are
 * @param repeats how often to time each read; 0 for not at all
 * @param views empty for a summary
 * @param notes takes what was assumed of the workload, or not understood
 */
public record Experiment(
        String name,
        String title,
        @Nullable String about,
        Source table,
        List<Source> joined,
        Map<String, Target> layouts,
        Map<String, Statement> queries,
        Map<String, Double> weights,
        List<ReaderProfile> readers,
        int repeats,
        List<View> views,
        Consumer<String> notes) {
    public double weight(String query) {
        return weights.getOrDefault(query, 1.0);
    }

    public ReaderProfile reader(String readerName) {
        return readers.stream()
                .filter(reader -> reader.name().equals(readerName))
                .findFirst()
                .orElseThrow();
    }

    Stream<Read> reads() {
        return queries.keySet().stream()
                .flatMap(query -> layouts.keySet().stream()
                        .flatMap(layout -> readers.stream().map(reader -> new Read(query, layout, reader.name()))));
    }

    List<Source> generatedJoins() {
        return joined.stream().filter(other -> other.input() == null).toList();
    }

    /**
     * A table that the queries name.
     *
     * @param input its file or folder; null if it is generated
     */
    public record Source(String name, @Nullable TableSource input, BiFunction<Snapshots, Progress, BatchSource> rows) {}

    /**
     * A query. At least one of its two forms is given.
     *
     * @param runnable null if pqlab cannot run its clauses
     * @param ofWorkload null unless it is from a workload file, whose statements are only scanned if they cannot be run
     */
    public record Statement(
            String sql,
            @Nullable SqlStatement runnable,
            @Nullable WorkloadStatement ofWorkload) {}

    /** In how many batches a table is appended to a folder, and after how many each compaction comes; 0 for never. */
    public record Ingest(int batches, int compactEvery) {
        private static final int MOST_BATCHES = 1000;

        public Ingest {
            if (batches < 1 || batches > MOST_BATCHES || compactEvery < 0) {
                throw new BadRequestException(
                        "ingest needs from 1 to " + MOST_BATCHES + " batches, and compact_every cannot be negative");
            }
        }
    }

    /**
     * A layout, and the name of the file or folder that it is written to.
     *
     * @param families the columns of each column family; empty for none
     */
    public record Target(
            String file,
            Layout layout,
            List<List<String>> families,
            @Nullable Ingest ingest) {
        private static final Pattern FILE_NAME =
                Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,199}\\.(parquet|csv|avro)");

        static Target of(String name, LayoutEntry entry) {
            Optional<FileFormat> format = entry.namedFormat();
            if (entry.partitionBy != null && !entry.partitionBy.isEmpty()) {
                throw new BadRequestException("an experiment takes no partition_by, since folders change the order and "
                        + "types of columns; write each layout with pqlab write, and use pqlab compare");
            }
            if (entry.families != null) {
                Layout layout = entry.layout(FileFormat.AVRO);
                if (entry.families.isEmpty()
                        || entry.file != null
                        || entry.ingest != null
                        || format.orElse(FileFormat.AVRO) != FileFormat.AVRO
                        || layout.splitting().makesFolder()
                        || !layout.order().equals(RowOrder.AS_IS)) {
                    throw new BadRequestException(
                            "families are lists of columns, written as Avro in the table's order; only a codec goes with them");
                }
                return new Target(name + FamilyTable.SUFFIX, layout, entry.families, null);
            }
            String file = requireNonNullElse(
                    entry.file, name + "." + format.orElse(FileFormat.PARQUET).label());
            if (!FILE_NAME.matcher(file).matches() || (format.isPresent() && !format.equals(FileFormat.ofName(file)))) {
                throw new BadRequestException(
                        "\"file\" must be a plain name that ends in its format: .parquet, .csv or .avro");
            }
            Ingest ingest =
                    entry.ingest == null ? null : new Ingest(entry.ingest.batches(), entry.ingest.compactEvery());
            return new Target(file, entry.layout(FileFormat.ofName(file).orElseThrow()), List.of(), ingest);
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
            boolean pageMap,
            Figures figures) {
        public List<String> layouts() {
            return reads.stream().map(Read::layout).distinct().toList();
        }
    }

    /**
     * What a view shows beyond, or in place of, its usual table.
     *
     * @param counters empty for the usual ones
     * @param compared the counter by which its reads are set against each other; null for their times
     * @param totals whether to add up the queries, each by its weight
     * @param sizes whether to show each column's bytes in the view's layouts
     * @param times whether to show each query's time in each of them
     * @param memory whether to show the heap that rows of the view's first layout take
     */
    public record Figures(
            List<Counter> counters,
            @Nullable Counter compared,
            boolean totals,
            boolean sizes,
            boolean times,
            boolean memory,
            @Nullable String note) {}
}
