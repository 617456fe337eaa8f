package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.size;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.core.text.ShellWords;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.csv.CsvOptions;
import dev.pqlab.writer.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The commands and scripts that apply advice. */
record ApplyingText(Advice advice, AdviceFiles files) {
    private static final double NOTABLY_MORE = 1.1;

    Block section() {
        List<Block> steps = new ArrayList<>();
        if (advice.format() == TableFormat.ICEBERG) {
            steps.add(Block.text(
                    "This rewrites the table in place. Run it again after each load, and it does only the new files."));
            steps.add(new Block.Code("pqlab optimize "
                    + ShellWords.of(advice.request().input().path()) + " --layout " + ShellWords.of(files.layout())));
        } else if (advice.format() == null) {
            Layout layout = advice.best().layout();
            steps.add(Block.text("This writes a new table, and leaves yours as it is."
                    + (advice.request().input().csv().equals(CsvOptions.DEFAULT)
                            ? ""
                            : " Add your CSV options to it.")));
            steps.add(new Block.Code(write(files.layout(), layout)));
            if (advice.partitions() != null) {
                steps.add(Block.text("Add each later load with: pqlab write NEW_ROWS %s --layout %s --append"
                        .formatted(outputOf(layout), ShellWords.of(files.layout()))));
            }
        }
        Recipes recipes = advice.basis().recipes();
        List<String> scripts = advice.recipes().stream()
                .limit(1)
                .flatMap(recipe -> recipes.writers(recipe).stream()
                        .sorted(Comparator.comparing(
                                writer -> !recipes.ownWriter().equals(Optional.of(writer))))
                        .map(writer -> script(writer, recipe)))
                .toList();
        if (advice.format() == TableFormat.DELTA && scripts.isEmpty()) {
            steps.add(Block.text("pqlab does not change Delta tables, and has no script for this one."));
        }
        steps.add(new Block.Text(scripts));
        return new Block.Section("How to apply it", steps);
    }

    private String script(RecipeWriter writer, Recipe recipe) {
        String nightly = advice.partitions() == null
                ? ""
                : ", and " + files.partitionRecipe(writer)
                        + (advice.format() == null ? " for each new partition" : " after each load");
        if (advice.format() == TableFormat.DELTA) {
            return "pqlab does not change Delta tables. In Spark, run " + files.recipe(writer) + nightly + ".";
        }
        String reads = writer.predicted(recipe)
                .map(usage -> " That keeps " + shareKept(usage) + " of the saving" + excessOf(usage) + ".")
                .orElse("");
        return advice.format() == TableFormat.ICEBERG
                ? "Or, in Spark, run " + files.recipe(writer) + ". It also makes later writes follow the layout."
                        + reads
                : "Or, in " + writer.title() + ", run " + files.recipe(writer) + nightly + "." + reads;
    }

    /** A recipe can keep nearly all of a large saving, and still read far more than the new layout. */
    private String excessOf(Usage recipe) {
        double best = advice.best().unseen().measured().bytes();
        return recipe.bytes() < NOTABLY_MORE * best
                ? ""
                : ": your queries would read about %s, not %s".formatted(size(recipe.bytes()), size(best));
    }

    String shareKept(Usage recipe) {
        double share = advice.shareKeptBy(recipe);
        return share >= 0.995 ? "all" : "about " + Math.round(100 * share) + "%";
    }

    /** The command that writes the input in a layout, which is saved in a file. */
    String write(Path file, Layout layout) {
        return "pqlab write %s %s --layout %s"
                .formatted(ShellWords.of(advice.request().input().path()), outputOf(layout), ShellWords.of(file));
    }

    private String outputOf(Layout layout) {
        return ShellWords.of(files.rewritten(advice.request().input().path(), layout));
    }
}
