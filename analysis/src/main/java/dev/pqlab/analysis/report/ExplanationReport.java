package dev.pqlab.analysis.report;

import static dev.pqlab.analysis.document.NumberText.count;
import static dev.pqlab.core.text.Plurals.counted;

import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.TextGrid;
import dev.pqlab.analysis.document.TextRenderer;
import dev.pqlab.analysis.explain.Explainer;
import dev.pqlab.analysis.explain.Explanation;
import dev.pqlab.analysis.explain.Explanation.ConditionPart;
import dev.pqlab.analysis.explain.Explanation.Diagnosis;
import dev.pqlab.analysis.explain.Explanation.Drop;
import dev.pqlab.analysis.explain.FirstCure;
import dev.pqlab.analysis.workload.StatementCost;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An explanation: for people, condition by condition; for programs, one row for each drop and each cause. */
public final class ExplanationReport {
    private static final String WHOLE_QUERY = "(the whole query)";

    private ExplanationReport() {}

    /** A document for each scan. The last also has the remarks and, of several scans, their sum. */
    public static List<Document> of(StatementCost<Explanation> cost, Estimates estimates) {
        RemarkText remarks = new RemarkText(cost.remarks());
        List<Document> documents = new ArrayList<>();
        for (Explanation explanation : cost.scans()) {
            Document own = of(explanation, estimates);
            List<Block> blocks = new ArrayList<>(own.blocks());
            if (documents.size() == cost.scans().size() - 1) {
                blocks.addAll(blocks.size() - 1, remarks.sections(Long.MAX_VALUE));
                blocks.addAll(
                        blocks.size() - 1,
                        cost.scans().size() == 1 ? List.of() : List.of(sum(cost.scans(), estimates)));
            }
            Map<String, @Nullable Object> fields = new LinkedHashMap<>(own.fields());
            fields.put("line", cost.statement().line());
            fields.put("weight", cost.statement().weight());
            fields.put("scan", explanation.sql());
            fields.putAll(remarks.fields());
            documents.add(new Document(blocks, own.data(), fields));
        }
        return documents;
    }

    private static Block sum(List<Explanation> scans, Estimates estimates) {
        Usage usage = scans.stream().map(scan -> Usage.of(scan.trace())).reduce(Usage.NOTHING, Usage::plus);
        return new Block.Section(
                "All " + scans.size() + " scans of the statement",
                Block.text(
                        "Cost:  %s bytes in %s requests"
                                .formatted(count(Math.round(usage.bytes())), count(Math.round(usage.requests()))),
                        "Price: " + estimates.line(estimates.of(scans.get(0).reader(), usage))));
    }

    private static Document of(Explanation explanation, Estimates estimates) {
        Bill bill = estimates.of(explanation.reader(), explanation.trace());
        Map<String, String> maps = new LinkedHashMap<>();
        explanation
                .trace()
                .columns()
                .keySet()
                .forEach(column ->
                        maps.put(column, PageMapText.of(explanation.trace(), column, PageMapText.Medium.TERMINAL)));
        Explanation.Floor floor = explanation.floor();
        List<Block> blocks = new ArrayList<>(
                List.of(Block.text(TextGrid.sql(explanation.sql())), summary(explanation, estimates.line(bill))));
        if (explanation.table().hasParquet()) {
            blocks.add(new Block.Section("The whole query", drops(explanation.drops()), causes(explanation.ofFiles())));
        }
        for (ConditionPart condition : explanation.conditions()) {

            String title = "%s   (on its own: %s)"
                    .formatted(TextGrid.sql(condition.sql()), counted(condition.matchingRows(), "matching row"));
            blocks.add(new Block.Section(title, drops(condition.drops()), causes(condition.diagnoses())));
        }
        if (floor != null && !maps.isEmpty()) {
            blocks.add(new DataTable<>(maps.keySet())
                    .text("Column", column -> column)
                    .text("Pages", maps::get));
            blocks.add(Block.text(TextRenderer.LEGEND));
        }
        FirstCure first = explanation.firstCure();
        String command = first == null || first.command().isEmpty() ? null : first.command();
        if (first != null) {
            blocks.add(new Block.Section(
                    "What to try first",
                    Stream.<Block>concat(
                                    Stream.of(Block.text(first.advice())),
                                    Stream.ofNullable(command).map(Block.Code::new))
                            .toList()));
        }
        blocks.add(Block.text(Estimates.basis(estimates.prices(), bill.cpuSeconds() != null)));
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("command", command);
        fields.put("floor_pages", floor == null ? null : floor.pages());
        fields.put("page_map", maps);
        fields.put("cost", explanation.trace().total().byKey());
        Estimates.fields().forEach((key, field) -> fields.put(key, field.apply(bill)));
        return new Document(blocks, data(explanation), fields);
    }

    /** What statements could cost at most, one by one and together. */
    public static Document ofPlans(List<StatementCost<ReadLog>> statements, Estimates estimates) {
        List<ReadLog> plans =
                statements.stream().flatMap(cost -> cost.scans().stream()).toList();
        LogComparison comparison = LogComparison.ofPlans(statements);
        RemarkText remarks = new RemarkText(
                statements.stream().flatMap(cost -> cost.remarks().stream()).toList());
        List<Block> blocks = new ArrayList<>();
        for (ReadLog plan : plans) {
            blocks.add(Block.text(
                    TextGrid.sql(plan.sql()),
                    "",
                    "Reader:  " + plan.reader(),
                    "At most: " + CostText.line(plan.trace().total())));
            blocks.add(new Block.Section("", drops(Explainer.dropsOf(plan.trace()))));
        }
        blocks.addAll(remarks.sections(Long.MAX_VALUE));
        Function<Counter, String> sum = counter -> count(Math.round(plans.stream()
                .mapToDouble(plan ->
                        comparison.weight(plan) * (double) plan.trace().total().known(counter))
                .sum()));
        Bill bill = plans.stream()
                .map(plan -> estimates.of(plan).times(comparison.weight(plan)))
                .reduce(Bill.NOTHING, Bill::plus);
        blocks.add(Block.text(
                "In all%s, at most %s bytes in %s requests. No data was fetched%s."
                        .formatted(
                                plans.stream().allMatch(plan -> comparison.weight(plan) == 1)
                                        ? ""
                                        : ", with each statement by its weight",
                                sum.apply(Counter.BYTES_FETCHED),
                                sum.apply(Counter.REQUESTS),
                                statements.stream().anyMatch(StatementCost::readsValues)
                                        ? ", except for the values of any parameters, times and join keys"
                                        : ""),
                "That takes about: " + estimates.line(bill),
                Estimates.basis(estimates.prices(), bill.cpuSeconds() != null)));
        return new Document(
                blocks, ComparisonReport.showing(blocks, comparison, estimates).data(), remarks.fields());
    }

    private static Block summary(Explanation explanation, String estimate) {
        List<String> lines = new ArrayList<>(List.of(
                "Table:  " + ProfileReport.summary(explanation.table()),
                "Reader: " + explanation.reader(),
                "Cost:   " + CostText.line(explanation.trace().total()),
                "Price:  " + estimate));
        Explanation.Floor floor = explanation.floor();
        if (floor != null) {
            String pages = count(floor.pages()) + (floor.pages() == 1 ? " page holds" : " pages hold");
            lines.add("Needed: " + pages + " the " + count(floor.rows()) + " matching "
                    + (floor.rows() == 1 ? "row" : "rows"));
        }
        return new Block.Text(lines);
    }

    private static Block causes(List<Diagnosis> diagnoses) {
        return new Block.Text(diagnoses.stream()
                .flatMap(found -> Stream.of("Cause: " + found.finding() + ".", "Cure:  " + found.cure() + "."))
                .toList());
    }

    private static Block drops(List<Drop> drops) {
        return drops.isEmpty()
                ? Block.text("Nothing was skipped.")
                : new DataTable<>(drops)
                        .text("Skipped by", drop -> drop.mechanism().words())
                        .figure("Files", Drop::files)
                        .figure("Row groups", Drop::rowGroups)
                        .figure("Pages", Drop::pages);
    }

    private static DataTable<?> data(Explanation explanation) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        explanation.drops().forEach(drop -> rows.add(row(WHOLE_QUERY, drop)));
        explanation.ofFiles().forEach(found -> rows.add(row(WHOLE_QUERY, found)));
        for (ConditionPart condition : explanation.conditions()) {
            condition.drops().forEach(drop -> rows.add(row(condition.sql(), drop)));
            condition.diagnoses().forEach(found -> rows.add(row(condition.sql(), found)));
        }
        return DataTable.ofRows(
                rows, "condition", "mechanism", "files", "row_groups", "pages", "cause", "finding", "cure");
    }

    private static List<@Nullable Object> row(String condition, Drop drop) {
        return Arrays.asList(
                condition, drop.mechanism().label(), drop.files(), drop.rowGroups(), drop.pages(), null, null, null);
    }

    private static List<@Nullable Object> row(String condition, Diagnosis found) {
        return Arrays.asList(condition, null, null, null, null, found.cause().label(), found.finding(), found.cure());
    }
}
