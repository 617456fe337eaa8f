package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.report.CostText.size;
import static dev.pqlab.analysis.report.CostText.times;

import dev.pqlab.advisor.recipe.Recipe;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.advisor.recipe.Recipes;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.advise.Replicas;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.workload.WeightedScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Advice in words and tables, for the terminal and the HTML report alike. */
public final class AdviceSheet {
    private static final int LONGEST_SCAN_TEXT = 90;

    private final Advice advice;
    private final AdviceFiles files;
    private final int mostListed;

    /**
     * A titled part: sentences, then a table, then SQL.
     *
     * @param table its first row is the headings; empty if there is none
     * @param textColumns those that hold words, the others holding figures
     */
    public record Section(
            String title, List<String> lines, List<List<String>> table, Set<Integer> textColumns, String sql) {
        static Section of(String title, List<String> lines) {
            return new Section(title, lines, List.of(), Set.of(), "");
        }
    }

    /** Long lists are cut at so many items. */
    public AdviceSheet(Advice advice, int mostListed) {
        this.advice = advice;
        this.mostListed = mostListed;
        files = new AdviceFiles(advice.request().output());
    }

    /** The layouts that stand side by side. */
    public static Map<String, MeasuredLayout> contenders(Advice advice) {
        Map<String, MeasuredLayout> named = new LinkedHashMap<>();
        named.put("Present", advice.present());
        named.put("Best conventional", advice.conventional());
        named.put("Best simple key", advice.simple());
        named.put(advice.keep() ? "Best found" : "Recommended", advice.best());
        return named;
    }

    private double cost(Usage usage) {
        return advice.pricing().of(usage);
    }

    public String headline() {
        return new AdviceHeadline(advice).text();
    }

    public List<Section> sections() {
        List<Section> sections = new ArrayList<>(List.of(AdviceComparison.of(advice), layouts()));
        if (!advice.keep()) {
            sections.add(losers());
        }
        sections.add(flips());
        if (advice.replicas() != null) {
            sections.add(replicas(advice.replicas()));
        }
        sections.add(AdviceMethod.of(advice));
        List<String> remarks = advice.basis().file().remarks().stream()
                .map(remark -> "Line " + remark.line() + ": " + remark.text())
                .toList();
        if (!remarks.isEmpty()) {
            sections.add(Section.of(
                    "Not understood",
                    Stream.concat(remarks.stream().limit(4L * mostListed), more(remarks.size() - 4L * mostListed))
                            .toList()));
        }
        sections.addAll(recipes());
        return sections;
    }

    private static Stream<String> more(long count) {
        return count > 0 ? Stream.of("The report lists " + count + " more.") : Stream.empty();
    }

    private Section layouts() {
        List<String> lines = new ArrayList<>();
        contenders(advice)
                .forEach((name, each) -> lines.add(name + ": "
                        + (each.candidate() == null ? advice.request().input().name() : LayoutText.of(each.layout()))));
        if (!advice.keep() && !advice.simple().layout().equals(advice.best().layout())) {
            double present = cost(advice.present().unseen().measured());
            double simple = cost(advice.simple().unseen().measured());
            double best = cost(advice.best().unseen().measured());
            lines.add("The simple key costs %s as much as the recommendation, and keeps %s of its saving in cost."
                    .formatted(times(simple, best), kept(present, simple, best)));
        }
        return Section.of("The layouts", lines);
    }

    private static String kept(double present, double other, double best) {
        return other >= present || best >= present
                ? "none"
                : Math.round(100 * (present - other) / (present - best)) + "%";
    }

    private static String lines(Stream<Integer> lines, int most) {
        List<Integer> all = lines.distinct().sorted().toList();
        return all.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "))
                + (all.size() > most ? ", ..." : "");
    }

    private Section losers() {
        List<Integer> losers = advice.losers();
        List<List<String>> table = new ArrayList<>();
        for (int index : losers.stream().limit(mostListed).toList()) {
            WeightedScan scan = advice.basis().own().scans().get(index);
            table.add(List.of(
                    lines(scan.lines().stream(), 3),
                    size(cost(advice.present().own().scans().get(index))),
                    size(cost(advice.best().own().scans().get(index))),
                    StringUtils.abbreviate(scan.describe(), LONGEST_SCAN_TEXT)));
        }
        if (!table.isEmpty()) {
            table.add(0, List.of("Line", "Cost now", "Recommended", "Reads"));
        }
        String lead = "%s of your %s scans cost%s more than now."
                .formatted(
                        losers.isEmpty() ? "None" : losers.size(),
                        advice.basis().own().size(),
                        losers.size() > 1 ? "" : "s");
        return new Section(
                "Queries that get worse",
                Stream.concat(Stream.of(lead), more(losers.size() - mostListed)).toList(),
                table,
                Set.of(0, 3),
                "");
    }

    private String nameOf(MeasuredLayout contender) {
        return contenders(advice).entrySet().stream()
                .filter(named -> named.getValue().equals(contender))
                .findFirst()
                .orElseThrow()
                .getKey()
                .toLowerCase(Locale.ROOT);
    }

    private Section flips() {
        List<String> lines = new ArrayList<>();
        lines.add(advice.flip(true)
                .map(flip ->
                        "From %s a request, \"%s\" costs less.".formatted(size(flip.requestCost()), nameOf(flip.to())))
                .orElse("No higher price of a request makes another of these layouts cheaper."));
        advice.flip(false)
                .ifPresent(flip -> lines.add("Below %s a request, \"%s\" costs less."
                        .formatted(size(flip.requestCost()), nameOf(flip.to()))));
        lines.add("Advice for a far other price may find a layout that suits it better.");
        return Section.of("When the advice flips", lines);
    }

    private Section replicas(Replicas replicas) {
        List<MeasuredLayout> copies = replicas.copies();
        List<String> lines = new ArrayList<>();
        lines.add(
                "%s cop%s %s in all. Your queries read %s, and unseen ones %s, at a cost %s lower than on the one recommended layout."
                        .formatted(
                                copies.size(),
                                copies.size() == 1 ? "y takes" : "ies take",
                                CostText.size(copies.stream()
                                        .mapToLong(MeasuredLayout::fileBytes)
                                        .sum()),
                                size(replicas.own().bytes()),
                                size(replicas.unseen().bytes()),
                                times(cost(advice.recommended().unseen().measured()), cost(replicas.unseen()))));
        if (copies.size() < advice.request().goal().replicas()) {
            boolean onlyPresent = copies.equals(List.of(advice.present()));
            lines.add(onlyPresent ? "No choice of copies saves 1 MB and 10%." : "A further copy would save under 3%.");
        }
        for (int copy = 0; copy < copies.size(); copy++) {
            int number = copy;
            lines.add(files.ofCopy(copy).layout() + ": "
                    + (copies.get(copy).candidate() == null
                            ? "the present layout"
                            : LayoutText.of(copies.get(copy).layout())));
            lines.add("  serves lines "
                    + lines(
                            IntStream.range(0, replicas.routes().size())
                                    .filter(scan -> replicas.routes().get(scan) == number)
                                    .boxed()
                                    .flatMap(scan -> advice.basis().own().scans().get(scan).lines().stream()),
                            (int) Math.min(Integer.MAX_VALUE, 4L * mostListed)));
        }
        return Section.of("Copies", lines);
    }

    private List<Section> recipes() {
        Recipes sql = advice.basis().recipes();
        Map<RecipeWriter, String> withheld = advice.withheldRecipes();
        List<Section> sections = new ArrayList<>();
        for (Recipe recipe : advice.recipes()) {
            boolean first = sections.isEmpty();
            String what = recipe.order().tree() == null
                    ? "the simple key"
                    : "the top " + recipe.order().tree().leaves() + " leaves of the tree";
            for (RecipeWriter engine : RecipeWriter.all()) {
                if (!withheld.containsKey(engine)) {
                    sections.add(new Section(
                            engine.title() + " recipe for " + what,
                            linesAbove(engine, recipe, first),
                            List.of(),
                            Set.of(),
                            sql.text(
                                    engine,
                                    recipe,
                                    files.table(engine, advice.request().input().path()))));
                }
            }
        }
        withheld.forEach((engine, cause) -> sections.add(Section.of(
                "No " + engine.title() + " recipe",
                List.of(cause, "Apply the layout with pqlab write --layout instead."))));
        return sections;
    }

    private List<String> linesAbove(RecipeWriter engine, Recipe recipe, boolean saved) {
        if (engine.predicted(recipe).isEmpty()) {
            return saved ? List.of("It is saved as " + files.recipe(engine) + ".") : List.of();
        }
        double share = advice.shareKeptBy(recipe);
        return List.of("By a pilot written as %s writes, it reads about %s and keeps %s of the saving.%s"
                .formatted(
                        engine.title(),
                        size(engine.predicted(recipe).orElseThrow().bytes()),
                        share >= 1 ? "all" : "about " + Math.round(100 * share) + "%",
                        saved ? " It is saved as " + files.recipe(engine) + "." : ""));
    }
}
