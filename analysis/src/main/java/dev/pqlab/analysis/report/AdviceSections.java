package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.size;
import static dev.pqlab.analysis.document.NumberText.times;
import static dev.pqlab.analysis.report.RemarkText.lines;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.advise.Replicas;
import dev.pqlab.analysis.advise.Retyping;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.explain.ObstacleText;
import dev.pqlab.reader.TableFormat;
import dev.pqlab.reader.cost.Pricing;
import dev.pqlab.writer.order.RowOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The details behind a summary of advice. A terminal gets long lists cut short, and no pictures or SQL of recipes. */
record AdviceSections(Advice advice, boolean onPage) {
    private static final int MOST_LISTED_IN_TERMINAL = 8;

    private int mostListed() {
        return onPage ? Integer.MAX_VALUE : MOST_LISTED_IN_TERMINAL;
    }

    private AdviceFiles files() {
        return new AdviceFiles(advice.request().output());
    }

    private static Block section(String title, List<String> lines) {
        return new Block.Section(title, new Block.Text(lines));
    }

    List<Block> blocks() {
        List<Block> sections = new ArrayList<>();
        if (!advice.keep()) {
            AdviceReasons reasons = new AdviceReasons(advice, mostListed());
            sections.addAll(onPage ? reasons.pictures() : List.of());
            sections.addAll(List.of(reasons.gains(), reasons.queries()));
        }
        sections.add(layouts());
        sections.addAll(new AdviceComparison(advice).tables());
        sections.addAll(new PartitionSections(advice, files()).blocks());
        if (advice.retyping() != null) {
            sections.add(retyping(advice.retyping()));
        }
        sections.add(flips());
        if (advice.replicas() != null) {
            sections.add(replicas(advice.replicas()));
        }
        sections.add(AdviceMethod.of(advice));
        sections.addAll(new RemarkText(advice.basis().file().remarks()).sections(4L * mostListed()));
        sections.addAll(onPage ? recipes() : List.of());
        sections.addAll(withheldRecipes());
        return sections;
    }

    private Block layouts() {
        List<String> lines = new ArrayList<>();
        advice.distinctLayouts().forEach((name, each) -> {
            List<String> others = advice.layouts().entrySet().stream()
                    .filter(named ->
                            named.getValue().equals(each) && !named.getKey().equals(name))
                    .map(named -> named.getKey().toLowerCase(Locale.ROOT))
                    .toList();
            lines.add(name + (others.isEmpty() ? "" : ", which is also the " + String.join(" and the ", others)) + ": "
                    + LayoutText.of(advice, each));
        });
        lines.add(
                "A conventional layout is sorted by plain columns, or along a Z-order or Hilbert curve. A simple key is any one ORDER BY.");
        if (advice.partitions() != null && advice.partitions().pqlabOnly() != null) {
            lines.add("Only pqlab can write the layout \"Written by pqlab\". No recipe gives it.");
        }
        if (advice.best().layout().order() instanceof RowOrder.ByTree) {
            lines.add(
                    "A cut tree divides the rows again and again by tests like your filters. Each leaf gets pages of its own.");
        }
        if (!advice.keep() && !advice.simple().layout().equals(advice.best().layout())) {
            lines.add("The simple key is saved as %s. It keeps %s of the recommended layout's saving in bytes."
                    .formatted(
                            files().simpleLayout(),
                            kept(
                                    advice.present().unseen().measured().bytes(),
                                    advice.simple().unseen().measured().bytes(),
                                    advice.best().unseen().measured().bytes())));
        }
        return section("The layouts that were measured", lines);
    }

    private Block retyping(Retyping retyping) {
        ObstacleText words = new ObstacleText(advice.request().goal().reader().engine());
        List<String> lines = new ArrayList<>();
        retyping.columns()
                .forEach((column, type) -> lines.addAll(List.of(
                        "Cause: " + words.finding(column, type) + ".",
                        "Cure:  " + ObstacleText.cure(column, type) + ".")));
        double bytes = retyping.best().unseen().measured().bytes();
        lines.add(
                "With that type and a layout to suit it, your queries with other values would read %s. On the recommended layout they read %s. That is %s fewer bytes than now."
                        .formatted(
                                size(bytes),
                                size(advice.recommended().unseen().measured().bytes()),
                                times(advice.present().unseen().measured().bytes(), bytes)));
        lines.add(
                "pqlab never changes a column's type. Change it where the table is written, and then ask for advice again.");
        return section("Other column types", lines);
    }

    private static String kept(double present, double other, double best) {
        return other >= present || best >= present
                ? "none"
                : Math.round(100 * (present - other) / (present - best)) + "%";
    }

    private String nameOf(MeasuredLayout layout) {
        return advice.distinctLayouts().entrySet().stream()
                .filter(named -> named.getValue().equals(layout))
                .findFirst()
                .orElseThrow()
                .getKey()
                .toLowerCase(Locale.ROOT);
    }

    private Block flips() {
        List<String> lines = new ArrayList<>();
        lines.add(advice.flip(true)
                .map(flip -> "If one request costs as much as reading %s or more, the %s layout is better."
                        .formatted(size(flip.requestCost()), nameOf(flip.to())))
                .orElse("No higher cost of a request makes another of these layouts better."));
        advice.flip(false)
                .ifPresent(flip -> lines.add("If one request costs less than reading %s, the %s layout is better."
                        .formatted(size(flip.requestCost()), nameOf(flip.to()))));
        lines.add(
                advice.pricing().requestCost() < Pricing.S3_REQUEST_COST
                        ? "Reading from S3? Run again with --prices s3."
                        : "Reading from a local disk? Run again with --prices local.");
        return section("If requests cost more or less", lines);
    }

    private Block replicas(Replicas replicas) {
        List<MeasuredLayout> copies = replicas.copies();
        List<String> lines = new ArrayList<>();
        lines.add(
                "%s cop%s %s in all. Your queries read %s, and with other values %s. On the recommended layout alone, the second figure is %s."
                        .formatted(
                                copies.size(),
                                copies.size() == 1 ? "y takes" : "ies take",
                                size(replicas.fileBytes()),
                                size(replicas.own().bytes()),
                                size(replicas.unseen().bytes()),
                                size(advice.recommended().unseen().measured().bytes())));
        if (copies.size() < advice.request().goal().replicas()) {
            boolean onlyPresent = copies.equals(List.of(advice.present()));
            lines.add(onlyPresent ? "No choice of copies saves 1 MB and 10%." : "A further copy would save under 3%.");
        }
        for (int copy = 0; copy < copies.size(); copy++) {
            int number = copy;
            lines.add(files().ofCopy(copy).layout() + ": "
                    + (copies.get(copy).candidate() == null
                            ? "the present layout"
                            : LayoutText.of(copies.get(copy).layout())));
            lines.add("  serves lines "
                    + lines(
                            IntStream.range(0, replicas.routes().size())
                                    .filter(scan -> replicas.routes().get(scan) == number)
                                    .boxed()
                                    .flatMap(scan -> advice.basis().own().scans().get(scan).lines().stream()),
                            (int) Math.min(Integer.MAX_VALUE, 4L * mostListed())));
        }
        return section("Copies", lines);
    }

    private List<Block> recipes() {
        Recipes sql = advice.basis().recipes();
        List<Block> sections = new ArrayList<>();
        for (Recipe recipe : advice.recipes()) {
            boolean saved = sections.isEmpty();
            String what = advice.format() != null
                    ? "the table"
                    : recipe.order().tree() == null
                            ? "the simple key"
                            : "the top " + recipe.order().tree().leaves() + " leaves of the tree";
            for (RecipeWriter engine : sql.writers(recipe)) {
                List<Block> parts = new ArrayList<>();
                engine.predicted(recipe)
                        .ifPresent(usage -> parts.add(Block.text(
                                "On what this recipe writes, your queries with other values read about %s. That keeps %s of the recommended layout's saving."
                                        .formatted(
                                                size(usage.bytes()),
                                                new ApplyingText(advice, files()).shareKept(usage)))));
                parts.add(saved ? Block.text("It is saved as " + files().recipe(engine) + ".") : Block.text());
                parts.add(new Block.Code(sql.text(engine, recipe, files().table(engine, advice))));
                if (saved && advice.partitions() != null) {
                    parts.add(Block.text("This one is to be run after each load. It is saved as "
                            + files().partitionRecipe(engine) + "."));
                    parts.add(new Block.Code(sql.partitionText(engine, recipe, files().table(engine, advice))));
                }
                sections.add(new Block.Section(engine.title() + " recipe for " + what, parts));
            }
        }
        return sections;
    }

    private List<Block> withheldRecipes() {
        String instead = "Apply the layout with "
                + (advice.format() == TableFormat.ICEBERG ? "pqlab optimize" : "pqlab write --layout") + " instead.";
        return advice.withheldRecipes().entrySet().stream()
                .map(cause -> section("No " + cause.getKey().title() + " recipe", List.of(cause.getValue(), instead)))
                .toList();
    }
}
