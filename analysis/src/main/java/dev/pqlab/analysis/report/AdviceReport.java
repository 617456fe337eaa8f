package dev.pqlab.analysis.report;

import dev.pqlab.advisor.recipe.KnownEngine;
import dev.pqlab.analysis.advise.Advice;
import dev.pqlab.analysis.advise.AdviceFiles;
import dev.pqlab.analysis.advise.MeasuredLayout;
import dev.pqlab.analysis.advise.Replicas;
import dev.pqlab.analysis.advise.Retyping;
import dev.pqlab.analysis.document.Block;
import dev.pqlab.analysis.document.DataTable;
import dev.pqlab.analysis.document.Document;
import dev.pqlab.analysis.document.PageRenderer;
import dev.pqlab.core.io.OutputKind;
import dev.pqlab.reader.cost.Bill;
import dev.pqlab.reader.cost.Usage;
import dev.pqlab.reader.history.QueryHistory;
import dev.pqlab.reader.workload.WeightedScan;
import dev.pqlab.writer.PartitionKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Advice: for people, a summary and its details; for programs, a row for each layout. */
public final class AdviceReport {
    private AdviceReport() {}

    /** People get one screen. */
    public static Document of(Advice advice) {
        return new Document(summary(advice), data(advice), fields(advice));
    }

    /** People also get the reasons, with long lists cut short. */
    public static Document inDetail(Advice advice) {
        return new Document(withDetails(advice, false), data(advice), fields(advice));
    }

    /** The page cuts no list short, and has the pictures and the recipes. */
    public static String html(Advice advice) {
        return PageRenderer.page(
                "Advice for " + advice.request().input().name(), OutputKind.ADVICE.mark(), withDetails(advice, true));
    }

    private static List<Block> summary(Advice advice) {
        return new AdviceSummary(advice, new AdviceFiles(advice.request().output())).blocks();
    }

    private static List<Block> withDetails(Advice advice, boolean onPage) {
        return Stream.of(summary(advice), new AdviceSections(advice, onPage).blocks())
                .flatMap(List::stream)
                .toList();
    }

    /** What one layout reads for the user's queries or for the unseen ones. What does not apply is null. */
    private record Row(
            String layout,
            String description,
            boolean own,
            @Nullable Usage predicted,
            Usage measured,
            @Nullable Long fileBytes,
            @Nullable Bill bill) {}

    private static DataTable<Row> data(Advice advice) {
        List<Row> rows = new ArrayList<>();
        for (boolean own : List.of(true, false)) {
            advice.layouts().forEach((name, each) -> {
                MeasuredLayout.Figures figures = own ? each.own() : each.unseen();
                String key = name.toLowerCase(Locale.ROOT).replace(' ', '_');
                rows.add(new Row(
                        key,
                        LayoutText.of(advice, each),
                        own,
                        figures.predicted(),
                        figures.measured(),
                        each.fileBytes(),
                        advice.billOf(each, own)));
            });
            Replicas replicas = advice.replicas();
            if (replicas != null) {
                Usage usage = own ? replicas.own() : replicas.unseen();
                rows.add(new Row(
                        "replicas",
                        replicas.copies().size() + " copies",
                        own,
                        null,
                        usage,
                        replicas.fileBytes(),
                        null));
            }
            double floor = own ? advice.basis().ownFloor() : advice.basis().unseenFloor();
            rows.add(new Row("floor", "the matching rows alone", own, null, Usage.of(floor, 0), null, null));
        }
        DataTable<Row> table = new DataTable<>(rows)
                .text("layout", Row::layout)
                .text("description", Row::description)
                .text("queries", row -> row.own() ? "own" : "unseen")
                .figure(
                        "predicted_bytes",
                        row -> row.predicted() == null
                                ? null
                                : Math.round(row.predicted().bytes()))
                .figure("measured_bytes", row -> Math.round(row.measured().bytes()))
                .figure(
                        "requests",
                        row -> row.fileBytes() == null
                                ? null
                                : Math.round(row.measured().requests()))
                .figure(
                        "cost",
                        row -> row.fileBytes() == null
                                ? null
                                : Math.round(advice.pricing().of(row.measured())))
                .figure("file_bytes", Row::fileBytes);
        Estimates.fields()
                .forEach((key, field) -> table.figure(key, row -> row.bill() == null ? null : field.apply(row.bill())));
        return table;
    }

    private static Map<String, @Nullable Object> fields(Advice advice) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("keep", advice.keep());
        fields.put("table_rows", advice.basis().tableRows());
        fields.put("measured_rows", advice.basis().sampledRows());
        for (boolean above : List.of(true, false)) {
            fields.put(
                    above ? "flips_above_request_cost" : "flips_below_request_cost",
                    advice.flip(above)
                            .map(flip -> Math.round(flip.requestCost()))
                            .orElse(null));
        }
        Map<String, Double> kept = new TreeMap<>();
        advice.recipes().stream()
                .findFirst()
                .ifPresent(recipe -> advice.basis()
                        .recipes()
                        .writers(recipe)
                        .forEach(writer -> writer.predicted(recipe)
                                .ifPresent(usage -> kept.put(
                                        writer.label(), Math.round(100 * advice.shareKeptBy(usage)) / 100.0))));
        fields.put("recipe_keeps", kept.get(KnownEngine.DUCKDB.label()));
        fields.put("recipes_keep", kept);
        fields.putAll(reasons(advice));
        fields.putAll(partitions(advice));
        Map<String, String> withheld = new LinkedHashMap<>();
        advice.withheldRecipes().forEach((writer, cause) -> withheld.put(writer.label(), cause));
        fields.put("recipes_withheld", withheld);
        Stream<Integer> worse =
                advice.losers().stream().flatMap(scan -> advice.basis().own().scans().get(scan).lines().stream());
        fields.put("worse_lines", advice.keep() ? List.of() : worse.distinct().toList());
        fields.putAll(new RemarkText(advice.basis().file().remarks()).fields());
        fields.put(
                "share_not_understood", Math.round(1000 * advice.basis().file().shareNotUnderstood()) / 1000.0);
        fields.put("in_doubt", advice.isInDoubt());
        Optional<QueryHistory.Rate> rate = advice.basis().file().history().rate();
        fields.put("log_days", rate.map(QueryHistory.Rate::days).orElse(null));
        fields.put(
                "statements_per_day",
                rate.map(QueryHistory.Rate::statementsPerDay).orElse(null));
        Retyping retyping = advice.retyping();
        fields.put(
                "with_other_types",
                retyping == null
                        ? null
                        : new TreeMap<>(Map.of(
                                "columns",
                                List.copyOf(retyping.columns().keySet()),
                                "measured_bytes",
                                Math.round(retyping.best().unseen().measured().bytes()))));
        return fields;
    }

    private static Map<String, @Nullable Object> reasons(Advice advice) {
        Map<String, Long> saved = new LinkedHashMap<>();
        advice.gains().forEach(gain -> saved.put(gain.step().label(), Math.round(gain.savedBytes())));
        List<Map<String, Object>> scans = new ArrayList<>();
        for (WeightedScan scan : advice.basis().own().scans()) {
            Usage before = advice.present().own().scans().get(scans.size());
            Usage after = advice.recommended().own().scans().get(scans.size());
            scans.add(new TreeMap<>(Map.of(
                    "lines", scan.lines(),
                    "weight", scan.weight(),
                    "present_bytes", Math.round(before.bytes()),
                    "recommended_bytes", Math.round(after.bytes()),
                    "present_dollars", advice.request().goal().billOf(before).dollars(),
                    "recommended_dollars", advice.request().goal().billOf(after).dollars())));
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("bytes_saved_by", saved);
        fields.put("scans", scans);
        fields.put("rewrite_bytes", advice.keep() ? null : Math.round(advice.rewriteBytes()));
        fields.put(
                "runs_to_pay", advice.runsToPay().stream().boxed().findFirst().orElse(null));
        return fields;
    }

    private static Map<String, @Nullable Object> partitions(Advice advice) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put(
                "partitions",
                Optional.ofNullable(advice.partitions())
                        .map(found -> new TreeMap<>(Map.of(
                                "by",
                                        found.keys().stream()
                                                .map(PartitionKey::spelling)
                                                .toList(),
                                "count", found.count(),
                                "fitted_on", found.fitted(),
                                "tested_on", found.tested())))
                        .orElse(null));
        fields.put(
                "with_other_partitions",
                Optional.ofNullable(advice.repartitioning())
                        .map(found -> new TreeMap<>(Map.of(
                                "by",
                                        found.layout().splitting().partitionBy().stream()
                                                .map(PartitionKey::spelling)
                                                .toList(),
                                "count", found.count(),
                                "measured_bytes", Math.round(found.bytes()))))
                        .orElse(null));
        return fields;
    }
}
