package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.advise.PartitionAdvice;
import dev.pqlab.analysis.advise.Repartitioning;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.writer.PartitionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What advice says of partitions and of table formats: the limits of a recipe, and what else would do better. */
record PartitionSections(Advice advice, AdviceFiles files) {
    List<Block> blocks() {
        if (advice.format() != null) {
            List<String> lines =
                    advice.keep() ? List.of() : advice.format() == TableFormat.ICEBERG ? onIceberg() : onDelta();
            return lines.isEmpty()
                    ? List.of()
                    : List.of(new Block.Section(
                            "On " + requireNonNull(advice.format()).title(), new Block.Text(lines)));
        }
        List<Block> sections = new ArrayList<>();
        Optional.ofNullable(advice.partitions())
                .map(PartitionAdvice::pqlabOnly)
                .map(this::pqlabOnly)
                .ifPresent(sections::add);
        Optional.ofNullable(advice.repartitioning()).map(this::repartitioning).ifPresent(sections::add);
        return sections;
    }

    private List<String> onIceberg() {
        List<String> lines = new ArrayList<>();
        for (Recipe recipe : advice.recipes()) {
            recipe.predicted().forEach((writer, usage) -> {
                lines.add("%s declares the nearest layout that Iceberg can, so that Spark's own writes follow it."
                        .formatted(files.recipe(writer)));
                lines.add("With that alone, your queries with other values read %s. After pqlab optimize they read %s."
                        .formatted(
                                size(usage.bytes()),
                                size(advice.best().unseen().measured().bytes())));
            });
            if (!recipe.order().rowOrder().equals(advice.best().layout().order())) {
                lines.add(
                        "Only pqlab optimize gives the recommended order, since the recipe sorts by plain columns. Iceberg's own compaction would undo it.");
            }
        }
        return lines;
    }

    private List<String> onDelta() {
        List<String> lines =
                new ArrayList<>(List.of("The recommended layout is the best that Delta's own OPTIMIZE gives."));
        double free = advice.simple().unseen().measured().bytes();
        if (free < advice.best().unseen().measured().bytes()) {
            lines.add(
                    "A writer that can sort would do better. With %s, your queries with other values read %s instead of %s."
                            .formatted(
                                    files.simpleLayout(),
                                    size(free),
                                    size(advice.best().unseen().measured().bytes())));
        }
        return lines;
    }

    private Block pqlabOnly(MeasuredLayout layout) {
        return new Block.Section(
                "A better layout that only pqlab writes",
                Block.text(
                        "It is " + layout.layout().order().spelling().words() + ".",
                        "Your queries with other values read %s of it, and %s of the recommended layout."
                                .formatted(
                                        size(layout.unseen().measured().bytes()),
                                        size(advice.recommended()
                                                .unseen()
                                                .measured()
                                                .bytes())),
                        "Each new partition must then be written by pqlab too."),
                new Block.Code(new ApplyingText(advice, files).write(files.pqlabOnlyLayout(), layout.layout())));
    }

    private Block repartitioning(Repartitioning other) {
        List<PartitionKey> keys = other.layout().splitting().partitionBy();
        PartitionKey last = keys.get(keys.size() - 1);
        List<String> lines = new ArrayList<>(
                List.of(
                        "With partitions by %s, your queries would read about %s. On the recommended layout they read %s."
                                .formatted(
                                        LayoutText.of(keys),
                                        size(other.bytes()),
                                        size(advice.recommended()
                                                .own()
                                                .measured()
                                                .bytes())),
                        "There would be %s, at about %s for a partition."
                                .formatted(counted(other.count(), "partition"), size(other.bytesOfPartition())),
                        other.finer()
                                ? "In return, each load writes more files, and a query without a filter on "
                                        + last.column() + " opens them all."
                                : "In return, you can no longer load, replace or drop one of today's partitions as a folder. Each load rewrites a larger one."));
        if (last.transform() != PartitionKey.Transform.IDENTITY) {
            lines.add("An engine skips these folders only for a query that filters on " + last.name()
                    + ". The figure above assumes that no folder is skipped.");
        }
        return new Block.Section(
                "Other partitions",
                new Block.Text(lines),
                new Block.Code(new ApplyingText(advice, files).write(files.repartitionedLayout(), other.layout())));
    }
}
