package dev.pqlab.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.pqlab.advisor.recipe.RecipeWriter;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.advise.Replicas;
import dev.pqlab.core.sql.SqlScript;
import dev.pqlab.reader.cost.Usage;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Prints advice: for people, the whole sheet; for programs, a row for each layout. */
public final class AdviceReport {
    private static final int MOST_LISTED = 8;

    private AdviceReport() {}

    public static void print(Advice advice, OutputFormat format, Writer out) throws IOException {
        switch (format) {
            case TABLE -> out.write(text(new AdviceSheet(advice, MOST_LISTED)));
            case CSV -> data(advice).printCsv(out);
            case JSON -> json(advice, data(advice).beginJson(out));
        }
    }

    private static String text(AdviceSheet sheet) {
        StringBuilder text = new StringBuilder(TextGrid.printable(sheet.headline())).append('\n');
        for (AdviceSheet.Section section : sheet.sections()) {
            text.append('\n').append(section.title()).append('\n');
            section.lines()
                    .forEach(line ->
                            text.append("  ").append(TextGrid.printable(line)).append('\n'));
            if (!section.table().isEmpty()) {
                List<String> headings = section.table().get(0);
                TextGrid grid = new TextGrid(
                        headings,
                        IntStream.range(0, headings.size())
                                .mapToObj(column -> !section.textColumns().contains(column))
                                .toList());
                section.table().stream().skip(1).forEach(grid::add);
                grid.takeLines()
                        .lines()
                        .forEach(line ->
                                text.append("  ").append(line.stripTrailing()).append('\n'));
            }
            text.append(section.sql().isEmpty() ? "" : "\n");
            section.sql()
                    .lines()
                    .forEach(line -> text.append(TextGrid.printable(line)).append('\n'));
        }
        return text.toString();
    }

    private static DataTable data(Advice advice) {
        DataTable table = new DataTable(List.of(
                "layout",
                "description",
                "queries",
                "predicted_bytes",
                "measured_bytes",
                "requests",
                "cost",
                "file_bytes"));
        for (boolean own : List.of(true, false)) {
            String queries = own ? "own" : "unseen";
            AdviceSheet.contenders(advice).forEach((name, each) -> {
                MeasuredLayout.Figures figures = own ? each.own() : each.unseen();
                table.add(Arrays.asList(
                        name.toLowerCase(Locale.ROOT).replace(' ', '_'),
                        each.candidate() == null ? advice.request().input().name() : LayoutText.of(each.layout()),
                        queries,
                        figures.predicted() == null
                                ? null
                                : Long.valueOf(Math.round(figures.predicted().bytes())),
                        Math.round(figures.measured().bytes()),
                        Math.round(figures.measured().requests()),
                        Math.round(advice.pricing().of(figures.measured())),
                        each.fileBytes()));
            });
            Replicas replicas = advice.replicas();
            if (replicas != null) {
                Usage usage = own ? replicas.own() : replicas.unseen();
                table.add(Arrays.asList(
                        "replicas",
                        replicas.copies().size() + " copies",
                        queries,
                        null,
                        Math.round(usage.bytes()),
                        Math.round(usage.requests()),
                        Math.round(advice.pricing().of(usage)),
                        replicas.copies().stream()
                                .mapToLong(MeasuredLayout::fileBytes)
                                .sum()));
            }
            table.add(Arrays.asList(
                    "floor",
                    "the matching rows alone",
                    queries,
                    null,
                    Math.round(own ? advice.basis().ownFloor() : advice.basis().unseenFloor()),
                    null,
                    null,
                    null));
        }
        return table;
    }

    private static void json(Advice advice, JsonGenerator json) throws IOException {
        json.writeBooleanField("keep", advice.keep());
        json.writeNumberField("table_rows", advice.basis().tableRows());
        json.writeNumberField("measured_rows", advice.basis().sampledRows());
        json.writeObjectField(
                "flips_above_request_cost",
                advice.flip(true).map(flip -> Math.round(flip.requestCost())).orElse(null));
        json.writeObjectField(
                "flips_below_request_cost",
                advice.flip(false).map(flip -> Math.round(flip.requestCost())).orElse(null));
        json.writeObjectField(
                "recipe_keeps",
                advice.recipes().stream()
                        .findFirst()
                        .filter(recipe -> advice.withheldRecipes().keySet().stream()
                                .allMatch(writer -> writer.predicted(recipe).isEmpty()))
                        .map(recipe -> (double) Math.round(100 * advice.shareKeptBy(recipe)) / 100)
                        .orElse(null));
        json.writeObjectFieldStart("recipes_withheld");
        for (Map.Entry<RecipeWriter, String> withheld : advice.withheldRecipes().entrySet()) {
            json.writeStringField(withheld.getKey().engine().label(), withheld.getValue());
        }
        json.writeEndObject();
        int[] worse = advice.losers().stream()
                .flatMap(scan -> advice.basis().own().scans().get(scan).lines().stream())
                .mapToInt(line -> line)
                .distinct()
                .toArray();
        json.writeFieldName("worse_lines");
        json.writeArray(worse, 0, advice.keep() ? 0 : worse.length);
        json.writeArrayFieldStart("not_understood");
        for (SqlScript.Remark remark : advice.basis().file().remarks()) {
            json.writeStartObject();
            json.writeNumberField("line", remark.line());
            json.writeStringField("text", remark.text());
            json.writeEndObject();
        }
        json.writeEndArray();
        JsonTables.end(json);
    }
}
