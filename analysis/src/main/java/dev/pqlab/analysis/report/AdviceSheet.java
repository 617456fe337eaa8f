package dev.pqlab.analysis.report;

import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.Contender;
import dev.pqlab.analysis.advise.Recipe;
import dev.pqlab.analysis.advise.RecipeSql;
import dev.pqlab.analysis.advise.Replicas;
import dev.pqlab.analysis.advise.cost.Bill;
import dev.pqlab.analysis.advise.search.SqlDialect;
import dev.pqlab.analysis.advise.workload.WeightedScan;
import dev.pqlab.analysis.advise.workload.Workload;
import dev.pqlab.writer.order.RowOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
    public static Map<String, Contender> contenders(Advice advice) {
        Map<String, Contender> named = new LinkedHashMap<>();
        named.put("Present", advice.present());
        named.put("Best conventional", advice.conventional());
        named.put("Best simple key", advice.simple());
        named.put(advice.keep() ? "Best found" : "Recommended", advice.best());
        return named;
    }

    static String size(double bytes) {
        return CostText.size(Math.round(bytes));
    }

    private static String count(double count) {
        return CostText.count(Math.round(count));
    }

    private static String times(double before, double after) {
        return String.format(Locale.ROOT, "%.2fx", before / after);
    }

    private static String change(double before, double after) {
        return String.format(Locale.ROOT, "%+.0f%%", 100 * (after - before) / before);
    }

    private double cost(Bill bill) {
        return advice.pricing().of(bill);
    }

    public String headline() {
        int remarks = advice.basis().file().remarks().size();
        return finding() + (remarks == 0 ? "" : " It leaves out the " + remarks + " item(s) under \"Not understood\".");
    }

    private String finding() {
        Bill present = advice.present().unseen().measured();
        Bill best = advice.best().unseen().measured();
        if (advice.keep()) {
            double saving = cost(advice.present().bill()) - cost(advice.best().bill());
            RowOrder order = advice.present().layout().order();
            return "Keep the present layout"
                    + (order instanceof RowOrder.Sorted sorted ? ", in " + sorted.orderBy() + " order. " : ". ")
                    + (saving <= 0
                            ? "None that was tried costs less."
                            : "The best found saves only %s, or %s of the cost; a change must save 1 MB and 10%%."
                                    .formatted(
                                            size(saving),
                                            CostText.percent(
                                                    Math.round(saving),
                                                    Math.round(cost(
                                                            advice.present().bill())))));
        }
        RowOrder order = advice.best().layout().order();
        String lead = advice.present().layout().order() instanceof RowOrder.Sorted now
                        && (order.equals(RowOrder.AS_IS)
                                || (order instanceof RowOrder.Sorted next
                                        && (next.orderBy() + ",").startsWith(now.orderBy() + ",")))
                ? "Keep " + now.orderBy() + " order, but rewrite the table. "
                : "";
        return "%sRecommended: %s. On queries that the search never saw, it reads %s, against %s now and %s for the best conventional layout, and its cost is %s lower than now."
                .formatted(
                        lead,
                        LayoutText.order(order),
                        size(best.bytes()),
                        size(present.bytes()),
                        size(advice.conventional().unseen().measured().bytes()),
                        times(cost(present), cost(best)));
    }

    public List<Section> sections() {
        List<Section> sections = new ArrayList<>(List.of(comparison(), layouts()));
        if (!advice.keep()) {
            sections.add(losers());
        }
        sections.add(flips());
        if (advice.replicas() != null) {
            sections.add(replicas(advice.replicas()));
        }
        sections.add(basis());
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

    private Section comparison() {
        Map<String, Contender> named = contenders(advice);
        List<List<String>> table = new ArrayList<>();
        table.add(Stream.of(Stream.of(""), named.keySet().stream(), Stream.of("Floor"))
                .flatMap(part -> part)
                .toList());
        BiConsumer<List<String>, Function<Contender, String>> row = (ends, cell) -> table.add(
                Stream.of(Stream.of(ends.get(0)), named.values().stream().map(cell), Stream.of(ends.get(1)))
                        .flatMap(part -> part)
                        .toList());
        for (boolean own : List.of(true, false)) {
            Function<Contender, Contender.Figures> figures = own ? Contender::own : Contender::unseen;
            String who = own ? "Your queries: " : "Unseen queries: ";
            row.accept(
                    List.of(who + "bytes predicted", ""),
                    each -> Optional.ofNullable(figures.apply(each).predicted())
                            .map(bill -> size(bill.bytes()))
                            .orElse("-"));
            row.accept(
                    List.of(
                            who + (advice.basis().isWhole() ? "bytes measured" : "bytes measured, scaled up"),
                            size(
                                    own
                                            ? advice.basis().ownFloor()
                                            : advice.basis().unseenFloor())),
                    each -> size(figures.apply(each).measured().bytes()));
            row.accept(
                    List.of(who + "requests", ""),
                    each -> count(figures.apply(each).measured().requests()));
            if (advice.pricing().requestCost() > 0) {
                row.accept(
                        List.of(who + "cost", ""),
                        each -> size(cost(figures.apply(each).measured())));
            }
            row.accept(
                    List.of(who + "gain", ""),
                    each -> times(
                            cost(figures.apply(advice.present()).measured()),
                            cost(figures.apply(each).measured())));
        }
        row.accept(List.of("File size", ""), each -> size((double) each.fileBytes()));
        row.accept(
                List.of("Change in file size", ""),
                each -> each.candidate() == null
                        ? "-"
                        : change((double) advice.present().fileBytes(), (double) each.fileBytes()));
        return new Section("What the workload reads", List.of(), table, Set.of(0), "");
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

    private String nameOf(Contender contender) {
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
        List<Contender> copies = replicas.copies();
        List<String> lines = new ArrayList<>();
        lines.add(
                "%s cop%s %s in all. Your queries read %s, and unseen ones %s, at a cost %s lower than on the one recommended layout."
                        .formatted(
                                copies.size(),
                                copies.size() == 1 ? "y takes" : "ies take",
                                CostText.size(copies.stream()
                                        .mapToLong(Contender::fileBytes)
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

    private Section basis() {
        Advice.Basis basis = advice.basis();
        Workload all = basis.file().workload();
        List<String> lines = new ArrayList<>();
        lines.add("Table %s has %s rows. The SQL makes %s distinct scan(s) of it, in %s shape(s).%s"
                .formatted(
                        String.join(" or ", basis.file().table()),
                        CostText.count(basis.tableRows()),
                        count(all.size()),
                        all.shapes().size(),
                        basis.own().size() < all.size()
                                ? " " + basis.own().size() + " of them, reweighted, stand for all."
                                : ""));
        if (basis.file().now() != null) {
            lines.add("The SQL's present moment is taken as " + basis.file().now() + ", the newest in the table.");
        }
        lines.add("Cost is the bytes that reader %s fetches%s."
                .formatted(
                        advice.request().goal().reader().name(),
                        advice.pricing().requestCost() == 0
                                ? ""
                                : ", plus %s for each request and %s for each column chunk in a footer"
                                        .formatted(
                                                CostText.size(advice.pricing().requestCost()),
                                                CostText.size(advice.pricing().chunkOverhead()))));
        lines.add(
                "%s orders were ranked on a sample. The best were written and measured %s."
                        .formatted(
                                basis.ordersTried(),
                                basis.isWhole()
                                        ? "with all the rows"
                                        : "with " + CostText.percent(basis.sampledRows(), basis.tableRows())
                                                + " of the rows, in blocks shrunk as much, and the present layout on some of its row groups. Both are scaled up. Such figures can be off by a third or more; --sample-rows measures with more rows"));
        if (basis.inStretches()) {
            lines.add(
                    "The table is remote, so those rows are from evenly spaced stretches, and the present layout was only planned, as if every row that min and max leave matched.");
        }
        lines.add(
                "The %s unseen scans have your shapes and weights, with constants drawn afresh. The floor is the bytes of the matching rows alone."
                        .formatted(basis.unseen().size()));
        return Section.of("Method", lines);
    }

    private List<Section> recipes() {
        Path input = advice.request().input().path();
        List<Section> sections = new ArrayList<>();
        for (Recipe recipe : advice.recipes()) {
            RecipeSql sql = new RecipeSql(advice);
            boolean first = sections.isEmpty();
            String what = recipe.order().tree() == null
                    ? "the simple key"
                    : "the top " + recipe.order().tree().leaves() + " leaves of the tree";
            sections.add(new Section(
                    "DuckDB recipe for " + what,
                    List.of("By a pilot written as DuckDB writes, it reads about %s and keeps %s of the saving.%s"
                            .formatted(
                                    size(recipe.duckDb().predicted().bytes()),
                                    advice.shareKeptBy(recipe) >= 1
                                            ? "all"
                                            : "about " + Math.round(100 * advice.shareKeptBy(recipe)) + "%",
                                    first ? " It is saved as " + files.duckDbRecipe() + "." : "")),
                    List.of(),
                    Set.of(),
                    sql.duckDb(recipe, files.table(SqlDialect.DUCKDB, input))));
            sections.add(new Section(
                    "Spark SQL recipe for " + what,
                    first ? List.of("It is saved as " + files.sparkRecipe() + ".") : List.of(),
                    List.of(),
                    Set.of(),
                    sql.spark(recipe, files.table(SqlDialect.SPARK, input))));
        }
        return sections;
    }
}
