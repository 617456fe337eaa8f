package dev.pqlab.advisor.recipe;

import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.estimate.Arrangement;
import dev.pqlab.advisor.search.OrderTerm;
import dev.pqlab.advisor.search.SqlOrder;
import dev.pqlab.reader.Engine;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.TableSource;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.reader.table.TableOpener;
import dev.pqlab.reader.table.WholeTable;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The recipes of one table, for the engines that keep all of its meaning. */
public final class Recipes {
    private final TableSource source;
    private final Contents table;
    private final List<RecipeWriter> candidates;
    private final ValueCounts counts = new ValueCounts();
    private final Map<RecipeWriter, String> objections = new LinkedHashMap<>();

    /**
     * @param reader what will read the recipes' output
     * @param engines says how an engine reads, since one that wrote the table must be able to read its copy too
     * @param inputCopy where the recipes look for a Parquet copy of an input that they cannot read as it is. They write beside it
     */
    public Recipes(
            TableOpener tables, WholeTable rows, Engine reader, Function<KnownEngine, Engine> engines, Path inputCopy) {
        source = rows.snapshot().source();
        table = new Contents(tables, rows, inputCopy, reader, engines);
        TableFormat format = rows.snapshot().format();
        candidates = format == null
                ? RecipeWriter.all().stream()
                        .filter(writer -> writer.appliesTo(table))
                        .toList()
                : List.of(TableRecipe.of(format));
        candidates.forEach(writer -> folderObjection(writer)
                .or(() -> writer.objection(table, inputCopy))
                .ifPresent(cause -> objections.put(writer, cause)));
    }

    /** A nightly job cannot read a copy, and a folder under two names would hold its rows twice. */
    private Optional<String> folderObjection(RecipeWriter writer) {
        if (table.partitions().keys().isEmpty()) {
            return Optional.empty();
        }
        return table.isReadInPlace()
                ? table.partitions()
                        .firstRenamed(writer::escapesInFolder)
                        .map(folder -> "%s would not keep the name of the folder %s.".formatted(writer.title(), folder))
                : Optional.of(writer.title() + " may not find the same rows in the table's folders as pqlab.");
    }

    /** The engines that can have no recipe, each with the reason as a sentence. */
    public Map<RecipeWriter, String> objections() {
        return Collections.unmodifiableMap(objections);
    }

    /** The engines that can have a recipe for this table. */
    public List<RecipeWriter> writers() {
        return candidates.stream()
                .filter(writer -> !objections.containsKey(writer))
                .toList();
    }

    /** Those of them for which a recipe has a layout. */
    public List<RecipeWriter> writers(Recipe recipe) {
        return writers().stream().filter(recipe.layouts()::containsKey).toList();
    }

    /**
     * The engine that will write the table's new rows. That is taken to be the one that wrote it, or else the one that
     * reads it.
     */
    public Optional<RecipeWriter> ownWriter() {
        return writers().stream()
                .min(Comparator.comparing((RecipeWriter writer) -> !table.isAllWrittenBy(writer.engine()))
                        .thenComparing(writer -> !table.isPartlyWrittenBy(writer.engine()))
                        .thenComparing(writer -> !table.isReadBy(writer.engine()))
                        .thenComparing(writer -> writer.engine() != KnownEngine.SPARK));
    }

    /** Empty for plain files. */
    public Optional<TableRecipe> ofTable() {
        return Optional.ofNullable(table.log()).map(log -> TableRecipe.of(log.format()));
    }

    /** The orders by some first few of a list of columns that the table's own rewrite can give. */
    public List<Map.Entry<SqlOrder, RowOrder>> ordersOfTable(List<OrderTerm> columns) {
        return ofTable().orElseThrow().orders(columns, requireNonNull(table.log()));
    }

    public boolean isAllWrittenBySpark() {
        return table.isAllWrittenBy(KnownEngine.SPARK);
    }

    /**
     * The layout nearest to a wish that an engine can write. It has the wish's order and splitting, and its codec and
     * way to store INT96 if the engine has them. Asking for the answer gives it again.
     *
     * @param arranged the rows of one file, in the wish's order
     */
    public Layout asWritten(RecipeWriter writer, Layout wish, Arrangement arranged) {
        return writer.nearest(new Wish(wish, arranged, counts), table);
    }

    /** Statements that write the whole table, for one of the {@link #writers(Recipe)}. */
    public String text(RecipeWriter writer, Recipe recipe, Path output) {
        return preparation() + writer.statements(job(writer, recipe, output));
    }

    /** Statements that write or replace one partition in the same output. As printed, that is the table's last one. */
    public String partitionText(RecipeWriter writer, Recipe recipe, Path output) {
        Job job = job(writer, recipe, output);
        if (!job.isPartitioned()) {
            throw new IllegalArgumentException("The layout has no partitions.");
        }
        return writer.partitionStatements(job);
    }

    private Job job(RecipeWriter writer, Recipe recipe, Path output) {
        if (!writers(recipe).contains(writer)) {
            throw new IllegalArgumentException(
                    objections.getOrDefault(writer, "There is no recipe for " + writer.title() + "."));
        }
        return new Job(recipe.order(), requireNonNull(recipe.layouts().get(writer)), table, output);
    }

    /** A comment with the command that makes the copy, if the recipe reads one. */
    private String preparation() {
        return table.isReadInPlace()
                ? ""
                : """
                -- Other engines may not find the same rows in this input as pqlab, so this reads a copy. Make it first:
                --   pqlab write %s %s%s
                """.formatted(
                        shellWord(source.path()),
                        shellWord(table.path()),
                        source.csv().equals(CsvOptions.DEFAULT) ? "" : " <the CSV options that advise was given>");
    }

    /** A line break would end the comment. */
    private static String shellWord(Path path) {
        return "'" + RecipeWriter.absolute(path).replace("'", "'\\''").replaceAll("\\R", "'?'") + "'";
    }
}
