package dev.pqlab.analysis.advise;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.analysis.config.LayoutFiles;
import dev.pqlab.analysis.rewrite.OutputGuards;
import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.core.io.AtomicFile;
import dev.pqlab.core.io.FileCalls;
import dev.pqlab.reader.snapshot.Snapshot;
import dev.pqlab.writer.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The files that advice leaves: the layout, and beside it under its name the report, its rivals, the recipes and any
 * copies.
 */
public record AdviceFiles(Path layout) {
    private static final String MARK = "Written by pqlab advise";
    private static final int MOST_BYTES = 1 << 24;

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

    public Path recipe(RecipeWriter writer) {
        return beside("." + writer.engine().label() + ".sql");
    }

    /** The layout and its recipes. */
    private Stream<Path> own() {
        return Stream.concat(Stream.of(layout), RecipeWriter.all().stream().map(this::recipe));
    }

    /** Where a recipe writes the table, which is never the input. */
    public Path table(RecipeWriter writer, Path input) {
        return apartFrom(input, "-advised" + writer.outputExtension());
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
        for (Path file : Stream.concat(files, Stream.of(report(), simpleLayout(), conventionalLayout()))
                .toList()) {
            OutputGuards.requireApart(input, file);
            OutputGuards.requireApart(Snapshot.of(request.workload()), file);
            if (Files.isDirectory(file)) {
                throw new StorageException(file, "is a folder, not a file");
            }
            if (!overwrite && Files.exists(file) && FileCalls.sizeOf(file) > 0 && !isOurs(file)) {
                throw new BadRequestException(
                        file + " exists and is not unedited advice; choose another name, or pass --overwrite");
            }
        }
    }

    /** The report says so near its start. The first line of the others also has a checksum, which an edit breaks. */
    private static boolean isOurs(Path file) {
        String[] parts = FileCalls.startOf(file, MOST_BYTES).split("\n", 2);
        return parts.length == 2 && (parts[0].endsWith(markOf(parts[1])) || parts[1].startsWith("<!-- " + MARK));
    }

    private static String markOf(String text) {
        return MARK + " (" + HexFormat.of().toHexDigits(text.hashCode()) + ")";
    }

    /** Writes all but the report, and removes what earlier advice left that would contradict it. */
    public void write(Advice advice) {
        write(advice, advice.recommended().layout(), advice.recipes());
        writeText(simpleLayout(), "#", LayoutFiles.yaml(advice.simple().layout()));
        writeText(
                conventionalLayout(),
                "#",
                LayoutFiles.yaml(advice.conventional().layout()));
        Replicas replicas = advice.replicas();
        for (int copy = 0; copy < AdviceRequest.Goal.MOST_REPLICAS; copy++) {
            AdviceFiles files = ofCopy(copy);
            if (replicas != null && copy < replicas.copies().size()) {
                files.write(
                        advice,
                        replicas.copies().get(copy).layout(),
                        replicas.recipes().get(copy));
            } else if (!Files.exists(files.report())) {
                removeOurs(files.own());
            }
        }
    }

    private void write(Advice advice, Layout chosen, List<Recipe> recipes) {
        writeText(layout, "#", LayoutFiles.yaml(chosen));
        Recipes sql = advice.basis().recipes();
        for (RecipeWriter engine : RecipeWriter.all()) {
            Path file = recipe(engine);
            if (!recipes.isEmpty() && !sql.objections().containsKey(engine)) {
                writeText(
                        file,
                        "--",
                        sql.text(
                                engine,
                                recipes.get(0),
                                table(engine, advice.request().input().path())));
            } else if (Files.isRegularFile(file)) {
                // It has been found replaceable, like the files that are written.
                FileCalls.delete(file);
            }
        }
    }

    private static void removeOurs(Stream<Path> files) {
        files.filter(file -> Files.isRegularFile(file) && isOurs(file)).forEach(FileCalls::delete);
    }

    private static void writeText(Path file, String comment, String text) {
        AtomicFile.write(file, out -> out.write((comment + " " + markOf(text) + "\n" + text).getBytes(UTF_8)));
    }
}
