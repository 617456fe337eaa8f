package dev.pqlab.analysis.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.analysis.compare.LogComparison;
import dev.pqlab.analysis.explain.Explainer;
import dev.pqlab.analysis.explain.Explanation;
import dev.pqlab.analysis.explain.Explanation.ConditionPart;
import dev.pqlab.analysis.explain.Explanation.Diagnosis;
import dev.pqlab.analysis.explain.Explanation.Drop;
import dev.pqlab.reader.log.Cost;
import dev.pqlab.reader.log.Counter;
import dev.pqlab.reader.log.ReadLog;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Prints an explanation: for people, condition by condition; for programs, one row for each drop and each cause. */
public final class ExplanationReport {
    private static final String WHOLE_QUERY = "(the whole query)";

    private ExplanationReport() {}

    public static void print(Explanation explanation, OutputFormat format, Writer out) throws IOException {
        switch (format) {
            case TABLE -> out.write(text(explanation));
            case CSV -> data(explanation).printCsv(out);
            case JSON -> {
                JsonGenerator json = data(explanation).beginJson(out);
                json.writeObjectField(
                        "floor_pages",
                        explanation.floor() == null ? null : explanation.floor().pages());
                json.writeObjectFieldStart("page_map");
                for (String column : explanation.trace().columns().keySet()) {
                    json.writeStringField(column, PageMapText.of(explanation.trace(), column));
                }
                json.writeEndObject();
                JsonTables.writeCost(explanation.trace().total(), json);
                JsonTables.end(json);
            }
        }
    }

    /** What statements could cost at most, one by one and together. */
    public static void printPlans(List<ReadLog> plans, OutputFormat format, Writer out) throws IOException {
        if (format != OutputFormat.TABLE) {
            ComparisonReport.print(new LogComparison(plans), Counter.BYTES_FETCHED, format, out);
            return;
        }
        for (ReadLog plan : plans) {
            out.write("%s\n\nReader:  %s\nAt most: %s\n\n%s\n"
                    .formatted(
                            TextGrid.sql(plan.sql()),
                            TextGrid.printable(plan.reader()),
                            CostText.line(plan.trace().total()),
                            drops(Explainer.dropsOf(plan.trace())).indent(2)));
        }
        ToLongFunction<Counter> sum = counter -> plans.stream()
                .mapToLong(plan -> requireNonNull(plan.trace().total().get(counter)))
                .sum();
        out.write("In all, at most %s bytes in %s requests. No data was fetched.\n"
                .formatted(
                        CostText.count(sum.applyAsLong(Counter.BYTES_FETCHED)),
                        CostText.count(sum.applyAsLong(Counter.REQUESTS))));
    }

    private static String text(Explanation explanation) {
        Cost cost = explanation.trace().total();
        StringBuilder text = new StringBuilder(TextGrid.sql(explanation.sql())).append("\n\n");
        text.append("Table:  ")
                .append(ProfileReport.summary(explanation.table()))
                .append('\n');
        text.append("Reader: ").append(TextGrid.printable(explanation.reader())).append('\n');
        text.append("Cost:   ").append(CostText.line(cost)).append('\n');
        if (explanation.floor() != null) {
            text.append("Floor:  %s %s the %s matching %s\n"
                    .formatted(
                            CostText.count(explanation.floor().pages()),
                            explanation.floor().pages() == 1 ? "page holds" : "pages hold",
                            CostText.count(explanation.floor().rows()),
                            explanation.floor().rows() == 1 ? "row" : "rows"));
        }
        if (explanation.table().hasParquet()) {
            text.append("\nThe whole query\n").append(drops(explanation.drops()).indent(2));
        }
        for (ConditionPart condition : explanation.conditions()) {
            text.append("\n%s   (on its own: %s matching rows)\n"
                    .formatted(TextGrid.sql(condition.sql()), CostText.count(condition.matchingRows())));
            text.append(drops(condition.drops()).indent(2));
            for (Diagnosis diagnosis : condition.diagnoses()) {
                text.append("  Cause: %s.\n  Cure:  %s.\n"
                        .formatted(TextGrid.printable(diagnosis.finding()), TextGrid.printable(diagnosis.cure())));
            }
        }
        if (explanation.floor() != null && !explanation.trace().columns().isEmpty()) {
            TextGrid maps = new TextGrid(List.of("Column", "Pages"), List.of(false, false));
            explanation
                    .trace()
                    .columns()
                    .keySet()
                    .forEach(column -> maps.add(List.of(column, PageMapText.of(explanation.trace(), column))));
            text.append('\n')
                    .append(maps.takeLines())
                    .append('\n')
                    .append(PageMapText.legend())
                    .append('\n');
        }
        return text.toString();
    }

    private static String drops(List<Drop> drops) {
        if (drops.isEmpty()) {
            return "Nothing was dropped.";
        }
        TextGrid grid =
                new TextGrid(List.of("Dropped by", "Files", "Row groups", "Pages"), List.of(false, true, true, true));
        drops.forEach(drop -> grid.add(List.of(
                CostText.mechanism(drop.mechanism()),
                CostText.count(drop.files()),
                CostText.count(drop.rowGroups()),
                CostText.count(drop.pages()))));
        return grid.takeLines();
    }

    private static DataTable data(Explanation explanation) {
        DataTable table = new DataTable(
                List.of("condition", "mechanism", "files", "row_groups", "pages", "cause", "finding", "cure"));
        explanation.drops().forEach(drop -> table.add(row(WHOLE_QUERY, drop)));
        for (ConditionPart condition : explanation.conditions()) {
            condition.drops().forEach(drop -> table.add(row(condition.sql(), drop)));
            condition
                    .diagnoses()
                    .forEach(found -> table.add(Arrays.asList(
                            condition.sql(),
                            null,
                            null,
                            null,
                            null,
                            key(found.cause()),
                            found.finding(),
                            found.cure())));
        }
        return table;
    }

    private static List<@Nullable Object> row(String condition, Drop drop) {
        return Arrays.asList(
                condition, key(drop.mechanism()), drop.files(), drop.rowGroups(), drop.pages(), null, null, null);
    }

    private static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
