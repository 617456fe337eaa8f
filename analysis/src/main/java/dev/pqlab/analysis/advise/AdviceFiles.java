package dev.pqlab.analysis.advise;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.core.io.Destination;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.core.store.FileCalls;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.writer.Layout;
import dev.pqlab.writer.Splitting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The files that advice leaves: the layout, and beside it under its name the report, its rivals, the recipes and any
 * copies.
 */
public record AdviceFiles(Path layout) {

    private Path beside(String ending) {
        return layout.resolveSibling(
                String.valueOf(layout.getFileName()).replaceFirst("(?i)(?<=.)\\.ya?ml$", "") + ending);
    }

    public Path report() {
        return beside(".html");
    }

    public Path simpleLayout() {
        return beside(".simple.yaml");
    }

    public Path conventionalLayout() {
        return beside(".conventional.yaml");
    }

    /** A better layout than the recommended one, which only pqlab writes. */
    public Path pqlabOnlyLayout() {
        return beside(".pqlab.yaml");
    }

    public Path repartitionedLayout() {
        return beside(".repartitioned.yaml");
    }

    /** The recipe for one partition of a table. */
    public Path partitionRecipe(RecipeWriter writer) {
        return beside("." + writer.label() + ".partition.sql");
    }

    public Path recipe(RecipeWriter writer) {
        return beside("." + writer.label() + ".sql");
    }

    /** The layout and its recipes. */
    private Stream<Path> own() {
        return Stream.concat(
                Stream.of(layout),
                RecipeWriter.ofAllFormats().stream()
                        .flatMap(writer -> Stream.of(recipe(writer), partitionRecipe(writer))));
    }

    /** Where a recipe writes the table, which is never the input. */
    public Path table(RecipeWriter writer, Path input, Splitting splitting) {
        return apartFrom(input, "-advised" + writer.outputExtension(splitting));
    }

    /** The same for one file. */
    public Path table(RecipeWriter writer, Path input) {
        return table(writer, input, Splitting.ONE_FILE);
    }

    public Path table(RecipeWriter writer, Advice advice) {
        return table(
                writer, advice.request().input().path(), advice.best().layout().splitting());
    }

    /** Where the printed command writes the table in a layout, which is never the input or a recipe's output. */
    public Path rewritten(Path input, Layout written) {
        return apartFrom(input, written.splitting().makesFolder() ? "-new" : "-new.parquet");
    }

    /** Where the recipes look for a Parquet copy of an input that they cannot read as it is. */
    public Path inputCopy(Path input) {
        return apartFrom(input, "-input.parquet");
    }

    private Path apartFrom(Path input, String ending) {
        boolean taken = beside(ending)
                .toAbsolutePath()
                .normalize()
                .equals(input.toAbsolutePath().normalize());
        return beside(taken ? "-again" + ending : ending);
    }

    /** The files of a copy, counted from zero. */
    public AdviceFiles ofCopy(int copy) {
        return new AdviceFiles(beside("-" + (copy + 1) + ".yaml"));
    }

    /** Refuses to touch the inputs and, unless told to, any file that earlier advice did not leave. */
    public void requireReplaceable(AdviceRequest request, Snapshot input, boolean overwrite) {
        int copies = request.goal().replicas() == 1 ? 0 : request.goal().replicas();
        Stream<Path> files = Stream.concat(
                        Stream.of(this), IntStream.range(0, copies).mapToObj(this::ofCopy))
                .flatMap(AdviceFiles::own);
        for (Path file : Stream.concat(
                        files,
                        Stream.of(
                                report(),
                                simpleLayout(),
                                conventionalLayout(),
                                pqlabOnlyLayout(),
                                repartitionedLayout()))
                .toList()) {
            Destination destination = input.destinationApart(file);
            destination.requireApartFrom(request.workload(), List.of());
            destination.requireShape(false);
            destination.requireReplaceable(OutputKind.ADVICE, overwrite);
        }
    }

    /** Writes all but the report, and removes what earlier advice left that would contradict it. */
    public void write(Advice advice) {
        write(advice, advice.recommended().layout(), advice.recipes());
        writeText(simpleLayout(), "#", LayoutFiles.yaml(advice.simple().layout()));
        writeText(
                conventionalLayout(),
                "#",
                LayoutFiles.yaml(advice.conventional().layout()));
        writeOrRemove(
                pqlabOnlyLayout(),
                "#",
                Optional.ofNullable(advice.partitions())
                        .map(PartitionAdvice::pqlabOnly)
                        .map(found -> LayoutFiles.yaml(found.layout())));
        writeOrRemove(
                repartitionedLayout(),
                "#",
                Optional.ofNullable(advice.repartitioning()).map(found -> LayoutFiles.yaml(found.layout())));
        Replicas replicas = advice.replicas();
        for (int copy = 0; copy < AdviceRequest.Goal.MOST_REPLICAS; copy++) {
            AdviceFiles files = ofCopy(copy);
            if (replicas != null && copy < replicas.copies().size()) {
                files.write(
                        advice,
                        replicas.copies().get(copy).layout(),
                        replicas.recipes().get(copy));
            } else if (!FileCalls.info(files.report()).exists()) {
                files.own()
                        .filter(file -> new Destination(file).bearsMarkOf(OutputKind.ADVICE))
                        .forEach(FileCalls::delete);
            }
        }
    }

    private void write(Advice advice, Layout chosen, List<Recipe> recipes) {
        writeText(layout, "#", LayoutFiles.yaml(chosen));
        Recipes sql = advice.basis().recipes();
        for (RecipeWriter engine : RecipeWriter.ofAllFormats()) {
            Optional<Recipe> recipe = recipes.stream()
                    .findFirst()
                    .filter(first -> sql.writers(first).contains(engine));
            Path output = table(engine, advice);
            writeOrRemove(recipe(engine), "--", recipe.map(first -> sql.text(engine, first, output)));
            writeOrRemove(
                    partitionRecipe(engine),
                    "--",
                    recipe.filter(unused -> advice.partitions() != null)
                            .map(first -> sql.partitionText(engine, first, output)));
        }
    }

    /** A file that is removed has been found replaceable, like those that are written. */
    private static void writeOrRemove(Path file, String comment, Optional<String> text) {
        if (text.isPresent()) {
            writeText(file, comment, text.get());
        } else if (FileCalls.info(file).isFile()) {
            FileCalls.delete(file);
        }
    }

    private static void writeText(Path file, String comment, String text) {
        new Destination(file).write(comment + " " + OutputKind.ADVICE.markFor(text) + "\n" + text);
    }
}
