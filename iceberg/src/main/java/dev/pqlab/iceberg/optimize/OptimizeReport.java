package dev.pqlab.iceberg.optimize;

import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.core.text.Plurals.counted;
import static java.util.Objects.requireNonNull;

import dev.pqlab.advisor.recipe.IcebergRecipe;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What optimize would do, or did, with a row for each partition. */
public final class OptimizeReport {
    private static final int MOST_LISTED = 20;

    private OptimizeReport() {}

    public static Document of(OptimizePlan plan) {
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Lead(
                plan.groups().isEmpty()
                        ? nothingToDo(plan)
                        : "This would rewrite %s. Nothing was changed.".formatted(inWords(plan.groups()))));
        blocks.addAll(listed(plan.groups(), groups -> before(groups, group -> group)));
        blocks.add(new Block.Text(remarks(plan)));
        return new Document(blocks, keyed(plan.groups(), group -> group), fields(plan));
    }

    public static Document of(Optimize.Outcome outcome) {
        OptimizePlan plan = outcome.plan();
        List<Optimize.Result> done = outcome.results().stream()
                .filter(result -> result.conflict() == null)
                .toList();
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Lead(
                plan.groups().isEmpty()
                        ? nothingToDo(plan)
                        : "Rewrote %s. The result is %s of %s with %s, checked against the old files."
                                .formatted(
                                        inWords(done.stream()
                                                .map(Optimize.Result::group)
                                                .toList()),
                                        counted(
                                                done.stream()
                                                        .mapToLong(Optimize.Result::files)
                                                        .sum(),
                                                "file"),
                                        size(done.stream()
                                                .mapToLong(Optimize.Result::bytes)
                                                .sum()),
                                        counted(
                                                done.stream()
                                                        .mapToLong(Optimize.Result::rows)
                                                        .sum(),
                                                "row"))));
        blocks.addAll(listed(
                done,
                results -> before(results, Optimize.Result::group)
                        .figure("New files", Optimize.Result::files)
                        .figure("New size", result -> size(result.bytes()))));
        List<String> lines = remarks(plan);
        if (outcome.deletesDropped() > 0) {
            lines.add("The table no longer uses %s, whose rows are gone."
                    .formatted(counted(outcome.deletesDropped(), "delete file")));
        }
        outcome.results().stream()
                .filter(result -> result.conflict() != null)
                .forEach(result -> lines.add("Left as it is, since another writer changed it meanwhile: %s (%s)"
                        .formatted(nameOf(result.group()), result.conflict())));
        blocks.add(new Block.Text(lines));
        if (!outcome.snapshots().isEmpty()) {
            blocks.add(rollback(plan, outcome.snapshots()));
        }
        Map<String, @Nullable Object> fields = fields(plan);
        fields.put(
                "new_snapshots",
                outcome.snapshots().stream().map(String::valueOf).toList());
        return new Document(
                blocks,
                keyed(outcome.results(), Optimize.Result::group)
                        .figure("new_files", Optimize.Result::files)
                        .figure("new_bytes", Optimize.Result::bytes)
                        .figure("rows", Optimize.Result::rows)
                        .text("conflict", Optimize.Result::conflict),
                fields);
    }

    private static Block rollback(OptimizePlan plan, List<Long> snapshots) {
        List<String> name = requireNonNull(plan.snapshot().log()).fullName();
        return new Block.Section(
                "How to go back",
                Block.text(
                        "The table is now at snapshot %s. The old files are still on disk, so %s@%s is the table as it was."
                                .formatted(
                                        snapshots.get(snapshots.size() - 1),
                                        plan.snapshot().path(),
                                        plan.version()),
                        "This Spark statement goes back to it. It also undoes what others have committed since."),
                new Block.Code(IcebergRecipe.call("rollback_to_snapshot", name, "snapshot_id => " + plan.version())));
    }

    private static String nothingToDo(OptimizePlan plan) {
        return plan.passedOver() > 0
                ? "There is nothing to rewrite."
                : "There is nothing to rewrite, since no files were chosen.";
    }

    private static List<String> remarks(OptimizePlan plan) {
        List<String> lines = new ArrayList<>();
        if (plan.passedOver() > 0) {
            lines.add("Already in this layout: %s.".formatted(counted(plan.passedOver(), "file")));
        }
        if (plan.groups().stream().anyMatch(group -> !group.entries().get(0).isInPresentPartitions())) {
            lines.add("Some files are partitioned as the table used to be. Their rows stay in those partitions.");
        }
        return lines;
    }

    private static String inWords(List<FileGroup> groups) {
        return "%s of %s in %s"
                .formatted(
                        counted(
                                groups.stream()
                                        .mapToLong(group -> group.files().size())
                                        .sum(),
                                "file"),
                        size(groups.stream().mapToLong(FileGroup::bytes).sum()),
                        counted(groups.size(), "partition"));
    }

    private static String nameOf(FileGroup group) {
        return group.partition().isEmpty() ? "(no partition)" : group.partition();
    }

    private static <T> List<Block> listed(List<T> all, Function<List<T>, Block> table) {
        if (all.size() <= MOST_LISTED) {
            return all.isEmpty() ? List.of() : List.of(table.apply(all));
        }
        return List.of(
                table.apply(all.subList(0, MOST_LISTED)),
                Block.text("These are the first " + MOST_LISTED + ". --format csv lists them all."));
    }

    private static <T> DataTable<T> before(List<T> rows, Function<T, FileGroup> group) {
        return new DataTable<>(rows)
                .text("Partition", row -> nameOf(group.apply(row)))
                .figure("Files", row -> group.apply(row).files().size())
                .figure("Size", row -> size(group.apply(row).bytes()))
                .figure("Delete files", row -> group.apply(row).deleteFiles());
    }

    private static <T> DataTable<T> keyed(List<T> rows, Function<T, FileGroup> group) {
        return new DataTable<>(rows)
                .text("partition", row -> group.apply(row).partition())
                .figure("files", row -> group.apply(row).files().size())
                .figure("bytes", row -> group.apply(row).bytes())
                .figure("delete_files", row -> group.apply(row).deleteFiles());
    }

    /** Ids are text, since they are too long for a JSON number. */
    private static Map<String, @Nullable Object> fields(OptimizePlan plan) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("snapshot", plan.version());
        fields.put("files_already_in_layout", plan.passedOver());
        return fields;
    }
}
